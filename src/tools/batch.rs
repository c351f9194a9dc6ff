use serde::Deserialize;
use serde_json::{Value, json};

use super::arguments::{Parameter, Type};
use super::reply::{Reply, error_object, json_size, shortened};
use super::{Request, Tool, Toolbox};
use crate::limits::MAX_BATCH_OPERATIONS;
use crate::model::{Error, Result};

/// For the summary and the coverage.
const RESERVE: usize = 450;

const OPERATION: &[Parameter] = &[
    Parameter::new("tool", Type::Word).required(),
    Parameter::new("args", Type::AnyObject),
    Parameter::new("id", Type::Word),
];

pub const TOOL: Tool = Tool {
    name: "batch",
    description: "Run up to 50 calls of the other tools in one round trip. One failure does not stop the rest.",
    parameters: &[Parameter::new("operations", Type::List(OPERATION, MAX_BATCH_OPERATIONS)).required()],
    run,
};

#[derive(Deserialize)]
struct Arguments {
    operations: Vec<Operation>,
    backend: Option<Value>,
}

#[derive(Deserialize)]
struct Operation {
    tool: String,
    #[serde(default)]
    args: Value,
    id: Option<String>,
}

impl Operation {
    fn labelled(&self, mut result: Value) -> Value {
        result["tool"] = shortened(&self.tool, 40).into();
        self.id.iter().for_each(|id| result["id"] = id.as_str().into());
        result
    }

    /// What stands for a reply that the budget has no room for.
    fn stub(&self, error: Option<&Value>) -> Value {
        self.labelled(match error {
            Some(error) => json!({"success": false, "errorCode": error["errorCode"], "failureDetailsOmitted": true}),
            None => json!({"omitted": true}),
        })
    }
}

fn run(request: &Request<'_>) -> Result<Reply> {
    let Arguments { mut operations, backend } = request.arguments()?;
    let largest_stub =
        |operation: &Operation| json_size(&operation.stub(Some(&json!({"errorCode": "invalid_configuration"})))) + 1;
    let mut room = request.toolbox.budget.saturating_sub(RESERVE + operations.iter().map(largest_stub).sum::<usize>());
    let toolbox = Toolbox { budget: room, ..request.toolbox.clone() };
    let (mut results, mut failed, mut omitted) = (Vec::new(), 0, [0, 0]);
    for operation in &mut operations {
        request.backends.caller.check_cancelled()?;
        let mut arguments = operation.args.take();
        if let Some(backend) = backend
            .as_ref()
            .filter(|_| (arguments.is_object() || arguments.is_null()) && arguments["backend"].is_null())
        {
            arguments["backend"] = backend.clone();
        }
        let outcome = match operation.tool.as_str() {
            "batch" => Err(error_object(&Error::invalid("tool", "a batch cannot hold a batch"), usize::MAX)),
            tool => toolbox.call(tool, arguments, request.backends.caller),
        };
        let (Ok(reply) | Err(reply)) = &outcome;
        let coverage = reply.get("coverage").unwrap_or(&reply["completeness"]);
        coverage["backends"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(Value::as_str)
            .for_each(|backend| request.backends.ledger.answered_by(backend));
        if coverage["complete"] != true {
            request.backends.ledger.gap("Some results failed or are incomplete; each says why.".to_owned());
        }
        failed += usize::from(outcome.is_err());
        match room.checked_sub(toolbox.size_of(&operation.tool, reply)) {
            Some(left) => {
                room = left;
                results.push(operation.labelled(outcome.unwrap_or_else(|error| error)));
            }
            None => {
                omitted[usize::from(outcome.is_err())] += 1;
                request
                    .backends
                    .ledger
                    .gap("The response budget left some results out: send those operations again.".to_owned());
                results.push(operation.stub(outcome.as_ref().err()));
            }
        }
    }
    let mut summary = json!({"total": results.len(), "succeeded": results.len() - failed, "failed": failed});
    for (field, count) in ["omitted", "failureDetailsOmitted"].into_iter().zip(omitted).filter(|(_, count)| *count > 0)
    {
        summary[field] = json!(count);
    }
    Ok(Reply::new(json!({"summary": summary, "results": results})))
}
