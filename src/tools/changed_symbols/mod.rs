mod markdown;
mod review;
mod text;

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::page::{Extent, Page};
use super::pen::Pen;
use super::reply::Output;
use super::size::json_size;
use super::{PageArgs, Request, Tool};
use crate::broker::changes::{BeforeFile, Hunk, Input, callers_of};
use crate::broker::{Coverage, Reference, changes_in};
use crate::limits::MAX_HUNKS;
use crate::model::{Error, Outline, Result};
use crate::workspace::git::Comparison;
use review::{CallerPlace, Callers, Review};

pub use markdown::to_markdown;
pub(super) use review::Change;
pub use text::qualifiers;
pub(super) use text::{render_changes, render_untouched};

const MAX_CALLERS: usize = 25;
const LONGEST_LIST: usize = 50;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    pub git: Option<Comparison>,
    /// unified diff, already applied
    #[schemars(extend("as" = "content"))]
    pub diff: Option<String>,
    // In place of `diff`, from a command: JSON cannot hold bytes that are not Unicode.
    #[serde(skip)]
    pub piped_diff: Option<Arc<[u8]>>,
    #[schemars(length(max = MAX_HUNKS))]
    pub hunks: Option<Vec<Hunk>>,
    /// earlier texts, for hunks
    #[schemars(length(max = MAX_HUNKS))]
    pub before_files: Option<Vec<BeforeFile>>,
    /// adds call sites; untouched ones may break
    #[serde(default)]
    pub include_callers: bool,
    pub repo: Option<String>,
    #[serde(flatten)]
    pub page: PageArgs,
}

impl Args {
    fn input(&self) -> Result<Input<'_>> {
        let before_files = self.before_files.as_deref().unwrap_or_default();
        match (&self.git, self.piped_diff.as_deref().or(self.diff.as_ref().map(String::as_bytes)), &self.hunks) {
            (_, _, None) if !before_files.is_empty() => Err(Error::invalid("beforeFiles", "beforeFiles needs hunks")),
            (None, None, Some(hunks)) => Ok(Input::Hunks { hunks, before_files }),
            (None, Some(diff), None) => Ok(Input::Diff(diff)),
            (git, None, None) => Ok(Input::Git(git.clone().unwrap_or_default())),
            (git, ..) => {
                Err(Error::invalid(if git.is_some() { "git" } else { "diff" }, "pass only one of git, diff and hunks"))
            }
        }
    }
}

pub struct ChangedSymbols;

impl Tool for ChangedSymbols {
    const NAME: &str = "changed_symbols";
    const DESCRIPTION: &str = "List the declarations that a change touched, as added, removed, signature-changed, body-only or \
        unknown. Default: the working tree against HEAD; or pass one of git, diff, hunks. body-only promises that \
        callers still compile and says nothing of behaviour. Never prune on unknown. Check completeness for what was left out.";
    type Args = Args;
    type Output = Review;

    fn run(args: &Args, request @ Request { snapshot, backends, .. }: &Request<'_>) -> Result<Review> {
        let (input, wanted) = (args.input()?, args.page.range(50));
        let repo = snapshot.broker.one_repo(args.repo.as_deref())?;
        let set = changes_in(snapshot, backends, &repo, &input, wanted.start > 0)?;
        snapshot.broker.note_worktree(&backends.ledger, &repo);
        if backends.ledger.coverage().backends.is_empty() {
            backends.ledger.answered_by(Outline::SYNTAX);
        }
        let lengths = std::iter::successors(Some(LONGEST_LIST), |length| (*length > 1).then_some(length / 2));
        let fits = |review: &Review| json_size(review) <= request.toolbox.budget / 2;
        let mut review = lengths
            .map(|longest| Review::overview(&set, longest))
            .find(fits)
            .unwrap_or_else(|| Review::overview(&set, 1));
        let describe = |index: usize| {
            let entry = set.entries[index].clone();
            let callers =
                args.include_callers.then(|| callers_of(snapshot, backends, &set, &entry)).transpose()?.flatten();
            Ok(Change { entry, callers: callers.map(|callers| listed_callers(callers, request.toolbox.budget)) })
        };
        review.symbols = Page::until(request, wanted, set.entries.len(), describe, || {
            args.include_callers && backends.caller.is_overdue()
        })?;
        Ok(review)
    }
}

pub(super) fn listed_callers(mut callers: Vec<(Reference, bool)>, budget: usize) -> Callers {
    let (callers_total, untouched_callers_total) =
        (callers.len(), callers.iter().filter(|(_, touched)| !touched).count());
    // Where some must go, the ones that the reviewer still has to look at stay.
    callers.sort_by_key(|(_, touched)| *touched);
    callers.truncate(if budget == usize::MAX { usize::MAX } else { MAX_CALLERS.min(budget / 2000 + 1) });
    callers.sort_by_key(|(caller, _)| (caller.basis, caller.place.path.clone(), caller.place.span));
    let callers =
        callers.iter().map(|(caller, touched)| CallerPlace { place: caller.into(), touched: *touched }).collect();
    Callers { callers, callers_total, untouched_callers_total }
}

impl Output for Review {
    fn render(&self, pen: &mut Pen) {
        text::render(pen, self);
    }

    fn extent(&mut self) -> Option<&mut Extent> {
        Some(&mut self.symbols.extent)
    }

    /// `completeness` is about the whole diff, whatever the page.
    fn take_in(&mut self, coverage: &mut Coverage) -> bool {
        coverage.complete &= self.completeness.coverage.complete;
        self.completeness.coverage = coverage.clone();
        true
    }
}
