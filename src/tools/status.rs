use serde_json::{Value, json};

use super::arguments::{REPO, SKIP};
use super::reply::{Paging, Reply};
use super::{Request, Tool};
use crate::broker::{RepoStatus, repo_status};
use crate::model::{Outline, Result};

pub const TOOL: Tool = Tool {
    name: "status",
    description: "Show the repos, the index, skipped files and each language server's state. Call it when a reply's notes point here.",
    parameters: &[REPO, SKIP],
    run,
};

fn run(request: &Request<'_>) -> Result<Reply> {
    let paging: Paging = request.arguments()?;
    let repos = request.backends.broker.repos_named(request.arguments["repo"].as_str())?;
    let statuses: Vec<_> =
        repos.iter().map(|repo| (&repo.root, repo_status(request.snapshot, request.backends, repo))).collect();
    request.backends.ledger.answered_by(Outline::SYNTAX);
    let sum = |field: fn(&RepoStatus) -> usize| statuses.iter().map(|(_, status)| field(status)).sum::<usize>();
    let described = statuses.iter().map(|(root, status)| {
        json!({"slug": root.slug, "path": root.path.to_string_lossy(), "trusted": root.is_trusted, "watched": status.reason_to_sweep.is_none(), "notWatchedBecause": status.reason_to_sweep})
    });
    let mut servers: Vec<Value> = Vec::new();
    for server in statuses.iter().flat_map(|(_, status)| &status.servers).map(|server| json!(server)) {
        if !servers.contains(&server) {
            servers.push(server);
        }
    }
    let head = json!({
        "repos": described.collect::<Value>(),
        "index": {
            "complete": statuses.iter().all(|(_, status)| status.is_complete),
            "files": sum(|status| status.files),
            "symbols": sum(|status| status.symbols),
            "pendingFiles": sum(|status| status.pending),

        },
        "servers": servers,
    });
    let skipped: Vec<_> =
        statuses.iter().flat_map(|(root, status)| status.skipped.iter().map(move |skip| (root, skip))).collect();
    Reply::new(head).with_page(request, "skippedFiles", (paging.range(usize::MAX), skipped.len()), |index| {
        let (root, (path, skip)) = skipped[index];
        Ok(json!({"path": path, "reason": skip.reason, "repo": root.path.to_string_lossy()}))
    })
}
