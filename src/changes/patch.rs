//! Unified diffs, as git and `diff -u` write them.

use std::iter::Peekable;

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
    /// Why the diff does not show its text.
    pub opaque: Option<&'static str>,
    hunks: Vec<Hunk>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Hunk {
    /// The number of lines before it on the after side.
    after_offset: usize,
    /// Each with its mark: a space, `-` or `+`.
    lines: Vec<(char, String)>,
}

type Lines<'a> = Peekable<std::iter::Zip<std::ops::RangeFrom<usize>, std::str::SplitInclusive<'a, char>>>;

fn chomp(line: &str) -> &str {
    line.trim_end_matches(['\r', '\n'])
}

/// Fails with what is wrong, and on which line.
pub fn parse(diff: &str) -> Result<Vec<FilePatch>, String> {
    let diff = diff.trim_start_matches('\u{feff}');
    let mut lines: Lines<'_> = (1..).zip(diff.split_inclusive('\n')).peekable();
    let mut files: Vec<FilePatch> = Vec::new();
    while let Some((number, line)) = lines.next() {
        let line = chomp(line);
        if let Some(names) = line.strip_prefix("diff --git ") {
            files.push(
                git_header(names, &mut lines)
                    .ok_or(format!("line {number}: cannot tell the file's two names apart"))?,
            );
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
        } else if let Some((path, why)) = remark(line) {
            files.push(FilePatch { after: Some(path), opaque: Some(why), ..FilePatch::default() });
        }
    }
    if files.is_empty() && !diff.trim().is_empty() {
        return Err("it has no `---` and `+++` lines, so it is not a unified diff".to_owned());
    }
    Ok(files)
}

/// What `diff -r` says in place of a diff.
fn remark(line: &str) -> Option<(String, &'static str)> {
    if let Some((folder, name)) = line.strip_prefix("Only in ").and_then(|rest| rest.split_once(": ")) {
        return Some((format!("{}/{name}", folder.trim_end_matches('/')), "the diff only names it; make it with -N"));
    }
    let (_, after) = line.strip_prefix("Binary files ")?.strip_suffix(" differ")?.rsplit_once(" and ")?;
    Some((unquote(after), "a binary file"))
}

fn names_header(line: &str, lines: &mut Lines<'_>) -> Option<(Option<String>, Option<String>)> {
    let before = line.strip_prefix("--- ")?;
    let (_, after) = lines.next_if(|(_, next)| next.starts_with("+++ "))?;
    let name =
        |field: &str| Some(unquote(field.split('\t').next().unwrap_or(field))).filter(|name| name != "/dev/null");
    Some((name(before), name(&chomp(after)["+++ ".len()..])))
}

fn git_header(names: &str, lines: &mut Lines<'_>) -> Option<FilePatch> {
    let mut file = FilePatch { is_from_git: true, ..FilePatch::default() };
    let (mut is_new, mut is_deleted, mut is_empty) = (false, false, false);
    let ends_header = |line: &str| line.starts_with("diff ") || line.starts_with("@@ ");
    while let Some((_, line)) = lines.next_if(|(_, line)| !ends_header(line)) {
        let line = chomp(line);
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
            _ if line.starts_with("Binary files ") || line == "GIT binary patch" => Some("a binary file"),
            Some("160000") if gives_mode => Some("a submodule whose pointer moved"),
            Some("120000") if gives_mode => Some("a link"),
            _ => file.opaque,
        };
    }
    if is_deleted && !is_empty && !lines.peek().is_some_and(|(_, line)| line.starts_with("@@ ")) {
        file.opaque = file.opaque.or(Some("the diff does not show its text"));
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
    let mut hunk = Hunk { after_offset: new_start.checked_sub(usize::from(new_left > 0))?, lines: Vec::new() };
    while old_left > 0 || new_left > 0 {
        let (_, line) = lines.next()?;
        // Editors strip the space off an empty line of context.
        let (mark, content) = if chomp(line).is_empty() { (' ', line) } else { (line.chars().next()?, line.get(1..)?) };
        if !matches!(mark, ' ' | '-' | '+') {
            return None;
        }
        old_left = old_left.checked_sub(usize::from(mark != '+'))?;
        new_left = new_left.checked_sub(usize::from(mark != '-'))?;
        let lacks_newline = lines.next_if(|(_, next)| next.starts_with('\\')).is_some();
        let content = content.strip_suffix('\n').unwrap_or(content).trim_start_matches('\u{feff}');
        hunk.lines.push((mark, if lacks_newline { content.to_owned() } else { format!("{content}\n") }));
    }
    Some(hunk)
}

