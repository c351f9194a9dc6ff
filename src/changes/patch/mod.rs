//! Unified diffs, as git and `diff -u` write them and as people pass them on.

mod parse;

pub use parse::parse;

use super::ident::with_ident;
use crate::model::Charset;

/// What a diff says of one file. Its paths are as written, prefixes included.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FilePatch {
    /// `None` for a new file.
    pub before: Option<String>,
    /// `None` for a deleted file.
    pub after: Option<String>,
    /// Whether the paths are exact but for the repository's top, as git's are once their `a/` and `b/` are gone.
    pub is_from_git: bool,
    pub is_copy: bool,
    pub opaque: Option<Opaque>,
    hunks: Vec<Hunk>,
}

/// Why a diff does not show a file's text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Opaque {
    Binary,
    Link,
    Submodule,
    OnlyNamed,
    TextLeftOut,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Hunk {
    /// The number of lines before it on the after side.
    after_offset: usize,
    /// Each with its mark: a space, `-` or `+`.
    lines: Vec<(u8, Vec<u8>)>,
    /// How many lines of context are missing at its end.
    stripped: usize,
}

/// The encodings of a patch's lines. They differ where the patch converts the file.
#[derive(Clone, Copy)]
pub struct Reading {
    pub removed: &'static Charset,
    pub others: &'static Charset,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Undone {
    pub text: String,
    /// Whether the patch was garbled on its way here, and with it perhaps a line that only the patch has.
    pub is_garbled: bool,
}

/// How a line of the file, from 1, fails to fit the patch.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Misfit {
    #[error("line {0} differs")]
    Differs(usize),
    #[error("line {0} differs in its white space alone, as after a paste that turns tabs into spaces")]
    Spacing(usize),
    #[error("line {0} has lost characters in the diff, which was taken for UTF-8 on its way here")]
    Lossy(usize),
    #[error("the diff is cut short before line {0}")]
    CutShort(usize),
}

/// What is left of a line however its other characters were garbled.
fn plain_part(line: &str) -> impl Iterator<Item = char> {
    line.trim_end().chars().filter(|character| character.is_ascii() && *character != '?')
}

/// Returns whether the two are the same only as far as they are ASCII.
fn compare(in_patch: &str, in_file: &str, number: usize) -> Result<bool, Misfit> {
    // git's diff shows `$Id$` where the working file has its value.
    let is_ident = || in_patch.contains("$Id$") && in_patch.trim_end() == with_ident(in_file, "$Id$").trim_end();
    if in_patch.trim_end() == in_file.trim_end() || is_ident() {
        Ok(false)
    } else if !in_file.is_ascii() && plain_part(in_patch).eq(plain_part(in_file)) {
        Ok(true)
    } else if in_patch.split_whitespace().eq(in_file.split_whitespace()) {
        Err(Misfit::Spacing(number))
    } else if in_patch.contains(char::REPLACEMENT_CHARACTER) {
        Err(Misfit::Lossy(number))
    } else {
        Err(Misfit::Differs(number))
    }
}

impl FilePatch {
    /// Whether it leaves the file without any line.
    pub fn empties_file(&self) -> bool {
        matches!(&self.hunks[..], [only] if only.after_offset == 0 && only.lines.iter().all(|(mark, _)| *mark == b'-'))
    }

    /// Its lines with any of these marks, as one.
    pub fn bytes_marked(&self, marks: &[u8]) -> Vec<u8> {
        let lines = self.hunks.iter().flat_map(|hunk| &hunk.lines).filter(|(mark, _)| marks.contains(mark));
        lines.flat_map(|(_, line)| line).copied().collect()
    }

