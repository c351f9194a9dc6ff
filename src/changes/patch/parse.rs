//! Reads a patch as bytes, since each file in it has its own encoding.

use std::borrow::Cow;

use super::{FilePatch, Hunk, Opaque};

/// The lines that git puts between `diff --git` and the first hunk.
const GIT_HEADERS: [&str; 13] = [
    "old mode ",
    "new mode ",
    "new file mode ",
    "deleted file mode ",
    "similarity index ",
    "dissimilarity index ",
    "rename ",
    "copy ",
    "index ",
    "--- ",
    "+++ ",
    "Binary files ",
    "GIT binary patch",
];
/// More context than this at the end of a hunk is missing because it was cut, and not because it was blank.
const MAX_STRIPPED_LINES: usize = 10;

struct Line<'a> {
    number: usize,
    bytes: &'a [u8],
}

impl<'a> Line<'a> {
    /// Without its end, or blanks there.
    fn text(&self) -> Cow<'a, str> {
        String::from_utf8_lossy(self.bytes.trim_ascii_end())
    }

    fn starts_with(&self, prefix: &str) -> bool {
        self.bytes.starts_with(prefix.as_bytes())
    }
}

type Lines<'a> = std::iter::Peekable<std::vec::IntoIter<Line<'a>>>;

/// The files' patches, with those of a series likely oldest first. Fails with what is wrong, and on which line.
pub fn parse(diff: &[u8]) -> Result<Vec<FilePatch>, String> {
    let end = if diff.contains(&b'\n') { b'\n' } else { b'\r' };
    let numbered = (1..).zip(diff.split_inclusive(|&byte| byte == end)).map(|(number, bytes)| Line { number, bytes });
    let mut lines: Lines<'_> = numbered.collect::<Vec<_>>().into_iter().peekable();
    let (mut files, mut remarks) = (Vec::<FilePatch>::new(), Vec::new());
    let (mut has_prose, mut is_recursive, mut is_log) = (false, false, false);
    while let Some(line) = lines.next() {
        let (number, line) = (line.number, &*line.text());
        if let Some(names) = line.strip_prefix("diff --git ") {
            let file = git_header(names, &mut lines);
            files.push(file.ok_or(format!("line {number}: cannot tell the file's two names apart"))?);
        } else if line.starts_with('\x1b') {
            return Err(format!("line {number}: it is coloured; make it with --no-color"));
        } else if line.starts_with("diff --cc ") || line.starts_with("diff --combined ") {
            return Err(format!("line {number}: this is a combined diff of a merge conflict; diff against one parent"));
        } else if let Some((before, after)) = names_header(line, &mut lines) {
            files.push(FilePatch { before, after, ..FilePatch::default() });
        } else if line.starts_with("@@ -") {
            let file =
                files.last_mut().ok_or(format!("line {number}: a hunk comes before any `---` and `+++` lines"))?;
            file.hunks
                .push(hunk(line, &mut lines).ok_or(format!("line {number}: the hunk is malformed or cut short"))?);
        } else if let Some(path) = submodule(line) {
            let (after, opaque) = (Some(path.to_owned()), Some(Opaque::Submodule));
            files.push(FilePatch { after, opaque, is_from_git: true, ..FilePatch::default() });
        } else if let Some((path, why)) = remark(line) {
            remarks.push(FilePatch { after: Some(path), opaque: Some(why), ..FilePatch::default() });
        } else if line.starts_with("diff -") && lines.peek().is_some_and(|next| next.starts_with("--- ")) {
            is_recursive = true;
        } else if !line.is_empty() && !line.starts_with("Common subdirectories: ") {
            has_prose = true;
            is_log |= line.strip_prefix("commit ").and_then(|rest| rest.split(' ').next()).is_some_and(is_hex);
            // A mail's message is not indented, and may look like anything.
            while starts_mail(line) && lines.next_if(|line| !ends_message(line)).is_some() {}
        }
    }
    if is_log {
        files.reverse();
    }
    // Elsewhere these lines are part of a message.
    if is_recursive || !(has_prose || files.iter().any(|file| file.is_from_git)) {
        files.extend(remarks);
    }
    if files.is_empty() && !diff.trim_ascii().is_empty() {
        return Err("it has no `---` and `+++` lines, so it is not a unified diff".to_owned());
    }
    Ok(files)
}

