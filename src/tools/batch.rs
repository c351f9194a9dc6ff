use std::ops::Deref;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;

use super::page::Extent;
use super::pen::{BOLD, Pen};
use super::reply::Output;
use super::size::json_size;
use super::{Answer, ErrorReply, Request, Tool, Toolbox, is_edit};
use crate::limits::MAX_BATCH_OPERATIONS;
use crate::model::{Error, ErrorCode, Result, shortened};

/// For the summary and the coverage.
const RESERVE: usize = 550;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    #[schemars(length(max = MAX_BATCH_OPERATIONS))]
    operations: Vec<Operation>,
}

#[derive(Deserialize, JsonSchema)]
struct Operation {
    tool: String,
    #[serde(default)]
    args: Value,
    id: Option<String>,
}

#[derive(Serialize)]
pub struct Results {
    summary: Summary,
    results: Vec<Labelled>,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Summary {
    total: usize,
    succeeded: usize,
    failed: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    omitted: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    failure_details_omitted: Option<usize>,
    /// How many edits were written, where there are any.
    #[serde(skip_serializing_if = "Option::is_none")]
    applied: Option<usize>,
}

#[derive(Serialize)]
struct Labelled {
    #[serde(flatten)]
    outcome: Outcome,
    tool: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<String>,
}

#[derive(Serialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
enum Outcome {
    Whole(#[serde(serialize_with = "serialize_answer")] Box<dyn Answer>),
    /// These stand for what the budget has no room for.
    Omitted {
        omitted: bool,
    },
    WriteOmitted {
        write_state_omitted: bool,
        applied: bool,
    },
    FailureOmitted {
        success: bool,
        error_code: ErrorCode,
        failure_details_omitted: bool,
    },
}

fn serialize_answer<S: Serializer>(answer: &impl Deref<Target = dyn Answer>, serializer: S) -> Result<S::Ok, S::Error> {
    answer.to_json().serialize(serializer)
}

impl Outcome {
    fn stub(failure: Option<ErrorCode>) -> Self {
        failure.map_or(Self::Omitted { omitted: true }, |error_code| Self::FailureOmitted {
            success: false,
            error_code,
            failure_details_omitted: true,
        })
    }
}

impl Operation {
    fn is_edit(&self) -> bool {
        is_edit(&self.tool)
    }

    fn labelled(&self, outcome: Outcome) -> Labelled {
        Labelled { outcome, tool: shortened(&self.tool, 40), id: self.id.clone() }
    }
}

/// Whether any of the operations is for a tool that writes.
pub(super) fn has_edits(arguments: &Value) -> bool {
    super::parse::<Batch>(arguments.clone()).is_ok_and(|args| args.own.operations.iter().any(Operation::is_edit))
}

pub struct Batch;

impl Tool for Batch {
    const NAME: &str = "batch";
    const DESCRIPTION: &str =
        "Run up to 50 calls of the other tools in one round trip, in order. One failure does not stop the rest.";
    type Args = Args;
    type Output = Results;

    fn run(args: &Args, Request { toolbox, backends, .. }: &Request<'_>) -> Result<Results> {
        let largest_stub = |operation: &Operation| {
            json_size(&operation.labelled(Outcome::stub(Some(ErrorCode::InvalidConfiguration)))) + 1
        };
        let mut room = toolbox.budget.saturating_sub(RESERVE + args.operations.iter().map(largest_stub).sum::<usize>());
        let toolbox = Toolbox { budget: room, backend: Some(backends.choice), ..Toolbox::clone(toolbox) };
        let (mut results, mut summary, ledger) = (Vec::new(), Summary::default(), &backends.ledger);
        for operation in &args.operations {
            backends.caller.check_cancelled()?;
            let outcome = match operation.tool.as_str() {
                Self::NAME => {
                    Err(ErrorReply::within(usize::MAX, Error::invalid("tool", "a batch cannot hold a batch")))
                }
                tool => toolbox.call(tool, operation.args.clone(), backends.caller),
            };
            let failure = outcome.as_ref().err().map(|error| error.error_code);
            let answer = outcome.unwrap_or_else(|error| Box::new(error));
            if operation.is_edit() {
                *summary.applied.get_or_insert(0) += usize::from(answer.applied() == Some(true));
            }
            answer
                .coverage()
                .iter()
                .flat_map(|coverage| &coverage.backends)
                .for_each(|backend| ledger.answered_by(backend));
            if !answer.coverage().is_some_and(|coverage| coverage.complete) {
                ledger.gap("Some results failed or are incomplete; each says why.".to_owned());
            }
            summary.total += 1;
            *if failure.is_some() { &mut summary.failed } else { &mut summary.succeeded } += 1;
            results.push(operation.labelled(match room.checked_sub(toolbox.size_of(&*answer)) {
                Some(left) => {
                    room = left;
                    Outcome::Whole(answer)
                }
                None => {
                    let omitted =
                        if failure.is_some() { &mut summary.failure_details_omitted } else { &mut summary.omitted };
                    *omitted.get_or_insert(0) += 1;
                    ledger.gap(match answer.applied() {
                        Some(true) => {
                            "The response budget left out replies of edits that were written: do not repeat those."
                                .to_owned()
                        }
                        _ => "The response budget left some results out: send those operations again.".to_owned(),
                    });
                    let of_write = |applied| Outcome::WriteOmitted { write_state_omitted: true, applied };
                    answer.applied().map_or_else(|| Outcome::stub(failure), of_write)
                }
            }));
        }
        Ok(Results { summary, results })
    }
}

impl Output for Results {
    fn render(&self, pen: &mut Pen) {
        for (number, Labelled { outcome, tool, id }) in (1..).zip(&self.results) {
            pen.write(BOLD, format_args!("## {} {tool}", id.clone().unwrap_or_else(|| format!("{number}")))).end_line();
            match outcome {
                Outcome::Whole(answer) => {
                    answer.render(pen);
                    answer.render_remarks(pen);
                }
                Outcome::Omitted { .. } => _ = pen.plain("omitted: over the response budget ").end_line(),
                Outcome::WriteOmitted { applied, .. } => {
                    _ = pen.plain(format_args!("omitted: over the response budget; applied: {applied}")).end_line()
                }
                Outcome::FailureOmitted { error_code, .. } => {
                    _ = pen.plain(format_args!("omitted: over the response budget {error_code}")).end_line()
                }
            }
        }
        pen.plain(format_args!("## {} succeeded, {} failed", self.summary.succeeded, self.summary.failed));
        pen.plain(self.summary.applied.map(|applied| format!(", {applied} applied")).unwrap_or_default()).end_line();
    }

    fn extent(&mut self) -> Option<&mut Extent> {
        None
    }
}