    /// The text that this patch turns into `after`.
    pub fn undo(&self, after: &str, reading: Reading) -> Result<Undone, Misfit> {
        let lines: Vec<&str> = after.split_inclusive('\n').collect();
        let (mut before, mut at) = (String::new(), 0);
        let (mut shows_garbling, mut removes_more_than_ascii) = (false, false);
        for hunk in &self.hunks {
            let untouched = lines.get(at..hunk.after_offset).ok_or(Misfit::Differs(hunk.after_offset))?;
            before.extend(untouched.iter().copied());
            at = hunk.after_offset;
            for (mark, bytes) in &hunk.lines {
                if *mark == b'-' {
                    let removed = reading.removed.decode_without_bom_handling(bytes).0;
                    removes_more_than_ascii |= !removed.is_ascii() || removed.contains('?');
                    before.push_str(&removed);
                    continue;
                }
                let line = lines.get(at).ok_or(Misfit::Differs(at + 1))?;
                if compare(&reading.others.decode_without_bom_handling(bytes).0, line, at + 1)? {
                    // Then the patch changes just those characters, and has not been applied.
                    let is_still_there = |(mark, bytes): &(u8, Vec<u8>)| {
                        *mark == b'-'
                            && reading.removed.decode_without_bom_handling(bytes).0.trim_end() == line.trim_end()
                    };
                    if hunk.lines.iter().any(is_still_there) {
                        return Err(Misfit::Differs(at + 1));
                    }
                    shows_garbling = true;
                }
                before.push_str(if *mark == b' ' { line } else { "" });
                at += 1;
            }
            if let Some(lost) =
                (at..at + hunk.stripped).find(|&at| !lines.get(at).is_some_and(|line| line.trim().is_empty()))
            {
                return Err(Misfit::CutShort(lost + 1));
            }
            // Context before a change and none after it means that the file ends there.
            let is_context = |line: Option<&(u8, Vec<u8>)>| line.is_some_and(|(mark, _)| *mark == b' ');
            if is_context(hunk.lines.first())
                && !is_context(hunk.lines.last())
                && hunk.stripped == 0
                && at < lines.len()
            {
                return Err(Misfit::Differs(at + 1));
            }
        }
        if self.before.is_none() && at < lines.len() {
            return Err(Misfit::Differs(at + 1));
        }
        before.extend(lines[at..].iter().copied());
        Ok(Undone { text: before, is_garbled: shows_garbling && removes_more_than_ascii })
    }
}

#[cfg(test)]
mod tests {
    use encoding_rs::UTF_8;

    use super::*;

    fn undo(hunk: &str, after: &str) -> Result<String, Misfit> {
        let patch = &parse(format!("--- a\n+++ a\n{hunk}").as_bytes()).unwrap()[0];
        patch.undo(after, Reading { removed: UTF_8, others: UTF_8 }).map(|undone| undone.text)
    }

    #[test]
    fn a_removed_line_may_look_like_a_header() {
        let hunk = "@@ -1,2 +1,2 @@\n\n--- x\n\\ No newline at end of file\n+++ y\n";
        assert_eq!(undo(hunk, "\n++ y\n").as_deref(), Ok("\n-- x"));
    }

    #[test]
    fn a_patch_that_was_not_applied_is_found_out() {
        assert_eq!(undo("@@ -1,2 +1 @@\n kept\n-gone\n", "kept\n").as_deref(), Ok("kept\ngone\n"));
        assert_eq!(undo("@@ -1,2 +1 @@\n kept\n-gone\n", "kept\ngone\n"), Err(Misfit::Differs(2)));
        assert_eq!(undo("@@ -1 +1 @@\n-a = '甲'\n+a = '乙'\n", "a = '甲'\n"), Err(Misfit::Differs(1)));
    }

    #[test]
    fn only_blanks_may_be_missing() {
        let hunk = "@@ -1,4 +1,4 @@\n a\n-b\n+c";
        assert_eq!(undo(hunk, "a  \nc\n\n  \nd\n").as_deref(), Ok("a  \nb\n\n  \nd\n"));
        assert_eq!(undo(hunk, "a\nc\n\nd\n"), Err(Misfit::CutShort(4)));
        assert_eq!(undo(hunk, "\ta\nc\n\n\n"), Err(Misfit::Spacing(1)));
    }
}
