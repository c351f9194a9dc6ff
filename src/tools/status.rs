use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::page::{Extent, Page};
use super::pen::{PLAIN, Pen, WARNING};
use super::reply::Output;
use super::{Request, Tool};
use crate::broker::{RepoStatus, count, repo_status};
use crate::model::{Outline, Result};
use crate::servers::{ServerState, ServerStatus};
use crate::workspace::RelativePath;

/// `git worktree list` has them all.
const MAX_WORKTREES: usize = 20;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    repo: Option<String>,
    skip: Option<usize>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    repos: Vec<RepoReport>,
    index: IndexReport,
    servers: Vec<ServerStatus>,
    /// The broker's.
    pid: u32,
    clients: usize,
    skipped_files: Page<SkippedFile>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct RepoReport {
    slug: String,
    path: String,
    trusted: bool,
    watched: bool,
    not_watched_because: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    worktrees: Vec<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct IndexReport {
    complete: bool,
    files: usize,
    symbols: usize,
    pending_files: usize,
}

#[derive(Serialize)]
struct SkippedFile {
    path: RelativePath,
    reason: String,
    repo: String,
}

pub struct Status;

impl Tool for Status {
    const NAME: &str = "status";
    const DESCRIPTION: &str = "Show the repos, the index, skipped files and each language server's state. Call it when a reply's notes point here.";
    type Args = Args;
    type Output = Report;

    fn run(args: &Args, request @ Request { snapshot, backends, .. }: &Request<'_>) -> Result<Report> {
        let repos = snapshot.broker.repos_named(args.repo.as_deref())?;
        let statuses: Vec<_> = repos.iter().map(|repo| (&repo.root, repo_status(snapshot, backends, repo))).collect();
        backends.ledger.answered_by(Outline::SYNTAX);
        let sum = |field: fn(&RepoStatus) -> usize| statuses.iter().map(|(_, status)| field(status)).sum();
        let index = IndexReport {
            complete: statuses.iter().all(|(_, status)| status.is_complete),
            files: sum(|status| status.files),
            symbols: sum(|status| status.symbols),
            pending_files: sum(|status| status.pending),
        };
        let (mut repos, mut servers, mut skipped) = (Vec::new(), Vec::new(), Vec::new());
        for (root, status) in statuses {
            let path = root.path.to_string_lossy().into_owned();
            skipped.extend(status.skipped.into_iter().map(|(file, skip)| (file, skip.reason, path.clone())));
            for server in status.servers {
                if !servers.contains(&server) {
                    servers.push(server);
                }
            }
            let (watched, not_watched_because) = (status.reason_to_sweep.is_none(), status.reason_to_sweep);
            repos.push(RepoReport {
                slug: root.slug.clone(),
                path,
                trusted: root.is_trusted,
                watched,
                not_watched_because,
                worktrees: status
                    .worktrees
                    .iter()
                    .take(MAX_WORKTREES)
                    .map(|folder| folder.to_string_lossy().into())
                    .collect(),
            });
        }
        let skipped_files = Page::new(request, args.skip.unwrap_or_default()..usize::MAX, skipped.len(), |index| {
            let (path, reason, repo) = skipped[index].clone();
            SkippedFile { path, reason, repo }
        });
        Ok(Report {
            repos,
            index,
            servers,
            pid: std::process::id(),
            clients: snapshot.broker.client_count(),
            skipped_files,
        })
    }
}

impl Output for Report {
    fn render(&self, pen: &mut Pen) {
        for RepoReport { slug, path, trusted, worktrees, .. } in &self.repos {
            pen.plain(format_args!("repo {slug}: {path}, {}", if *trusted { "trusted" } else { "not trusted" }))
                .end_line();
            if !worktrees.is_empty() {
                pen.indent(1).plain(format_args!("other worktrees, for `repo`: {}", worktrees.join(", "))).end_line();
            }
        }
        let IndexReport { complete, files, symbols, pending_files } = self.index;
        let state = if complete { "complete" } else { "still building" };
        pen.plain(format_args!("index: {state}, {files} files, {symbols} symbols, {pending_files} pending")).end_line();
        pen.plain(format_args!("broker: process {}, {}", self.pid, count(self.clients, "client"))).end_line();
        for state in [
            ServerState::Ready,
            ServerState::Starting,
            ServerState::Stopped,
            ServerState::Missing,
            ServerState::Untrusted,
        ] {
            let names: Vec<&str> =
                self.servers.iter().filter(|server| server.state == state).map(|server| &*server.name).collect();
            let remedy = if state == ServerState::Untrusted { " (need --trust)" } else { "" };
            if !names.is_empty() {
                pen.plain(format_args!("servers {state}{remedy}: {}", names.join(", "))).end_line();
            }
        }
        for server in &self.servers {
            match (server.state, &server.error) {
                (ServerState::Failed, Some(error)) => pen.write(WARNING, "server failed: ").block(error),
                (ServerState::Ready, Some(trouble)) => pen.write(WARNING, "warning: ").block(trouble),
                _ => continue,
            };
        }
        for SkippedFile { path, reason, repo } in self.skipped_files.iter() {
            pen.write(WARNING, "skipped ").path(PLAIN, repo, path).plain(format_args!(": {reason}")).end_line();
        }
    }

    fn extent(&mut self) -> Option<&mut Extent> {
        Some(&mut self.skipped_files.extent)
    }
}
