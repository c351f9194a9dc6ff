use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::arguments::{Parameter, REPO, SKIP, TAKE, Type};
use super::find_references::describe_reference;
use super::reply::{Paging, Reply, json_size};
use super::{Request, Tool};
use crate::broker::changes::{BeforeFile, ChangeSet, Hunk, Input, callers_of};
use crate::broker::changes_in;
use crate::broker::navigation::Reference;
use crate::changes::{Class, Entry};
use crate::limits::MAX_HUNKS;
use crate::model::{Error, Outline, Result};
use crate::workspace::RelativePath;
use crate::workspace::git::Comparison;

const LONGEST_LIST: usize = 50;
const MAX_CALLERS: usize = 25;

const RANGE: Type = Type::Object(&[
    Parameter::new("startLine", Type::AtLeast(1)).required(),
    Parameter::new("endLine", Type::AtLeast(1)).required(),
]);
const HUNK: &[Parameter] = &[
    Parameter::new("beforePath", Type::Text),
    Parameter::new("beforeRange", RANGE),
    Parameter::new("afterPath", Type::Text),
    Parameter::new("afterRange", RANGE),
];
const BEFORE_FILE: &[Parameter] =
    &[Parameter::new("path", Type::Text).required(), Parameter::new("content", Type::Content).required()];
const GIT: &[Parameter] = &[
    Parameter::new("mode", Type::Choice(&["worktree", "staged", "unstaged", "direct", "branch"])),
    Parameter::new("baseRef", Type::Word),
    Parameter::new("headRef", Type::Word),
    Parameter::new("includeUntracked", Type::Flag),
];

pub const TOOL: Tool = Tool {
    name: "changed_symbols",
    description: "List the declarations that a change touched, as added, removed, signature-changed, body-only or \
        unknown. Default: the working tree against HEAD; or pass one of git, diff, hunks. body-only promises that \
        callers still compile and says nothing of behaviour. Never prune on unknown. Check completeness for what was left out.",
    parameters: &[
        Parameter::new("git", Type::Object(GIT)),
        Parameter::new("diff", Type::Content).described("unified diff, already applied"),
        Parameter::new("hunks", Type::List(HUNK, MAX_HUNKS)),
        Parameter::new("beforeFiles", Type::List(BEFORE_FILE, MAX_HUNKS)).described("earlier texts, for hunks"),
        Parameter::new("includeCallers", Type::Flag).described("adds call sites; untouched ones may break"),
        REPO,
        SKIP,
        TAKE,
    ],
    run,
};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Arguments {
    git: Option<Comparison>,
    diff: Option<String>,
    hunks: Option<Vec<Hunk>>,
    before_files: Option<Vec<BeforeFile>>,
    #[serde(default)]
    include_callers: bool,
    repo: Option<String>,
    #[serde(flatten)]
    paging: Paging,
}

fn run(request: &Request<'_>) -> Result<Reply> {
    let Arguments { git, diff, hunks, before_files, include_callers, repo, paging } = request.arguments()?;
    let input = match (git, diff, hunks, before_files) {
        (_, _, None, Some(files)) if !files.is_empty() => {
            return Err(Error::invalid("beforeFiles", "beforeFiles needs hunks"));
        }
        (None, None, Some(hunks), before_files) => {
            Input::Hunks { hunks, before_files: before_files.unwrap_or_default() }
        }
        (None, Some(diff), None, _) => {
            Input::Diff(request.toolbox.piped.clone().unwrap_or_else(|| diff.as_bytes().into()))
        }
        (git, None, None, _) => Input::Git(git.unwrap_or_default()),
        (git, ..) => {
            return Err(Error::invalid(
                if git.is_some() { "git" } else { "diff" },
                "pass only one of git, diff and hunks",
            ));
        }
    };
    let set = changes_in(
        request.snapshot,
        request.backends,
        &request.backends.broker.one_repo(repo.as_deref())?,
        &input,
        paging.skip > 0,
    )?;
    if request.backends.ledger.coverage().backends.is_empty() {
        request.backends.ledger.answered_by(Outline::SYNTAX);
    }
    let lengths = std::iter::successors(Some(LONGEST_LIST), |length| (*length > 1).then_some(length / 2));
    let fits = |head: &Value| json_size(head) <= request.toolbox.budget / 2;
    let head = lengths.map(|longest| overview(&set, longest)).find(fits).unwrap_or_else(|| overview(&set, 1));
    let entry = |index: usize| describe(request, &set, &set.entries[index], include_callers);
    Reply::new(head).with_coverage_in("completeness").with_slow_items(include_callers).with_page(
        request,
        "symbols",
        (paging.range(50), set.entries.len()),
        entry,
    )
}

