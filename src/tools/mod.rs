//! The tools, each defined once for MCP, LSP, the command line and `batch`. They know no transport.

mod arguments;
mod batch;
mod changed_symbols;
mod document_symbols;
mod excerpt;
mod find_definition;
mod find_references;
mod get_source;
mod reply;
mod search_symbol;
mod search_text;
mod selection;
mod status;

use std::sync::Arc;
use std::time::Instant;

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::broker::{Backend, Backends, Broker, Caller, Snapshot};
use crate::model::{Error, ErrorCode, Result, guarded};
use arguments::{Parameter, Type};
use reply::Reply;

pub use reply::shortened;

pub const DEFAULT_BUDGET: usize = 60_000;
/// Clients cut a longer text before a model sees it, and do not say so.
pub const DEFAULT_TEXT_BUDGET: usize = 25_000;

pub const ALL: [&Tool; 10] = [
    &search_symbol::TOOL,
    &document_symbols::TOOL,
    &get_source::TOOL,
    &changed_symbols::TOOL,
    &find_definition::TOOL,
    &find_references::TOOL,
    &search_text::TOOL,
    &get_source::EXTERNAL_TOOL,
    &batch::TOOL,
    &status::TOOL,
];

const COMMON: [Parameter; 2] = [
    Parameter::new("backend", Type::Choice(&["auto", "lsp", "syntax"])),
    Parameter::new("responseDetail", Type::Choice(&["compact", "full"])),
];

pub struct Tool {
    pub name: &'static str,
    pub description: &'static str,
    parameters: &'static [Parameter],
    run: fn(&Request<'_>) -> Result<Reply>,
}

impl Tool {
    fn all_parameters(&self) -> Vec<Parameter> {
        [self.parameters, &COMMON].concat()
    }

    pub fn input_schema(&self) -> Value {
        arguments::schema(&self.all_parameters())
    }
}

pub fn named(name: &str) -> Result<&'static Tool> {
    ALL.into_iter().find(|tool| tool.name == name).ok_or_else(|| {
        let names: Vec<&str> = ALL.iter().map(|tool| tool.name).collect();
        Error::invalid("tool", format!("there is no tool {}", shortened(name, 100)))
            .suggest(format!("The tools are {}.", names.join(", ")))
    })
}

/// Turns a tool's name and its reply into the text that is sent in its place.
pub type Rendering = Arc<dyn Fn(&str, &Value) -> String + Send + Sync>;

#[derive(Clone)]
pub struct Toolbox {
    pub broker: Arc<Broker>,
    /// The most characters that a reply may have.
    pub budget: usize,
    /// With one, the budget is for the rendered text and not for the JSON.
    pub rendering: Option<Rendering>,
    /// A diff that a command read from stdin. It stands for `diff`, since JSON cannot hold bytes that are not Unicode.
    pub piped: Option<Arc<[u8]>>,
}

struct Request<'a> {
    toolbox: &'a Toolbox,
    snapshot: &'a Snapshot<'a>,
    backends: &'a Backends<'a>,
    arguments: &'a Value,
}

impl Request<'_> {
    /// They have been checked against the tool's parameters.
    fn arguments<T: DeserializeOwned>(&self) -> Result<T> {
        T::deserialize(self.arguments)
            .map_err(|error| Error::new(ErrorCode::InternalError, format!("arguments were misread: {error}")))
    }
}

impl Toolbox {
    pub fn new(broker: Arc<Broker>, budget: usize) -> Self {
        Self { broker, budget, rendering: None, piped: None }
    }

    /// The tool's reply, or else its error object. It blocks, and never panics.
    pub fn call(&self, name: &str, arguments: Value, caller: &Caller) -> Result<Value, Value> {
        named(name)
            .and_then(|tool| self.run(tool, arguments, caller))
            .map_err(|error| reply::error_object(&error, self.budget))
    }

    fn run(&self, tool: &Tool, arguments: Value, caller: &Caller) -> Result<Value> {
        without_panics(|| {
            let began = Instant::now();
            let arguments = arguments::normalise(arguments, &tool.all_parameters())?;
            let backend: Option<Backend> = serde_json::from_value(arguments["backend"].clone()).unwrap_or_default();
            let (snapshot, backends) = (
                &Snapshot::new(&self.broker, arguments["ref"].as_str()),
                &Backends::new(&self.broker, backend, caller),
            );
            caller.check_cancelled()?;
            let reply = (tool.run)(&Request { toolbox: self, snapshot, backends, arguments: &arguments })?;
            let diagnostics = (arguments["responseDetail"] == "full").then(|| {
                let mut diagnostics = json!(backends.ledger.effort);
                diagnostics["elapsedMs"] = json!((began.elapsed().as_secs_f64() * 1e5).round() / 100.0);
                diagnostics
            });
            Ok(reply.finish(&backends.ledger, diagnostics, &|reply| self.size_of(tool.name, reply) <= self.budget))
        })
    }

    fn size_of(&self, tool: &str, reply: &Value) -> usize {
        match &self.rendering {
            Some(render) => render(tool, reply).chars().count(),
            None => reply::json_size(reply),
        }
    }
}

/// For a whole call.
pub fn without_panics<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    guarded("symbroker", work)?
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_the_call_s_error() {
        let faulty = Tool {
            name: "faulty",
            description: "",
            parameters: &[],
            run: |_| panic!("out of {}", "bounds".to_owned()),
        };
        let toolbox = Toolbox::new(Broker::new(Default::default()).unwrap(), DEFAULT_BUDGET);
        let error = toolbox.run(&faulty, json!({}), &Caller::default()).unwrap_err();
        assert_eq!((error.code, &*error.message), (ErrorCode::InternalError, "symbroker met a bug: out of bounds"));
    }
}
