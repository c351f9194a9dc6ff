//! An edit as a unified diff.

use std::fmt::Write;
use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput};

use super::FileEdit;
use crate::model::Text;

const CONTEXT_LINES: usize = 3;

/// The lines that differ, on each side.
pub(super) fn changed_runs(before: &[&str], after: &[&str]) -> Vec<(Range<usize>, Range<usize>)> {
    let mut input = InternedInput::default();
    input.update_before(before.iter().copied());
    input.update_after(after.iter().copied());
    let mut diff = Diff::compute(Algorithm::Histogram, &input);
    diff.postprocess_lines(&input);
    let wide = |range: Range<u32>| range.start as usize..range.end as usize;
    diff.hunks().map(|hunk| (wide(hunk.before), wide(hunk.after))).collect()
}

impl FileEdit {
    /// It has no `diff --git` line, so that git reads the path from the folder that it is run in.
    pub fn to_patch(&self, path: &str) -> String {
        let as_saved = |text: &Text| [if text.form().has_mark { "\u{feff}" } else { "" }, text.as_str()].concat();
        let texts = [as_saved(&self.before), as_saved(&self.after)];
        let [before, after] = texts.each_ref().map(|text| Vec::from_iter(text.split_inclusive('\n')));
        let runs = changed_runs(&before, &after);
        let mut patch = format!("--- {}\n+++ {}\n", quoted("a", path), quoted("b", path));
        for hunk in runs.chunk_by(|a, b| b.0.start - a.0.end <= 2 * CONTEXT_LINES) {
            let (first, last) = (&hunk[0], &hunk[hunk.len() - 1]);
            let (above, below) = (first.0.start.min(CONTEXT_LINES), (before.len() - last.0.end).min(CONTEXT_LINES));
            let (old, new) = (first.0.start - above..last.0.end + below, first.1.start - above..last.1.end + below);
            writeln!(patch, "@@ -{} +{} @@", numbered(&old), numbered(&new)).expect("a String accepts every write");
            let mut kept_from = old.start;
            for (removed, added) in hunk {
                add_lines(&mut patch, ' ', &before[kept_from..removed.start]);
                add_lines(&mut patch, '-', &before[removed.clone()]);
                add_lines(&mut patch, '+', &after[added.clone()]);
                kept_from = removed.end;
            }
            add_lines(&mut patch, ' ', &before[kept_from..old.end]);
        }
        patch
    }
}

/// An empty range goes by the line before it.
fn numbered(lines: &Range<usize>) -> String {
    format!("{},{}", lines.start + usize::from(!lines.is_empty()), lines.len())
}

fn add_lines(patch: &mut String, mark: char, lines: &[&str]) {
    for line in lines {
        patch.push(mark);
        patch.push_str(line);
        if !line.ends_with('\n') {
            patch.push_str("\n\\ No newline at end of file\n");
        }
    }
}

fn quoted(side: &str, path: &str) -> String {
    let is_special = |one: char| one.is_ascii_control() || one == '"' || one == '\\';
    let escaped = |one: char| if is_special(one) { format!("\\{:03o}", one as u8) } else { one.to_string() };
    match path.contains(is_special) {
        true => format!("\"{side}/{}\"", path.chars().map(escaped).collect::<String>()),
        false => format!("{side}/{path}{}", if path.contains(' ') { "\t" } else { "" }),
    }
}
