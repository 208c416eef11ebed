//! A tool's parameters, from which come both its schema and the checks of a call.

use headwater_engine::{Fault, suggest};
use headwater_queries::author::new::parse_pair;
use serde_json::{Value, json};

use crate::rpc::Object;

pub(crate) struct Parameter {
    name: &'static str,
    shape: Shape,
    is_required: bool,
    description: &'static str,
}

pub(crate) enum Shape {
    Text,
    OneOf(&'static [&'static str]),
    Count,
    /// A list of `name=value`.
    Pairs,
}

impl Parameter {
    pub(crate) const fn required(name: &'static str, shape: Shape, about: &'static str) -> Self {
        Parameter { name, shape, is_required: true, description: about }
    }

    pub(crate) const fn optional(name: &'static str, shape: Shape, about: &'static str) -> Self {
        Parameter { name, shape, is_required: false, description: about }
    }
}

impl Shape {
    fn schema(&self) -> Value {
        match self {
            Shape::Text => json!({"type": "string"}),
            Shape::OneOf(words) => json!({"type": "string", "enum": words}),
            Shape::Count => json!({"type": "integer", "minimum": 1}),
            Shape::Pairs => json!({"type": "array", "items": {"type": "string"}}),
        }
    }

    fn admits(&self, value: &Value) -> bool {
        match self {
            Shape::Text => value.is_string(),
            Shape::OneOf(words) => words.iter().any(|it| value == it),
            Shape::Count => count(value).is_some(),
            Shape::Pairs => {
                value.as_array().is_some_and(|it| it.iter().all(|it| pair(it).is_some()))
            }
        }
    }

    fn remedy(&self) -> String {
        match self {
            Shape::Text => "give a string".to_owned(),
            Shape::OneOf(words) => format!("give one of {}", words.join(", ")),
            Shape::Count => "give a whole number from 1 up".to_owned(),
            Shape::Pairs => "give a list of strings, each a name, `=` and a value".to_owned(),
        }
    }
}

pub(crate) fn schema(parameters: &[Parameter]) -> Value {
    let property = |it: &Parameter| {
        let mut schema = it.shape.schema();
        schema["description"] = json!(it.description);
        (it.name, schema)
    };
    json!({
        "type": "object",
        "properties": Value::from_iter(parameters.iter().map(property)),
        "required": Value::from_iter(parameters.iter().filter(|it| it.is_required).map(|it| it.name)),
        "additionalProperties": false,
    })
}

/// Arguments that fit their parameters. `null` is the same as leaving one out.
#[derive(Clone, Copy)]
pub(crate) struct Arguments<'a>(&'a Object);

impl<'a> Arguments<'a> {
    pub(crate) fn new(parameters: &[Parameter], given: &'a Object) -> Result<Self, Fault> {
        let names = || parameters.iter().map(|it| it.name);
        if let Some(name) = given.keys().find(|name| names().all(|it| it != *name)) {
            let message = format!("this tool has no argument `{name}`");
            return Err(Fault::new(message, suggest::one_of(name, names())));
        }
        for Parameter { name, shape, is_required, .. } in parameters {
            let problem = match given.get(*name).filter(|it| !it.is_null()) {
                None if *is_required => "is missing",
                Some(value) if !shape.admits(value) => "has a bad value",
                _ => continue,
            };
            return Err(Fault::new(format!("the argument `{name}` {problem}"), shape.remedy()));
        }
        Ok(Arguments(given))
    }

    pub(crate) fn text(self, name: &str) -> &'a str {
        self.optional_text(name).expect("the parameter is required")
    }

    pub(crate) fn optional_text(self, name: &str) -> Option<&'a str> {
        self.0.get(name)?.as_str()
    }

    pub(crate) fn count(self, name: &str) -> Option<usize> {
        count(self.0.get(name)?)
    }

    pub(crate) fn pairs(self, name: &str) -> Vec<(String, String)> {
        self.0.get(name).and_then(Value::as_array).into_iter().flatten().filter_map(pair).collect()
    }
}

fn pair(value: &Value) -> Option<(String, String)> {
    parse_pair(value.as_str()?).ok()
}

/// To JSON Schema, `3.0` is an integer too.
fn count(value: &Value) -> Option<usize> {
    value.as_f64().filter(|it| *it >= 1.0 && it.fract() == 0.0).map(|it| it as usize)
}
