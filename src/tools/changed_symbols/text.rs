//! A review, arranged for whoever reads it.
use super::review::{Callers, Change, Completeness, Review};
use crate::broker::count;
use crate::changes::{Class, Entry, Verdict};
use crate::model::{Kind, Span};
use crate::tools::Pen;
use crate::tools::pen::{BAD, BOLD, CALM, DIM, GOOD, PATH, WARNING, line_range, qualified};
use crate::tools::places::{Place, render_places};
use crate::workspace::RelativePath;

/// An entry, with the members that came or went with it.
pub struct Folded<'a> {
    pub change: &'a Change,
    pub members: Vec<&'a Entry>,
}

/// By file.
pub fn folded(review: &Review) -> Vec<(&str, Vec<Folded<'_>>)> {
    let files = review.symbols.chunk_by(|a, b| a.entry.place().path == b.entry.place().path);
    files.map(|changes| (&*changes[0].entry.place().path, fold(changes))).collect()
}

fn fold(changes: &[Change]) -> Vec<Folded<'_>> {
    let extent = |entry: &Entry| {
        let span = entry.place().span;
        Span::new(span.span_start, span.span_start + span.span_length)
    };
    let mut folded: Vec<Folded<'_>> = Vec::new();
    // The latest added entry, and the latest removed one.
    let mut owners = [None::<usize>; 2];
    for change @ Change { entry, .. } in changes {
        let side = [Class::Added, Class::Removed].iter().position(|class| entry.verdict.change == *class);
        let holds = |index: &usize| extent(&folded[*index].change.entry).contains(extent(entry));
        if let Some(index) = side.and_then(|side| owners[side].filter(holds)) {
            folded[index].members.push(entry);
            continue;
        }
        if let Some(side) = side {
            // A namespace is only where things stand.
            owners[side] = (entry.kind != Kind::Module).then_some(folded.len());
        }
        folded.push(Folded { change, members: Vec::new() });
    }
    folded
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

/// The signatures worth showing, each with its mark.
pub fn signatures(entry: &Entry) -> Vec<(char, &str)> {
    let [before, after] = [&entry.before, &entry.after].map(|site| {
        let shown = site.as_ref().map(|site| site.header.as_ref().unwrap_or(&site.signature));
        shown.filter(|signature| Some(*signature) != entry.name.as_ref())
    });
    let marked =
        [('-', before), ('+', after)].into_iter().filter_map(|(mark, signature)| Some((mark, signature?.as_str())));
    marked.filter(|_| before != after).collect()
}

pub fn summary(review: &Review) -> String {
    let present = review.summary.by_change.iter().filter(|(_, count)| **count > 0);
    let counts: Vec<String> = present.map(|(class, count)| format!("{count} {class}")).collect();
    let uncompared = match review.summary.uncompared_source_file_count {
        0 if counts.is_empty() => return "no declaration changed".to_owned(),
        0 => return counts.join(", "),
        files => format!("{} could not be compared", count(files, "source file")),
    };
    if counts.is_empty() { uncompared } else { format!("{uncompared}; in the rest, {}", counts.join(", ")) }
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
    let unmatched = completeness.unmatched_hunks.iter().map(|hunk| {
        let lines = hunk
            .after_range
            .or(hunk.before_range)
            .map(|range| format!(":{}", line_range(range.start_line, range.end_line)));
        format!(
            "{}{} ({}{})",
            hunk.path,
            lines.unwrap_or_default(),
            if hunk.after_range.is_none() { "removed, " } else { "" },
            hunk.reason
        )
    });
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

fn first_of(shown: usize, total: usize) -> String {
    if total > shown { format!(" (the first {shown} of {total})") } else { String::new() }
}

fn sites(callers: &Callers, touched: bool) -> impl Iterator<Item = &Place> {
    callers.callers.iter().filter(move |caller| caller.touched == touched).map(|caller| &caller.place)
}

/// The entries that have call sites which the diff did not touch: those listed, and how many there are.
pub fn untouched(changes: &[Change]) -> Vec<(&Entry, Vec<&Place>, usize)> {
    let called = changes.iter().filter_map(|change| Some((&change.entry, change.callers.as_ref()?)));
    let all = called.map(|(entry, callers)| (entry, sites(callers, false).collect(), callers.untouched_callers_total));
    all.filter(|(_, _, total)| *total > 0).collect()
}

pub fn render(pen: &mut Pen, review: &Review) {
    for (path, entries) in folded(review) {
        pen.write(PATH, path).end_line();
        entries.iter().for_each(|folded| render_entry(pen, folded));
    }
    for renamed in &review.summary.renamed_files {
        pen.plain(format_args!("renamed {} to {}", renamed.before_path, renamed.after_path)).end_line();
    }
    pen.write(BOLD, summary(review)).end_line();
    for (title, places) in left_out(&review.completeness) {
        pen.write(WARNING, format_args!("left out: {title}")).end_line();
        for place in places {
            pen.indent(1).plain(place).end_line();
        }
    }
    render_untouched(pen, &review.symbols);
}

/// Those of one file.
pub fn render_changes(pen: &mut Pen, changes: &[Change]) {
    fold(changes).iter().for_each(|folded| render_entry(pen, folded));
}

pub fn render_untouched(pen: &mut Pen, changes: &[Change]) {
    let untouched = untouched(changes);
    if untouched.is_empty() && changes.iter().any(|change| change.callers.is_some()) {
        pen.write(GOOD, "no untouched call sites").end_line();
    }
    for (entry, sites, total) in untouched {
        pen.write(WARNING, "untouched call sites of ")
            .write(BOLD, name_of(entry))
            .plain(first_of(sites.len(), total))
            .end_line();
        render_places(pen, sites);
    }
}

fn render_entry(pen: &mut Pen, Folded { change: Change { entry, callers }, members }: &Folded<'_>) {
    let (span, class) = (entry.place().span, entry.verdict.change);
    let style = match class {
        Class::Added => GOOD,
        Class::Removed | Class::SignatureChanged => BAD,
        Class::BodyOnly => CALM,
        Class::Unknown => WARNING,
    };
    pen.indent(1).write(DIM, line_range(span.start_line, span.end_line)).plain(" ").write(style, class);
    pen.plain(format_args!(" {} ", entry.kind.name())).write(BOLD, name_of(entry));
    pen.write(DIM, qualifiers(entry.verdict)).end_line();
    for (mark, signature) in signatures(entry) {
        pen.indent(2).write(if mark == '-' { BAD } else { GOOD }, format_args!("{mark} {signature}")).end_line();
    }
    if !members.is_empty() {
        let names: Vec<&str> = members.iter().map(|member| member.name.as_deref().unwrap_or_default()).collect();
        pen.indent(2).write(DIM, format_args!("with {}", names.join(", "))).end_line();
    }
    let touched = callers.iter().flat_map(|callers| sites(callers, true));
    let mut touched: Vec<String> = touched.map(|caller| format!("{}:{}", caller.path, caller.line)).collect();
    touched.dedup();
    if !touched.is_empty() {
        pen.indent(2).write(DIM, format_args!("touched call sites: {}", touched.join(", "))).end_line();
    }
}
