//! A tool's parameters, as derived from its `Args`. Its schema and the checks on its arguments both come from these.
//!
//! A field's doc comment is its description, which every client's model has to read: keep them few and short.
use schemars::JsonSchema;
use serde_json::{Map, Value, json};

pub enum Type {
    /// A name, key or revision. The space around it means nothing.
    Word,
    /// A path or pattern, as it is: `#[schemars(extend("as" = "text"))]`.
    Text,
    /// The content of a file or a diff, which only the size of a request bounds: `"as" = "content"`.
    Content,
    Flag,
    Integer {
        least: u64,
        most: Option<u64>,
    },
    Choice(Vec<String>),
    Object(Vec<Parameter>),
    /// Objects, and the most that there may be.
    List(Vec<Parameter>, usize),
    /// Checked by whoever it is passed on to.
    AnyObject,
}

pub struct Parameter {
    pub name: String,
    pub of: Type,
    description: Option<String>,
    pub is_required: bool,
}

pub fn parameters_of<Args: JsonSchema>() -> Vec<Parameter> {
    let root = schemars::schema_for!(Args).to_value();
    fields_of(&root, &root)
}

fn items_of(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

fn fields_of(object: &Value, root: &Value) -> Vec<Parameter> {
    let field = |(name, schema): (&String, &Value)| Parameter {
        name: name.clone(),
        of: type_of(schema, root),
        description: schema["description"].as_str().map(str::to_owned),
        is_required: items_of(&object["required"]).iter().any(|required| required == name),
    };
    object["properties"].as_object().into_iter().flatten().map(field).collect()
}

/// Past the `null` of an `Option`, and past a reference.
fn resolved<'a>(schema: &'a Value, root: &'a Value) -> &'a Value {
    let schema = items_of(&schema["anyOf"]).first().unwrap_or(schema);
    schema["$ref"].as_str().and_then(|reference| root.pointer(reference.trim_start_matches('#'))).unwrap_or(schema)
}

fn type_of(schema: &Value, root: &Value) -> Type {
    let schema = resolved(schema, root);
    // Variants with doc comments are listed apart from the others.
    let groups = items_of(&schema["oneOf"]).iter().chain([schema]);
    let choices = groups.flat_map(|group| items_of(&group["enum"]).iter().chain([&group["const"]]));
    let choices: Vec<String> = choices.filter_map(Value::as_str).map(str::to_owned).collect();
    match items_of(&schema["type"]).first().unwrap_or(&schema["type"]).as_str() {
        _ if !choices.is_empty() => Type::Choice(choices),
        Some("string") if schema["as"] == "text" => Type::Text,
        Some("string") if schema["as"] == "content" => Type::Content,
        Some("string") => Type::Word,
        Some("boolean") => Type::Flag,
        Some("integer") => {
            Type::Integer { least: schema["minimum"].as_u64().unwrap_or_default(), most: schema["maximum"].as_u64() }
        }
        Some("object") => Type::Object(fields_of(schema, root)),
        Some("array") => Type::List(
            fields_of(resolved(&schema["items"], root), root),
            schema["maxItems"].as_u64().map_or(usize::MAX, |most| most as usize),
        ),
        _ => Type::AnyObject,
    }
}

/// Flat and plain, since some clients refuse `$ref`, `anyOf`, type lists and formats.
pub fn schema(parameters: &[Parameter]) -> Value {
    let property = |parameter: &Parameter| {
        let mut property = match &parameter.of {
            Type::Word | Type::Text | Type::Content => json!({"type": "string"}),
            Type::Flag => json!({"type": "boolean"}),
            Type::Integer { most: None, .. } => json!({"type": "integer"}),
            Type::Integer { least, most } => json!({"type": "integer", "minimum": least, "maximum": most}),
            Type::Choice(choices) => json!({"type": "string", "enum": choices}),
            Type::Object(fields) => schema(fields),
            Type::List(fields, _) => json!({"type": "array", "items": schema(fields)}),
            Type::AnyObject => json!({"type": "object"}),
        };
        if let Some(description) = &parameter.description {
            property["description"] = description.as_str().into();
        }
        (parameter.name.clone(), property)
    };
    let mut schema = json!({"type": "object", "properties": parameters.iter().map(property).collect::<Map<_, _>>()});
    if parameters.iter().any(|one| one.is_required) {
        schema["required"] = parameters.iter().filter(|one| one.is_required).map(|one| one.name.as_str()).collect();
    }
    schema
}
