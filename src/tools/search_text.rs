use serde::Deserialize;
use serde_json::json;

use super::arguments::{LANGUAGE, PATH_FILTER, Parameter, REPO, SKIP, TAKE, Type};
use super::find_references::describe_place;
use super::reply::{Paging, Reply};
use super::{Request, Tool};
use crate::broker::{TextPattern, search_text};
use crate::model::{Error, Result};

/// No match takes fewer characters to report.
const SMALLEST_MATCH: usize = 8;

pub const TOOL: Tool = Tool {
    name: "search_text",
    description: "Grep all files that git does not ignore, case-sensitively. Each match names the declaration around it.",
    parameters: &[
        Parameter::new("pattern", Type::Text).required(),
        Parameter::new("regex", Type::Flag),
        PATH_FILTER,
        LANGUAGE,
        REPO,
        SKIP,
        TAKE,
    ],
    run,
};

#[derive(Deserialize)]
struct Arguments {
    pattern: String,
    #[serde(default)]
    regex: bool,
    path: Option<String>,
    language: Option<String>,
    repo: Option<String>,
    #[serde(flatten)]
    paging: Paging,
}

fn run(request: &Request<'_>) -> Result<Reply> {
    let Arguments { pattern, regex, path, language, repo, paging } = request.arguments()?;
    if pattern.is_empty() {
        return Err(Error::invalid("pattern", "pattern is empty"));
    }
    let scopes = request.backends.broker.scopes(repo.as_deref(), path.as_deref(), language.as_deref())?;
    let page = paging.range(50);
    let within_budget =
        page.start..page.end.min(page.start.saturating_add(request.toolbox.budget / SMALLEST_MATCH + 1));
    let (places, total) = search_text(
        request.snapshot,
        request.backends,
        &scopes,
        &TextPattern::new(&pattern, regex)?,
        within_budget.clone(),
    )?;
    // A file that changed between the count and the reading can leave the page short.
    let page = if places.len() < within_budget.len().min(total.saturating_sub(page.start)) {
        page.start..page.start + places.len()
    } else {
        within_budget
    };
    Reply::new(json!({}))
        .with_page(request, "matches", (page, total), |index| Ok(describe_place(&places[index - paging.skip])))
}
