//! A tool's parameters as data. Its schema and the checks on its arguments both come from that.

use serde_json::{Map, Value, json};

use crate::limits::MAX_STRING_BYTES;
use crate::model::{Error, Result};

const LARGEST_INTEGER: u64 = u32::MAX as u64;

#[derive(Clone, Copy)]
pub enum Type {
    /// A name, key or revision. The space around it means nothing.
    Word,
    /// A path or pattern, as it is.
    Text,
    /// The content of a file or a diff, which only the size of a request bounds.
    Content,
    Flag,
    AtLeast(u64),
    Between(u64, u64),
    Choice(&'static [&'static str]),
    Object(&'static [Parameter]),
    /// Objects, and the most that there may be.
    List(&'static [Parameter], usize),
    /// Checked by whoever it is passed on to.
    AnyObject,
}

#[derive(Clone, Copy)]
pub struct Parameter {
    name: &'static str,
    of: Type,
    description: &'static str,
    is_required: bool,
}

pub const REPO: Parameter = Parameter::new("repo", Type::Word);
pub const SKIP: Parameter = Parameter::new("skip", Type::AtLeast(0));
pub const TAKE: Parameter = Parameter::new("take", Type::AtLeast(1));
pub const LANGUAGE: Parameter = Parameter::new("language", Type::Word);
pub const PATH_FILTER: Parameter = Parameter::new("path", Type::Text).described("folder, file or glob");

impl Parameter {
    pub const fn new(name: &'static str, of: Type) -> Self {
        Self { name, of, description: "", is_required: false }
    }

    pub const fn required(self) -> Self {
        Self { is_required: true, ..self }
    }

    pub const fn described(self, description: &'static str) -> Self {
        Self { description, ..self }
    }
}

/// Flat and plain, since some clients refuse `$ref`, `anyOf`, type lists and formats.
pub fn schema(parameters: &[Parameter]) -> Value {
    let property = |parameter: &Parameter| {
        let mut property = match parameter.of {
            Type::Word | Type::Text | Type::Content => json!({"type": "string"}),
            Type::Flag => json!({"type": "boolean"}),
            Type::AtLeast(_) => json!({"type": "integer"}),
            Type::Between(least, most) => json!({"type": "integer", "minimum": least, "maximum": most}),
            Type::Choice(choices) => json!({"type": "string", "enum": choices}),
            Type::Object(fields) => schema(fields),
            Type::List(fields, _) => json!({"type": "array", "items": schema(fields)}),
            Type::AnyObject => json!({"type": "object"}),
        };
        if !parameter.description.is_empty() {
            property["description"] = parameter.description.into();
        }
        (parameter.name.to_owned(), property)
    };
    let mut schema = json!({"type": "object", "properties": parameters.iter().map(property).collect::<Map<_, _>>()});
    if let required @ [_, ..] =
        &parameters.iter().filter(|one| one.is_required).map(|one| one.name).collect::<Vec<_>>()[..]
    {
        schema["required"] = json!(required);
    }
    schema
}

/// The arguments in their exact types and spellings, without nulls. What can mean only one thing is accepted.
pub fn normalise(arguments: Value, parameters: &[Parameter]) -> Result<Value> {
    let arguments = if arguments.is_null() { json!({}) } else { arguments };
    object(arguments, parameters, "")
}

fn invalid(place: &str, complaint: &str) -> Error {
    let place = if place.is_empty() { "arguments" } else { place };
    Error::invalid(place.split(['.', '[']).next().unwrap_or(place), format!("{place} {complaint}"))
}

/// Models send nested objects and lists as JSON in a string.
fn unquoted(value: Value) -> Value {
    value.as_str().and_then(|text| serde_json::from_str(text).ok()).unwrap_or(value)
}

fn object(value: Value, parameters: &[Parameter], place: &str) -> Result<Value> {
    let Value::Object(given) = unquoted(value) else { return Err(invalid(place, "must be an object")) };
    let within = |name: &str| if place.is_empty() { name.to_owned() } else { format!("{place}.{name}") };
    let mut clean = Map::new();
    for (name, value) in given.into_iter().filter(|(_, value)| !value.is_null()) {
        let Some(parameter) = parameters.iter().find(|parameter| parameter.name == name) else {
            let names: Vec<&str> = parameters.iter().map(|parameter| parameter.name).collect();
            let likeness = |known: &str| {
                strsim::jaro_winkler(&known.to_lowercase(), &name.chars().take(50).collect::<String>().to_lowercase())
            };
            let nearest =
                names.iter().filter(|known| likeness(known) > 0.8).max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
            let hint = nearest.map(|nearest| format!("Did you mean {nearest}? ")).unwrap_or_default();
            return Err(invalid(&within(&name), "is not an argument")
                .suggest(format!("{hint}The arguments are {}.", names.join(", "))));
        };
        let is_blank = value.as_str().is_some_and(|text| text.is_empty()) && !matches!(parameter.of, Type::Content);
        if !is_blank || parameter.is_required {
            clean.insert(name.clone(), convert(value, parameter.of, &within(&name))?);
        }
    }
    match parameters.iter().find(|parameter| parameter.is_required && !clean.contains_key(parameter.name)) {
        Some(missing) => Err(invalid(&within(missing.name), "is required")),
        None => Ok(Value::Object(clean)),
    }
}

fn convert(value: Value, of: Type, place: &str) -> Result<Value> {
    let spelled = || value.as_str().map_or_else(|| value.to_string(), |text| text.trim().to_owned());
    match of {
        Type::Word | Type::Text | Type::Content => match &value {
            Value::String(text) if text.len() > MAX_STRING_BYTES && !matches!(of, Type::Content) => {
                Err(invalid(place, &format!("is longer than the limit of {MAX_STRING_BYTES} bytes")))
            }
            Value::String(_) if !matches!(of, Type::Word) => Ok(value),
            Value::String(_) | Value::Number(_) => Ok(spelled().into()),
            _ => Err(invalid(place, "must be a string")),
        },
        Type::Flag => spelled()
            .to_lowercase()
            .parse::<bool>()
            .map(Value::from)
            .map_err(|_| invalid(place, "must be true or false")),
        Type::AtLeast(least) => convert(value, Type::Between(least, LARGEST_INTEGER), place),
        Type::Between(least, most) => {
            let number = spelled()
                .parse::<f64>()
                .ok()
                .filter(|number| number.fract() == 0.0 && (least as f64..=most as f64).contains(number));
            number
                .map(|number| json!(number as u64))
                .ok_or_else(|| invalid(place, &format!("must be a whole number from {least} to {most}")))
        }
        Type::Choice(choices) => {
            let choice = choices.iter().find(|choice| choice.eq_ignore_ascii_case(&spelled()));
            choice
                .map(|choice| json!(choice))
                .ok_or_else(|| invalid(place, &format!("must be one of: {}", choices.join(", "))))
        }
        Type::Object(fields) => object(value, fields, place),
        Type::AnyObject => Ok(unquoted(value)),
        Type::List(fields, most) => match unquoted(value) {
            Value::Array(items) if items.len() > most => {
                Err(invalid(place, &format!("has {} items, and the limit is {most}", items.len())))
            }
            Value::Array(items) => (0..)
                .zip(items)
                .map(|(index, item): (usize, _)| object(item, fields, &format!("{place}[{index}]")))
                .collect(),
            _ => Err(invalid(place, "must be a list")),
        },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const INNER: &[Parameter] = &[Parameter::new("line", Type::Between(1, 9)).required()];
    const PARAMETERS: &[Parameter] = &[
        Parameter::new("key", Type::Word),
        Parameter::new("flag", Type::Flag),
        Parameter::new("mode", Type::Choice(&["exact"])),
        Parameter::new("list", Type::List(INNER, 2)),
        TAKE,
    ];

    #[test]
    fn what_is_unambiguous_is_accepted() {
        let given = json!({"key": " k\n", "flag": "True", "mode": "EXACT", "list": "[{\"line\": \" 3\"}, {\"line\": 4.0}]", "take": null});
        let clean = json!({"key": "k", "flag": true, "mode": "exact", "list": [{"line": 3}, {"line": 4}]});
        assert_eq!(normalise(given, PARAMETERS).unwrap(), clean);
    }

    #[test]
    fn a_fault_names_its_parameter_and_place() {
        for (given, parameter, message) in [
            (json!({"take": 0}), "take", "take must be a whole number from 1"),
            (json!({"take": 1.5}), "take", "take must be a whole number"),
            (json!({"flag": 2}), "flag", "flag must be true or false"),
            (json!({"kye": "k"}), "kye", "kye is not an argument"),
            (json!({"key": ["k"]}), "key", "key must be a string"),
            (json!({"list": [{"line": 1}, {}]}), "list", "list[1].line is required"),
            (json!({"list": [{}, {}, {}]}), "list", "list has 3 items"),
            (json!([]), "arguments", "arguments must be an object"),
        ] {
            let error = normalise(given, PARAMETERS).unwrap_err();
            assert!(error.parameter.as_deref() == Some(parameter) && error.message.starts_with(message), "{error:?}");
        }
    }
}
