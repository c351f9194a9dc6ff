//! One declaration's own changed lines, as a unified diff.

use std::fmt::Write;

use super::entry::Site;
use super::hunks::diff;
use crate::model::Text;

const CONTEXT: usize = 3;

/// A line of the diff, with the number that each side has reached there, from 1.
struct Row<'a> {
    mark: char,
    numbers: [usize; 2],
    content: &'a str,
}

/// Empty where none of them differs.
pub fn own_diff(sides: [Option<(&Site, &Text)>; 2]) -> String {
    let [old, new] = sides.map(|side| {
        let Some((site, text)) = side else { return Vec::new() };
        let numbers = site.own_lines.iter().flat_map(|range| range.start_line..=range.end_line);
        numbers.map(|number| (number, text.slice(text.line_span(number - 1)))).collect::<Vec<_>>()
    });
    let changes = diff(old.iter().map(|line| line.1), new.iter().map(|line| line.1));
    let number = |lines: &[(usize, &str)], at: usize| {
        lines.get(at).map_or(lines.last().map_or(1, |last| last.0 + 1), |line| line.0)
    };
    let (mut rows, mut from, mut to) = (Vec::new(), 0, 0);
    while from < old.len() || to < new.len() {
        let (mark, content) = match () {
            () if from < old.len() && changes.is_removed(from as u32) => ('-', old[from].1),
            () if to < new.len() && changes.is_added(to as u32) => ('+', new[to].1),
            () => (' ', new[to].1),
        };
        rows.push(Row { mark, numbers: [number(&old, from), number(&new, to)], content });
        (from, to) = (from + usize::from(mark != '+'), to + usize::from(mark != '-'));
    }
    let mut written = String::new();
    // A hunk has no holes, and what stands between a container's own lines is its members'.
    for run in rows.chunk_by(|a, b| {
        b.numbers == [a.numbers[0] + usize::from(a.mark != '+'), a.numbers[1] + usize::from(a.mark != '-')]
    }) {
        let is_shown = |at: usize| {
            run[at.saturating_sub(CONTEXT)..run.len().min(at + CONTEXT + 1)].iter().any(|row| row.mark != ' ')
        };
        let shown: Vec<usize> = (0..run.len()).filter(|&at| is_shown(at)).collect();
        shown
            .chunk_by(|a, b| a + 1 == *b)
            .for_each(|hunk| write_hunk(&mut written, &run[hunk[0]..=hunk[hunk.len() - 1]]));
    }
    let path = |side: usize, prefix: &str| {
        sides[side].map_or("/dev/null".to_owned(), |(site, _)| format!("{prefix}/{}", site.path))
    };
    if written.is_empty() { written } else { format!("--- {}\n+++ {}\n{written}", path(0, "a"), path(1, "b")) }
}

fn write_hunk(written: &mut String, rows: &[Row<'_>]) {
    let range = |side: usize, absent: char| {
        let count = rows.iter().filter(|row| row.mark != absent).count();
        format!("{},{count}", rows[0].numbers[side] - usize::from(count == 0))
    };
    _ = writeln!(written, "@@ -{} +{} @@", range(0, '+'), range(1, '-'));
    rows.iter().for_each(|row| _ = writeln!(written, "{}{}", row.mark, row.content));
}
