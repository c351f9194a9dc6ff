//! A review, arranged for whoever reads it from the top. Text and Markdown both write this.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::change::{CallerPlace, Change, OverridePlace};
use super::review::{BrokenImports, Completeness, Review};
use super::sections::{Section, goes_with};
use crate::broker::count;
use crate::broker::review::{ExportChange, Purpose};
use crate::changes::{Class, Entry, Reason, Relation, UnmatchedHunk, Verdict};
use crate::lang::review::Breaks;
use crate::model::Kind;
use crate::tools::pen::{line_range, qualified};
use crate::workspace::RelativePath;

/// An entry with all that is told beside it.
pub struct Item<'a> {
    pub change: &'a Change,
    /// Those that came or went with it.
    pub members: Vec<&'a Change>,
    /// The added half of a rename or a move.
    pub arrival: Option<&'a Change>,
    /// The broken first. Those of overloads stand under the last.
    pub callers: Vec<&'a CallerPlace>,
    pub overrides: Vec<&'a OverridePlace>,
    /// How many more of those there are.
    pub unlisted: usize,
}

/// By section, and then by path. The broken `imports` are told apart, and not as callers.
pub fn items<'a>(changes: &'a [Change], imports: Option<&BrokenImports>) -> Vec<Item<'a>> {
    let mut changes: Vec<&Change> = changes.iter().collect();
    changes.sort_by_key(|change| (change.section, change.index));
    let (mut items, mut owners) = (Vec::<Item<'_>>::new(), [None::<usize>; 2]);
    for change @ Change { entry, .. } in changes {
        let owner = &mut owners[usize::from(entry.after.is_some())];
        if let Some(at) = owner.filter(|&at| goes_with(entry, &items[at].change.entry)) {
            items[at].members.push(change);
            continue;
        }
        if entry.before.is_none() || entry.after.is_none() {
            *owner = Some(items.len());
        }
        let (members, arrival, callers, overrides, unlisted) = Default::default();
        items.push(Item { change, members, arrival, callers, overrides, unlisted });
    }
    let whole: HashMap<usize, &Change> = items.iter().map(|item| (item.change.index, item.change)).collect();
    let other_half = |item: &Item<'_>| whole.get(&item.change.entry.counterpart.as_ref()?.index).copied();
    items.retain(|item| item.change.entry.before.is_some() || other_half(item).is_none());
    items.iter_mut().for_each(|item| item.arrival = other_half(item));
    let are_overloads = |a: &Item<'_>, b: &Item<'_>| {
        let [a, b] =
            [a, b].map(|item| (item.change.section, &item.change.entry.place().path, name_of(&item.change.entry)));
        a == b
    };
    items.chunk_by_mut(are_overloads).for_each(gather_callers);
    let told: HashSet<_> =
        imports.iter().flat_map(|all| &all.broken_imports).map(|one| (&*one.path, one.line)).collect();
    items
        .iter_mut()
        .for_each(|item| item.callers.retain(|caller| !told.contains(&(&*caller.place.path, caller.place.line))));
    items
}