fn overview(set: &ChangeSet, longest: usize) -> Value {
    let count = |class: usize| set.entries.iter().filter(|entry| entry.verdict.change as usize == class).count();
    let by_change: Map<String, Value> =
        (0..).zip(Class::NAMES).map(|(class, name)| (name.to_owned(), json!(count(class)))).collect();
    let renamed =
        set.renamed.iter().take(longest).map(|(before, after)| json!({"beforePath": before, "afterPath": after}));
    let left_out = [set.unsupported.len(), set.unmatched.len(), set.missing_before.len(), set.with_syntax_errors.len()];
    let mut unsupported: Vec<_> = set.unsupported.iter().collect();
    unsupported.sort_by_key(|(_, file)| (!file.is_source, &file.reason));
    let uncompared_sources = unsupported.partition_point(|(_, file)| file.is_source);
    let (paths, reasons): (Vec<&RelativePath>, Vec<&String>) =
        unsupported.iter().take(longest).map(|(path, file)| (*path, &file.reason)).unzip();
    json!({
        "success": true,
        "summary": {
            "total": set.entries.len(),
            "byChange": by_change,
            "renamedFiles": renamed.collect::<Value>(),
            "renamedFileCount": set.renamed.len(),
            "uncomparedSourceFileCount": uncompared_sources,
        },
        "symbols": [],
        "paging": {},
        "completeness": {
            "complete": left_out == [0; 4],
            // A comparison reads the files that it names, and needs no index.
            "workspaceFullyLoaded": true,
            "backends": [],
            "unsupportedFiles": paths,
            "unsupportedReasons": reasons,
            "unmatchedHunks": set.unmatched.iter().take(longest).collect::<Vec<_>>(),
            "missingBeforeFiles": set.missing_before.iter().take(longest).collect::<Vec<_>>(),
            "filesWithSyntaxErrors": set.with_syntax_errors.iter().take(longest).collect::<Vec<_>>(),
            "totals": {"unsupportedFiles": left_out[0], "unmatchedHunks": left_out[1], "missingBeforeFiles": left_out[2], "filesWithSyntaxErrors": left_out[3]},
        },
    })
}

fn describe(request: &Request<'_>, set: &ChangeSet, entry: &Entry, include_callers: bool) -> Result<Value> {
    let mut described = json!(entry);
    let Some(mut callers) =
        include_callers.then(|| callers_of(request.snapshot, request.backends, set, entry)).transpose()?.flatten()
    else {
        return Ok(described);
    };
    let totals = (callers.len(), callers.iter().filter(|(_, touched)| !touched).count());
    // Where some must go, the ones that the reviewer still has to look at stay.
    callers.sort_by_key(|(_, touched)| *touched);
    callers.truncate(if request.toolbox.budget == usize::MAX {
        usize::MAX
    } else {
        MAX_CALLERS.min(request.toolbox.budget / 2000 + 1)
    });
    callers.sort_by_key(|(caller, _)| (!caller.exact, caller.place.path.clone(), caller.place.span));
    let describe_caller = |(caller, touched): &(Reference, bool)| {
        let mut place = describe_reference(caller);
        place["touched"] = json!(touched);
        place
    };
    described["callers"] = callers.iter().map(describe_caller).collect();
    described["callersTotal"] = json!(totals.0);
    described["untouchedCallersTotal"] = json!(totals.1);
    Ok(described)
}