fn is_hex(word: &str) -> bool {
    word.len() >= 4 && word.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// `git format-patch` gives every mail this date.
fn starts_mail(line: &str) -> bool {
    line.strip_prefix("From ").and_then(|rest| rest.strip_suffix(" Mon Sep 17 00:00:00 2001")).is_some_and(is_hex)
}

fn ends_message(line: &Line<'_>) -> bool {
    line.text() == "---" || line.starts_with("diff --git ")
}

/// The path in what `diff.submodule` makes git say in place of a diff.
fn submodule(line: &str) -> Option<&str> {
    let rest = line.strip_prefix("Submodule ")?;
    let is_range = |word: &str| word.split_once("..").is_some_and(|(from, _)| is_hex(from));
    let by_range = || rest.match_indices(' ').find(|(at, _)| rest[at + 1..].split(' ').next().is_some_and(is_range));
    let dirty = [" contains modified content", " contains untracked content"];
    dirty.iter().find_map(|state| rest.strip_suffix(state)).or_else(|| Some(&rest[..by_range()?.0]))
}

/// What `diff -r` says in place of a diff.
fn remark(line: &str) -> Option<(String, Opaque)> {
    if let Some((folder, name)) = line.strip_prefix("Only in ").and_then(|rest| rest.split_once(": ")) {
        return Some((format!("{}/{name}", folder.trim_end_matches('/')), Opaque::OnlyNamed));
    }
    let (_, after) = line.strip_prefix("Binary files ")?.strip_suffix(" differ")?.rsplit_once(" and ")?;
    Some((unquote(after), Opaque::Binary))
}

fn names_header(line: &str, lines: &mut Lines<'_>) -> Option<(Option<String>, Option<String>)> {
    let before = line.strip_prefix("--- ")?;
    let after = lines.next_if(|next| next.starts_with("+++ "))?;
    let name =
        |field: &str| Some(unquote(field.split('\t').next().unwrap_or(field))).filter(|name| name != "/dev/null");
    Some((name(before), name(&after.text()["+++ ".len()..])))
}

fn git_header(names: &str, lines: &mut Lines<'_>) -> Option<FilePatch> {
    let mut file = FilePatch { is_from_git: true, ..FilePatch::default() };
    let (mut is_new, mut is_deleted, mut is_empty) = (false, false, false);
    let is_header = |line: &Line<'_>| GIT_HEADERS.iter().any(|lead| line.starts_with(lead));
    while let Some(line) = lines.next_if(is_header) {
        let line = &*line.text();
        let value = |keys: [&str; 2]| keys.iter().find_map(|key| line.strip_prefix(key)).map(unquote);
        file.before = value(["rename from ", "copy from "]).or(file.before);
        file.after = value(["rename to ", "copy to "]).or(file.after);
        file.is_copy |= line.starts_with("copy to ");
        is_new |= line.starts_with("new file mode ") || line == "--- /dev/null";
        is_deleted |= line.starts_with("deleted file mode ") || line == "+++ /dev/null";
        // How the empty file's SHA-1 and SHA-256 ids start.
        is_empty |= line.starts_with("index e69de29") || line.starts_with("index 473a0f4");
        let gives_mode = line.starts_with("index ") || line.contains("mode ");
        file.opaque = match line.rsplit(' ').next() {
            _ if line.starts_with("Binary files ") || line == "GIT binary patch" => Some(Opaque::Binary),
            Some("160000") if gives_mode => Some(Opaque::Submodule),
            Some("120000") if gives_mode => Some(Opaque::Link),
            _ => file.opaque,
        };
    }
    while lines.next_if(|line| line.text().is_empty()).is_some() {}
    if is_deleted && !is_empty && !lines.peek().is_some_and(|line| line.starts_with("@@ ")) {
        file.opaque = file.opaque.or(Some(Opaque::TextLeftOut));
    }
    if file.before.is_none() || file.after.is_none() {
        let path = common_name(names)?;
        (file.before, file.after) = ((!is_new).then(|| path.clone()), (!is_deleted).then_some(path));
    }
    Some(file)
}

/// The path in `a/path b/path`. It may hold spaces, and the prefixes may be anything, or absent.
fn common_name(names: &str) -> Option<String> {
    const MAX_SPACES: usize = 200;
    let splits =
        || names.match_indices(' ').take(MAX_SPACES).map(|(at, _)| (unquote(&names[..at]), unquote(&names[at + 1..])));
    let tail = |name: &str| name.split_once('/').map(|(_, tail)| tail.to_owned());
    let same =
        splits().find_map(|(a, b)| if a == b { Some(b) } else { tail(&b).filter(|b| tail(&a).as_ref() == Some(b)) });
    // `git diff --no-index` compares files of different names.
    same.or_else(|| tail(&splits().find(|(_, b)| b.starts_with("b/"))?.1))
}

/// Undoes git's C-style quoting.
fn unquote(name: &str) -> String {
    let Some(inner) = name.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) else { return name.to_owned() };
    let (mut bytes, mut rest) = (Vec::new(), inner.as_bytes());
    loop {
        let (byte, after) = match rest {
            [b'\\', a @ b'0'..=b'3', b @ b'0'..=b'7', c @ b'0'..=b'7', after @ ..] => {
                ((a - b'0') << 6 | (b - b'0') << 3 | (c - b'0'), after)
            }
            [b'\\', escape, after @ ..] => {
                (b"abtnvfr".iter().position(|letter| letter == escape).map_or(*escape, |at| at as u8 + 7), after)
            }
            [byte, after @ ..] => (*byte, after),
            [] => return String::from_utf8_lossy(&bytes).into_owned(),
        };
        bytes.push(byte);
        rest = after;
    }
}