fn gather_callers(overloads: &mut [Item<'_>]) {
    let (mut keys, mut lines, mut callers, mut overrides, mut unlisted) =
        (HashSet::new(), HashSet::new(), Vec::new(), Vec::new(), 0);
    for change in overloads.iter().flat_map(|item| std::iter::once(item.change).chain(item.members.iter().copied())) {
        let Some(all) = change.callers.as_ref().filter(|_| keys.insert(&change.entry.symbol_key)) else { continue };
        callers.extend(&all.callers);
        overrides.extend(&all.overrides);
        unlisted += all.callers_total + all.overrides_total - all.callers.len() - all.overrides.len();
    }
    callers.sort_by_key(|caller| (!caller.broken, caller.touched, caller.place.basis));
    callers.retain(|caller| lines.insert((&caller.place.path, caller.place.line)));
    let last = &mut overloads[overloads.len() - 1];
    (last.callers, last.overrides, last.unlisted) = (callers, overrides, unlisted);
}

impl<'a> Item<'a> {
    pub fn is_added_test(&self) -> bool {
        self.change.section == Section::Tests
            && self.change.entry.verdict.change == Class::Added
            && self.change.entry.counterpart.is_none()
    }

    /// What happened to it, in a word.
    pub fn verb(&self) -> String {
        match self.change.entry.counterpart.as_ref().filter(|_| self.arrival.is_some()) {
            Some(other) => other.relation.to_string(),
            None => self.change.entry.verdict.change.to_string(),
        }
    }

    /// Where it went or came from, with each name and place as `quoted` writes it.
    pub fn journey(&self, quoted: fn(&str) -> String) -> Option<String> {
        let (entry, other) = (&self.change.entry, self.change.entry.counterpart.as_ref()?);
        let lead = match (self.arrival, other.relation, entry.after.is_some()) {
            (Some(_), ..) => "to",
            (None, Relation::Moved, false) => "moved to",
            (None, Relation::Moved, true) => "moved from",
            (None, Relation::Renamed, false) => "renamed to",
            (None, Relation::Renamed, true) => "renamed from",
        };
        let name = self.arrival.map(|arrival| name_of(&arrival.entry)).filter(|name| *name != name_of(entry));
        let (name, place) =
            (name.map(|name| quoted(&name) + " at "), quoted(&format!("{}:{}", other.path, other.line)));
        Some(format!("{lead} {}{place}{}", name.unwrap_or_default(), if other.same { "" } else { ", with an edit" }))
    }

    /// Whom it breaks, and why. `None` where its class says as much.
    pub fn verdict(&self) -> Option<(&'static str, &'a str)> {
        let (entry, standing) = (&self.change.entry, &self.change.standing);
        let because =
            Some(&*standing.breaks_because).filter(|because| *because != "it was removed").unwrap_or_default();
        let label = match (standing.breaks, standing.public, entry.verdict.change) {
            _ if self.change.section == Section::Tests => return None,
            (Breaks::Yes, true, _) => "breaks public API",
            (Breaks::Yes, false, Class::Removed) => return None,
            (Breaks::Yes, false, _) => "breaks",
            (_, _, Class::BodyOnly | Class::Unknown) | (Breaks::No, _, Class::Added) => return None,
            (Breaks::Maybe, true, _) => "may break public API",
            (Breaks::Maybe, false, _) => "may break",
            (Breaks::No, ..) => "compatible",
        };
        Some((label, because))
    }

    /// The signatures worth showing, each with its mark.
    pub fn signatures(&self) -> Vec<(char, &'a str)> {
        let (entry, newest) = (&self.change.entry, &self.arrival.unwrap_or(self.change).entry);
        let [before, after] = [(entry, &entry.before), (newest, &newest.after)].map(|(entry, site)| {
            let shown = site.as_ref().map(|site| site.header.as_ref().unwrap_or(&site.signature));
            shown.filter(|signature| Some(*signature) != entry.name.as_ref())
        });
        let is_told =
            before == after || entry.counterpart.as_ref().is_some_and(|other| other.same && self.arrival.is_some());
        let marked =
            [('-', before), ('+', after)].into_iter().filter_map(|(mark, signature)| Some((mark, signature?.as_str())));
        marked.filter(|_| !is_told).collect()
    }

    /// Its own changed lines and its members', without the names of the files.
    pub fn diff_lines(&self) -> Vec<&'a str> {
        let is_only_moved =
            self.arrival.is_some() && self.change.entry.counterpart.as_ref().is_some_and(|other| other.same);
        let all = std::iter::once(self.change).chain(self.members.iter().copied()).chain(self.arrival);
        all.filter(|_| !is_only_moved)
            .filter_map(|change| change.diff.as_deref())
            .flat_map(|diff| diff.lines().skip(2))
            .collect()
    }
}

/// An `impl` has that word in its name.
pub fn kind_of(entry: &Entry) -> String {
    if entry.kind == Kind::Impl { String::new() } else { format!("{} ", entry.kind.name()) }
}

pub fn name_of(entry: &Entry) -> String {
    match (&entry.name, &entry.ancestor) {
        (Some(name), _) => qualified(entry.container.as_deref(), name),
        (None, Some(ancestor)) => format!("(anonymous, in {})", ancestor.name),
        (None, None) => "(anonymous)".to_owned(),
    }
}

/// What qualifies the class, in parentheses to follow it; or nothing.
pub fn qualifiers(verdict: Verdict) -> String {
    let (reason, caveat) =
        (verdict.reason.map(|reason| reason.to_string()), verdict.caveat.map(|caveat| format!("caveat: {caveat}")));
    let all: Vec<String> =
        verdict.cosmetic.then(|| "cosmetic".to_owned()).into_iter().chain(reason).chain(caveat).collect();
    if all.is_empty() { String::new() } else { format!(" ({})", all.join(", ")) }
}

