use serde::Deserialize;
use serde_json::json;

use super::arguments::{LANGUAGE, PATH_FILTER, Parameter, REPO, SKIP, Type};
use super::reply::{Paging, Reply};
use super::{Request, Tool};
use crate::broker::search_symbols;
use crate::index::{MatchMode, NameQuery, best_first};
use crate::model::{Error, Kind, Result};

pub const TOOL: Tool = Tool {
    name: "search_symbol",
    description: "Find declarations by name, best first. Use it instead of grep to find where something is defined, \
        then pass a result's symbolKey (or its qualified name and file) to get_source or find_references.",
    parameters: &[
        Parameter::new("name", Type::Word).required().described("may be qualified (Cart.total); \"\" lists all"),
        Parameter::new("match", Type::Choice(&["prefix", "exact", "fuzzy"])),
        Parameter::new("kind", Type::Choice(&Kind::FILTERS)),
        LANGUAGE,
        PATH_FILTER,
        REPO,
        Parameter::new("max_results", Type::Between(1, 100)),
        SKIP,
    ],
    run,
};

#[derive(Deserialize)]
struct Arguments {
    name: String,
    #[serde(default, rename = "match")]
    mode: MatchMode,
    kind: Option<serde_json::Value>,
    language: Option<String>,
    path: Option<String>,
    repo: Option<String>,
    #[serde(flatten)]
    paging: Paging,
}

fn run(request: &Request<'_>) -> Result<Reply> {
    let Arguments { name, mode, kind, language, path, repo, paging } = request.arguments()?;
    if name.is_empty() && mode == MatchMode::Exact {
        return Err(Error::invalid("name", "name is empty").suggest("To list everything, pass match \"prefix\"."));
    }
    let scopes = request.backends.broker.scopes(repo.as_deref(), path.as_deref(), language.as_deref())?;
    // `any` is no kind.
    let kind = kind.and_then(|kind| Kind::deserialize(kind).ok());
    let page = paging.range(20);
    let hits = best_first(
        search_symbols(request.snapshot, request.backends, &scopes, &NameQuery::new(&name, mode, kind))?,
        page.end,
    );
    Reply::new(json!({"query": name, "total": hits.len()})).with_page(request, "results", (page, hits.len()), |index| {
        let (repo, hit) = &hits[index];
        let declaration = hit.declaration();
        let mut result = json!({
            "name": declaration.name(),
            "kind": declaration.kind,
            "path": hit.file.path,
            "line": declaration.line,
            "language": hit.file.language.name,
            "signature": declaration.signature(),
            "repo": repo.root.path.to_string_lossy(),
            "symbolKey": repo.key_of(&hit.file, declaration),
        });
        if let Some(container) = declaration.container().filter(|_| declaration.kind != Kind::Impl) {
            result["container"] = container.into();
        }
        Ok(result)
    })
}
