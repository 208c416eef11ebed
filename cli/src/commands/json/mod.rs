//! `headwater json`: the little of `jq` that a shell hook needs. It opens no repository.

mod tree;

use std::io::{self, Read};
use std::process::ExitCode;

use headwater_engine::{Fault, suggest, without_bom, yaml};

use crate::context::{Context, Outcome};
use tree::{Shape, Tree};

const MAX_MIB: usize = 64;

#[derive(clap::Subcommand)]
pub(crate) enum Action {
    /// Print one scalar of the JSON or YAML on standard input
    Field {
        /// A key, or an index from 0
        #[arg(required = true, value_name = "STEP", allow_negative_numbers = true)]
        steps: Vec<String>,
    },
    /// Print the size of an array or an object
    Count {
        /// A key, or an index from 0
        #[arg(value_name = "STEP", allow_negative_numbers = true)]
        steps: Vec<String>,
    },
    /// Print standard input as one JSON string
    Quote,
}

pub(crate) fn run(action: Action, cx: &Context) -> Outcome {
    let input = read_input()?;
    let output = match action {
        Action::Quote => serde_json::Value::String(input).to_string(),
        Action::Field { steps } => select(&input, &steps, |shape| match shape {
            Shape::Scalar(text) => Ok(text),
            Shape::Null => Err(("is null", "name a member that has a value")),
            _ => Err(("is no scalar", "add a step, or use `json count`")),
        })?,
        Action::Count { steps } => select(&input, &steps, |shape| match shape.size() {
            Some(size) => Ok(size.to_string()),
            None => Err(("is no array or object", "use `json field`")),
        })?,
    };
    cx.print(output)?;
    Ok(ExitCode::SUCCESS)
}

pub(super) fn read_input() -> Result<String, Fault> {
    let (mut bytes, limit) = (Vec::new(), MAX_MIB << 20);
    io::stdin().take(limit as u64 + 1).read_to_end(&mut bytes).map_err(|error| {
        Fault::new(format!("cannot read standard input: {error}"), "pipe the text in")
    })?;
    if bytes.len() > limit {
        return Err(Fault::new(format!("the input is over {MAX_MIB} MiB"), "send a part of it"));
    }
    String::from_utf8(bytes)
        .map_err(|error| Fault::new(format!("the input is not UTF-8: {error}"), "convert it"))
}

/// One line about the value that the steps lead to. `read` gives it, or what is wrong and a remedy.
fn select(
    input: &str,
    steps: &[String],
    read: fn(Shape<'_>) -> Result<String, (&'static str, &'static str)>,
) -> Result<String, Fault> {
    let input = without_bom(input);
    if input.trim().is_empty() {
        return Err(Fault::new("the input is empty", "pipe JSON or YAML in"));
    }
    let document;
    let mut tree = match serde_json::from_str(input) {
        Ok(raw) => Tree::json(raw)?,
        Err(error) => {
            document = yaml::parse(input).map_err(|fault| {
                let message = match input.trim_start().starts_with(['{', '[']) {
                    true => format!("the input is not JSON: {error}"),
                    false => format!("line {} of the input: {}", fault.span.line, fault.message),
                };
                Fault::new(message, "pipe one whole JSON or YAML document in")
            })?;
            Tree::Yaml(&document)
        }
    };
    let refusal = |steps: &[String], what: &str, remedy: &str| match steps {
        [] => Fault::new(format!("the input {what}"), remedy),
        _ => Fault::new(format!("`{}` {what}", steps.join(" ")), remedy),
    };
    for (done, step) in steps.iter().enumerate() {
        tree = descend(tree.shape()?, step)
            .map_err(|(what, remedy)| refusal(&steps[..done], &what, &remedy))?;
    }
    let line = read(tree.shape()?).map_err(|(what, remedy)| refusal(steps, what, remedy))?;
    Ok(line + "\n")
}

fn descend<'a>(shape: Shape<'a>, step: &str) -> Result<Tree<'a>, (String, String)> {
    let missing = |remedy: String| (format!("has no member `{step}`"), remedy);
    match shape {
        Shape::Array(items) => (step.parse().ok().and_then(|it: usize| items.get(it).copied()))
            .ok_or_else(|| missing(format!("give an index below {}", items.len()))),
        Shape::Object(members) => {
            let mut found = members.iter().filter(|(key, _)| key == step);
            match (found.next(), found.next()) {
                (Some((_, tree)), None) => Ok(*tree),
                // Readers differ on which one wins, so a guard must not act on either.
                (Some(_), Some(_)) => {
                    Err((format!("has the key `{step}` twice"), "keep one of them".to_owned()))
                }
                (None, _) => {
                    let nearest = suggest::nearest(step, members.iter().map(|it| it.0.as_str()));
                    Err(missing(match nearest {
                        Some(key) => format!("did you mean `{key}`?"),
                        None => "give each key as an argument of its own".to_owned(),
                    }))
                }
            }
        }
        Shape::Null | Shape::Scalar(_) => Err(missing("it is no array or object".to_owned())),
    }
}
