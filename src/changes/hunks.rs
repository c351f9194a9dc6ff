//! Ranges of changed lines.

use imara_diff::{Algorithm, Diff, InternedInput};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::model::{Span, Text};

/// Lines from 1, inclusive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct LineRange {
    #[schemars(range(min = 1))]
    pub start_line: usize,
    #[schemars(range(min = 1))]
    pub end_line: usize,
}

impl LineRange {
    pub fn span_in(self, text: &Text) -> Span {
        Span::new(text.line_start(self.start_line - 1), text.line_start(self.end_line))
    }

    /// Those of `ranges`, which are in order and apart, that share a line with this one.
    pub fn overlapping(self, ranges: &[Self]) -> &[Self] {
        let later = &ranges[ranges.partition_point(|range| range.end_line < self.start_line)..];
        &later[..later.partition_point(|range| range.start_line <= self.end_line)]
    }
}

/// The lines of one file that its hunks name on each side, in order and apart.
#[derive(Clone, Debug, Default, Hash)]
pub struct Hunks {
    pub before: Vec<LineRange>,
    pub after: Vec<LineRange>,
}

impl Hunks {
    pub fn new(before: Vec<LineRange>, after: Vec<LineRange>) -> Self {
        let merged = |mut ranges: Vec<LineRange>| {
            ranges.sort();
            ranges.dedup_by(|next, kept| {
                let overlaps = next.start_line <= kept.end_line;
                kept.end_line = if overlaps { kept.end_line.max(next.end_line) } else { kept.end_line };
                overlaps
            });
            ranges
        };
        Self { before: merged(before), after: merged(after) }
    }

    /// Whether the two texts are the same outside these lines.
    pub fn explain(&self, before: &Text, after: &Text) -> bool {
        fn rest<'a>(text: &'a Text, ranges: &'a [LineRange]) -> impl Iterator<Item = &'a str> {
            let is_outside =
                |line: usize| LineRange { start_line: line, end_line: line }.overlapping(ranges).is_empty();
            (1..).zip(text.lines()).filter(move |(line, _)| is_outside(*line)).map(|(_, content)| content)
        }
        rest(before, &self.before).eq(rest(after, &self.after))
    }
}

pub(super) fn diff<'a>(before: impl Iterator<Item = &'a str>, after: impl Iterator<Item = &'a str>) -> Diff {
    let mut input = InternedInput::default();
    input.update_before(before);
    input.update_after(after);
    Diff::compute(Algorithm::Histogram, &input)
}

/// The lines of `after` that are not in `before`. Where lines were only removed, the range ends before it starts.
pub fn changed_lines(before: &Text, after: &Text) -> Vec<LineRange> {
    let diff = diff(before.lines(), after.lines());
    let lines = |hunk: imara_diff::Hunk| (hunk.after.start as usize + 1, hunk.after.end as usize);
    diff.hunks().map(lines).map(|(start_line, end_line)| LineRange { start_line, end_line }).collect()
}

/// For each line of `before`, from 0, the line of `after` that it is, if it was kept.
pub fn kept_lines(before: &Text, after: &Text) -> Vec<Option<usize>> {
    let diff = diff(before.lines(), after.lines());
    let mut kept = (0..after.lines().count()).filter(|&line| !diff.is_added(line as u32));
    (0..before.lines().count()).map(|line| if diff.is_removed(line as u32) { None } else { kept.next() }).collect()
}

/// The same columns as `span` has in `from`, on that `line` of `to`.
pub fn carried_to(span: Span, from: &Text, to: &Text, line: usize) -> Span {
    let start = to.line_start(line) + span.start() - from.line_start(from.line_of(span.start()));
    Span::new(start, start + span.len())
}