fn is_same_line(in_patch: &str, in_file: &str) -> bool {
    // A diff of a legacy 8-bit file has lost its other characters on the way here.
    let ascii = |line| chomp(line).chars().filter(char::is_ascii);
    chomp(in_patch) == chomp(in_file) || (in_patch.contains('\u{fffd}') && ascii(in_patch).eq(ascii(in_file)))
}

impl FilePatch {
    /// Whether it leaves the file without any line.
    pub fn empties_file(&self) -> bool {
        matches!(&self.hunks[..], [only] if only.after_offset == 0 && only.lines.iter().all(|(mark, _)| *mark == '-'))
    }

    /// The text that this patch turns into `after`. Fails with the line of `after` that does not fit.
    pub fn undo(&self, after: &str) -> Result<String, usize> {
        let lines: Vec<&str> = after.split_inclusive('\n').collect();
        let (mut before, mut at) = (String::new(), 0);
        for hunk in &self.hunks {
            before.extend(lines.get(at..hunk.after_offset).ok_or(hunk.after_offset)?.iter().copied());
            at = hunk.after_offset;
            for (mark, content) in &hunk.lines {
                if *mark == '-' {
                    before.push_str(content);
                    continue;
                }
                let line = lines.get(at).filter(|line| is_same_line(content, line)).ok_or(at + 1)?;
                before.push_str(if *mark == ' ' { line } else { "" });
                at += 1;
            }
            // Context before a change and none after it means that the file ends there.
            let is_context = |line: Option<&(char, String)>| line.is_some_and(|(mark, _)| *mark == ' ');
            if is_context(hunk.lines.first()) && !is_context(hunk.lines.last()) && at < lines.len() {
                return Err(at + 1);
            }
        }
        if self.before.is_none() && at < lines.len() {
            return Err(at + 1);
        }
        before.extend(lines[at..].iter().copied());
        Ok(before)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn paths(diff: &str) -> Vec<(Option<String>, Option<String>)> {
        parse(diff).unwrap().into_iter().map(|file| (file.before, file.after)).collect()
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
    fn a_removed_line_may_look_like_a_header() {
        let patch = &parse("--- a\n+++ a\n@@ -1,2 +1,2 @@\n\n--- x\n\\ No newline at end of file\n+++ y\n").unwrap()[0];
        assert_eq!(patch.undo("\n++ y\n").as_deref(), Ok("\n-- x"));
    }

    #[test]
    fn a_patch_that_was_not_applied_is_found_out() {
        let patch = &parse("--- a\n+++ a\n@@ -1,2 +1 @@\n kept\n-gone\n").unwrap()[0];
        assert_eq!(patch.undo("kept\n").as_deref(), Ok("kept\ngone\n"));
        assert_eq!(patch.undo("kept\ngone\n"), Err(2));
    }

    #[test]
    fn what_is_no_diff_is_refused() {
        for diff in ["hello", "--- a\n+++ a\n@@ -1,5 +1,5 @@\n x\n", "@@ -1 +1 @@\n-a\n+b\n", "diff --cc a.py\n"] {
            assert!(parse(diff).is_err(), "{diff}");
        }
    }
}