/// What breaks, and then what changed.
pub fn headline(review: &Review) -> String {
    let Review { summary, imports, .. } = review;
    let alarms = [
        (summary.breaking, "breaking change"),
        (summary.broken_callers.unwrap_or_default(), "broken caller"),
        (imports.as_ref().map_or(0, |imports| imports.broken_imports_total), "broken import"),
    ];
    let alarms = alarms.into_iter().filter(|(number, _)| *number > 0).map(|(number, what)| count(number, what));
    let present = summary.by_change.iter().filter(|(_, count)| **count > 0);
    let counts: Vec<String> = present.map(|(class, count)| format!("{count} {class}")).collect();
    let found = [alarms.collect::<Vec<_>>().join(", "), counts.join(", ")];
    let found = found.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("; ");
    let uncompared = format!("{} could not be compared", count(summary.uncompared_source_file_count, "source file"));
    match (summary.uncompared_source_file_count, found.is_empty()) {
        (0, true) => "no declaration changed".to_owned(),
        (0, false) => found,
        (_, true) => uncompared,
        (_, false) => format!("{uncompared}; in the rest, {found}"),
    }
}

/// Each file with the names that it lost or gained.
pub fn exports(review: &Review, change: Class) -> Vec<(&str, Vec<&str>)> {
    let is_alike = |a: &ExportChange, b: &ExportChange| (&a.path, a.change) == (&b.path, b.change);
    let files = review.exports.chunk_by(is_alike).filter(|same| same[0].change == change);
    files.map(|same| (&*same[0].path, same.iter().map(|export| &*export.name).collect())).collect()
}

/// `None` if there are none.
pub fn added_tests(items: &[Item<'_>]) -> Option<String> {
    let folded = items.iter().filter(|item| item.is_added_test());
    let all: Vec<&Change> =
        folded.flat_map(|item| std::iter::once(item.change).chain(item.members.iter().copied())).collect();
    let tests = all.iter().filter(|change| change.standing.purpose == Purpose::Test).count();
    let files = all.iter().map(|change| &change.entry.place().path).collect::<BTreeSet<_>>();
    let what = match (tests, all.len() - tests) {
        (0, 0) => return None,
        (tests, 0) => count(tests, "test"),
        (0, others) => format!("{} for tests", count(others, "declaration")),
        (tests, others) => format!("{} and {}", count(tests, "test"), count(others, "other declaration")),
    };
    Some(format!("added {what}, in {}", count(files.len(), "file")))
}

fn hunk_line(hunk: &UnmatchedHunk) -> String {
    let range = hunk.after_range.or(hunk.before_range);
    let lines = range.map(|range| format!(":{}", line_range(range.start_line, range.end_line))).unwrap_or_default();
    let texts = match (&hunk.before_text, &hunk.after_text) {
        (Some(before), Some(after)) => format!(" was: {before} | now: {after}"),
        (Some(before), None) => format!(" removed: {before}"),
        (None, Some(after)) => format!(" added: {after}"),
        (None, None) => String::new(),
    };
    match hunk.reason {
        Reason::OutsideDeclarations => format!("{}{lines}{texts}", hunk.path),
        Reason::Comment => {
            format!("{}{lines} ({}comment)", hunk.path, if hunk.after_range.is_none() { "removed, " } else { "" })
        }
        reason => format!("{}{lines} ({reason}){texts}", hunk.path),
    }
}

/// For each kind of thing that the entries leave out: what it is, and its places.
pub fn left_out(completeness: &Completeness) -> Vec<(String, Vec<String>)> {
    let Completeness { unsupported_reasons: reasons, totals, .. } = completeness;
    let unsupported = completeness.unsupported_files.iter().enumerate().map(|(index, path)| {
        format!(
            "{path}: {}",
            if index > 0 && reasons[index] == reasons[index - 1] { "likewise" } else { &reasons[index] }
        )
    });
    let unmatched = completeness.unmatched_hunks.iter().map(hunk_line);
    let spelled = |paths: &[RelativePath]| paths.iter().map(ToString::to_string).collect();
    let kinds: [(&str, Vec<String>, usize); 4] = [
        ("files not compared", unsupported.collect(), totals.unsupported_files),
        (
            "files whose earlier text is missing",
            spelled(&completeness.missing_before_files),
            totals.missing_before_files,
        ),
        ("files with syntax errors", spelled(&completeness.files_with_syntax_errors), totals.files_with_syntax_errors),
        ("changed lines in no declaration", unmatched.collect(), totals.unmatched_hunks),
    ];
    let present = kinds.into_iter().filter(|(_, places, _)| !places.is_empty());
    present.map(|(title, places, total)| (format!("{title}{}", first_of(places.len(), total)), places)).collect()
}

pub fn first_of(shown: usize, total: usize) -> String {
    if total > shown { format!(" (the first {shown} of {total})") } else { String::new() }
}