fn hunk(header: &str, lines: &mut Lines<'_>) -> Option<Hunk> {
    let range = |text: &str| -> Option<(usize, usize)> {
        let (start, count) = text.split_once(',').unwrap_or((text, "1"));
        Some((start.parse().ok()?, count.parse().ok()?))
    };
    let (old, new) = header.strip_prefix("@@ -")?.split_once(" @@")?.0.split_once(" +")?;
    let ((_, mut old_left), (new_start, mut new_left)) = (range(old)?, range(new)?);
    let after_offset = new_start.checked_sub(usize::from(new_left > 0))?;
    let mut hunk = Hunk { after_offset, lines: Vec::new(), stripped: 0 };
    while old_left > 0 || new_left > 0 {
        // Editors strip the space off an empty line of context, and such lines off the end.
        let Some(line) = lines.next_if(|line| b" -+".contains(&line.bytes[0]) || line.text().is_empty()) else {
            let may_be_stripped = old_left == new_left && old_left <= MAX_STRIPPED_LINES;
            return may_be_stripped.then_some(Hunk { stripped: old_left, ..hunk });
        };
        let is_marked = b" -+".contains(&line.bytes[0]);
        let (mark, content) = if is_marked { (line.bytes[0], &line.bytes[1..]) } else { (b' ', line.bytes) };
        old_left = old_left.checked_sub(usize::from(mark != b'+'))?;
        new_left = new_left.checked_sub(usize::from(mark != b'-'))?;
        let lacks_newline = lines.next_if(|next| next.starts_with("\\")).is_some();
        let content = content.strip_suffix(b"\n").unwrap_or(content);
        let content = content.strip_prefix("\u{feff}".as_bytes()).unwrap_or(content);
        hunk.lines.push((mark, [content, if lacks_newline { b"" } else { b"\n" }].concat()));
    }
    Some(hunk)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn paths(diff: &str) -> Vec<(Option<String>, Option<String>)> {
        parse(diff.as_bytes()).unwrap().into_iter().map(|file| (file.before, file.after)).collect()
    }

    #[test]
    fn names_in_every_spelling() {
        let both = |path: &str| vec![(Some(path.to_owned()), Some(path.to_owned()))];
        assert_eq!(paths("diff --git \"a/se\\303\\261al\\t.py\" \"b/se\\303\\261al\\t.py\"\n"), both("señal\t.py"));
        assert_eq!(paths("diff --git i/a b/c.py w/a b/c.py\r\nold mode 100644\r\n"), both("a b/c.py"));
        assert_eq!(paths("diff --git src/a.py src/a.py\n"), both("src/a.py"));
        assert_eq!(paths("--- /dev/null\n+++ new.py\t2026-01-01 00:00:00\n"), [(None, Some("new.py".to_owned()))]);
    }

    #[test]
    fn only_diff_s_own_remarks_name_files() {
        let named = |diff: &str| paths(diff).into_iter().filter_map(|(_, after)| after).collect::<Vec<_>>();
        assert_eq!(named("Only in new: a.py\n"), ["new/a.py"]);
        assert_eq!(
            named("Fix\ndiff -ru old/b new/b\n--- old/b\n+++ new/b\nOnly in new: a.py\n"),
            ["new/b", "new/a.py"]
        );
        for message in ["Fix\n\nOnly in tests: a thing\n", "From 2024 on, see\ndiff -u\nOnly in tests: a thing\n"] {
            assert_eq!(named(&format!("{message}--- b\n+++ b\n")), ["b"]);
        }
        assert_eq!(named("Only in tests: a thing\ndiff --git a/b b/b\n"), ["b"]);
        assert_eq!(
            named("Submodule my lib 0a1b2c3..4d5e6f7 (rewind):\n  < Only in tests: x\nSubmodule b is fine\n"),
            ["my lib"]
        );
    }

    #[test]
    fn what_is_no_diff_is_refused() {
        for diff in ["hello", "--- a\n+++ a\n@@ -1,5 +1,4 @@\n x\n", "@@ -1 +1 @@\n-a\n+b\n", "diff --cc a.py\n"] {
            assert!(parse(diff.as_bytes()).is_err(), "{diff}");
        }
    }
}
