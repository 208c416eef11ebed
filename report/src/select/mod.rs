//! One value of a JSON or YAML text as a line, for a shell script to read.

mod tree;

use headwater_engine::{Fault, suggest, without_bom, yaml};

use tree::{Shape, Tree};

/// The scalar that the steps lead to. Each step is a key, or an index from 0.
pub fn field(input: &str, steps: &[String]) -> Result<String, Fault> {
    select(input, steps, |shape| match shape {
        Shape::Scalar(text) => Ok(text),
        Shape::Null => Err(("is null", "name a member that has a value")),
        _ => Err(("is no scalar", "add a step, or use `json count`")),
    })
}

/// The size of the array or object that the steps lead to.
pub fn count(input: &str, steps: &[String]) -> Result<String, Fault> {
    select(input, steps, |shape| match shape.size() {
        Some(size) => Ok(size.to_string()),
        None => Err(("is no array or object", "use `json field`")),
    })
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
        tree = descend(&tree.shape()?, step)
            .map_err(|(what, remedy)| refusal(&steps[..done], &what, &remedy))?;
    }
    let line = read(tree.shape()?).map_err(|(what, remedy)| refusal(steps, what, remedy))?;
    Ok(line + "\n")
}

fn descend<'a>(shape: &Shape<'a>, step: &str) -> Result<Tree<'a>, (String, String)> {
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

/// An assignment for each `NAME=PATH,PATH`, of the first path that leads to a scalar, or of nothing.
/// A path joins its steps by dots, and goes on into a string that holds JSON.
pub fn shell(input: &str, wanted: &[String]) -> Result<String, Fault> {
    let top = serde_json::from_str(without_bom(input)).map_err(|error| {
        Fault::new(format!("the input is not JSON: {error}"), "pipe one whole JSON document in")
    })?;
    let top = Tree::json(top)?.shape()?;
    let assignment = |wanted: &String| {
        let is_name = |name: &str| {
            name.starts_with(|c: char| !c.is_ascii_digit())
                && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        };
        let (name, paths) = wanted.split_once('=').filter(|it| is_name(it.0)).ok_or_else(|| {
            Fault::new(format!("`{wanted}` names no variable"), "write it as `NAME=KEY.KEY`")
        })?;
        let value = paths.split(',').find_map(|it| scalar_at(&top, &Vec::from_iter(it.split('.'))));
        let value = value.unwrap_or_default().replace('\0', "").replace('\'', r"'\''");
        Ok(format!("{name}='{value}'\n"))
    };
    wanted.iter().map(assignment).collect()
}

fn scalar_at(shape: &Shape<'_>, steps: &[&str]) -> Option<String> {
    match (shape, steps) {
        (Shape::Scalar(text), []) => Some(text.clone()).filter(|it| !it.is_empty()),
        (Shape::Scalar(text), _) if text.starts_with('{') => {
            scalar_at(&Tree::json(serde_json::from_str(text).ok()?).ok()?.shape().ok()?, steps)
        }
        (_, [step, rest @ ..]) => scalar_at(&descend(shape, step).ok()?.shape().ok()?, rest),
        (_, []) => None,
    }
}
