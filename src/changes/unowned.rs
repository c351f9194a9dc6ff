//! Changed lines that belong to no declaration.

use super::side::Side;
use super::{Extent, FilePair, LineRange, Reason, UnmatchedHunk, hunks};
use crate::model::{Span, TokenKind, shortened};

const LONGEST_TEXT_BYTES: usize = 160;

/// What is left of a line once the declarations are taken out.
#[derive(Clone, Copy)]
struct Residue {
    line: usize,
    span: Span,
}

fn residues(side: &Side) -> Vec<Residue> {
    let text = &side.text;
    let mut found = Vec::new();
    for piece in side.unowned() {
        for line in text.line_of(piece.start())..=text.line_of(piece.end()) {
            let whole = text.line_span(line);
            let span = Span::new(whole.start().max(piece.start()), whole.end().min(piece.end()));
            found.extend((!text.slice(span).trim().is_empty()).then_some(Residue { line: line + 1, span }));
        }
    }
    found
}

fn runs(side: &Side, residues: &[Residue]) -> Vec<(LineRange, Reason)> {
    let run = |run: &[Residue]| {
        let (first, last) = (run[0], run[run.len() - 1]);
        let span = first.span.cover(last.span);
        let reason = if side.outline.has_problem_in(span) {
            Reason::SyntaxError
        } else if side.tokens().words(side.text.as_str(), &[span], |kind| kind != TokenKind::Comment).is_empty() {
            Reason::Comment
        } else if side.outline.invocations.iter().any(|invocation| invocation.overlaps(span)) {
            Reason::MacroBody
        } else {
            Reason::OutsideDeclarations
        };
        (LineRange { start_line: first.line, end_line: last.line }, reason)
    };
    residues.chunk_by(|a, b| b.line <= a.line + 1).map(run).collect()
}

fn hunk(pair: [Option<&Side>; 2], runs: [Option<&(LineRange, Reason)>; 2]) -> Option<UnmatchedHunk> {
    let [before_path, after_path] = pair.map(|side| side.map(|side| side.path.clone()));
    let [before_range, after_range] = runs.map(|run| run.map(|(range, _)| *range));
    let reasons = runs.into_iter().flatten().map(|(_, reason)| *reason);
    let reason = reasons.min_by_key(|reason| *reason == Reason::Comment)?;
    let text = |side: Option<&Side>, range: Option<LineRange>| {
        let (text, range) = (&side?.text, range?);
        let lines: Vec<&str> =
            text.slice(range.span_in(text)).lines().map(str::trim).filter(|line| !line.is_empty()).collect();
        Some(shortened(&lines.join(" "), LONGEST_TEXT_BYTES))
    };
    Some(UnmatchedHunk {
        before_text: text(pair[0], before_range),
        after_text: text(pair[1], after_range),
        path: after_path.clone().or(before_path.clone())?,
        before_path,
        before_range,
        after_path,
        after_range,
        reason,
    })
}

/// Only the residues are compared, so a declaration that moves past an import does not change the import.
pub fn changed_runs(pair: &FilePair) -> Vec<UnmatchedHunk> {
    let sides = [pair.before.as_ref(), pair.after.as_ref()];
    let all = sides.map(|side| side.map(residues).unwrap_or_default());
    let texts =
        |at: usize| all[at].iter().filter_map(move |residue| Some(sides[at]?.text.slice(residue.span).trim_end()));
    let mut found = Vec::new();
    for change in hunks::diff(texts(0), texts(1)).hunks() {
        let [mut before, mut after] = [(0, change.before), (1, change.after)].map(|(at, range)| {
            sides[at].map(|side| runs(side, &all[at][range.start as usize..range.end as usize])).unwrap_or_default()
        });
        if let Extent::Only(asked) = &pair.extent {
            before.retain(|(range, _)| !range.overlapping(&asked.before).is_empty());
            after.retain(|(range, _)| !range.overlapping(&asked.after).is_empty());
        }
        found.extend(
            (0..before.len().max(after.len())).filter_map(|index| hunk(sides, [before.get(index), after.get(index)])),
        );
    }
    found
}

/// For when the earlier text is not known: every unowned line within `ranges` may have changed.
pub fn runs_within(after: &Side, ranges: &[LineRange]) -> Vec<UnmatchedHunk> {
    let mut named = residues(after);
    named.retain(|residue| {
        !LineRange { start_line: residue.line, end_line: residue.line }.overlapping(ranges).is_empty()
    });
    runs(after, &named).iter().filter_map(|run| hunk([None, Some(after)], [None, Some(run)])).collect()
}
