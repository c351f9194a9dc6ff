//! The `coding:` line by which a file states its encoding (PEP 263).

use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::model::Charset;
use crate::workspace::charset_named;

fn name_in(source: &[u8]) -> Option<&str> {
    // On the first line, or on the second below a blank line or a comment.
    static LINE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?-u)\A(?:[ \t\f]*(?:#[^\r\n]*)?(?:\r\n?|\n))??[ \t\f]*#[^\r\n]*?coding[:=][ \t]*([-\w.]+)")
            .expect("the pattern is valid")
    });
    str::from_utf8(LINE.captures(source)?.get(1)?.as_bytes()).ok()
}

/// `None` without such a line, and for an encoding that encoding_rs lacks.
pub fn of(source: &[u8]) -> Option<&'static Charset> {
    let name = name_in(source)?;
    // ASCII says nothing of other bytes, and whatever could spell the line in ASCII is not UTF-16.
    let is_ascii = name.to_ascii_lowercase().ends_with("ascii");
    charset_named(name).filter(|charset| !is_ascii && charset.output_encoding() == *charset)
}

/// Where encoding_rs takes an ISO encoding for Windows's, that has letters where Python reads control characters.
pub fn can_hold(source: &str, character: char) -> bool {
    let Some(name) = name_in(source.as_bytes()) else { return true };
    let is_same = |charset: &'static Charset| {
        let is_widened = charset.name().strip_prefix("windows-").is_some_and(|page| !name.contains(page));
        !is_widened || !matches!(*charset.encode(&character.to_string()).0, [0x80..0xa0])
    };
    character.is_ascii() || of(source.as_bytes()).is_some_and(is_same)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn name(source: &str) -> Option<&'static str> {
        of(source.as_bytes()).map(Charset::name)
    }

    #[test]
    fn python_s_own_names() {
        for (written, expected) in [
            ("cp932", "Shift_JIS"),
            ("euc_kr", "EUC-KR"),
            ("cp936", "GBK"),
            ("latin_1", "windows-1252"),
            ("ISO8859_15", "ISO-8859-15"),
            ("koi8_r", "KOI8-R"),
            ("1251", "windows-1251"),
            ("utf-8-unix", "UTF-8"),
            ("mac_roman", "macintosh"),
        ] {
            assert_eq!(name(&format!("# -*- coding: {written} -*-\n")), Some(expected));
        }
    }

    #[test]
    fn only_a_comment_on_the_first_two_lines_counts() {
        assert_eq!(name("#!/usr/bin/python\r\n# vim: set fileencoding=gbk :\r\n"), Some("GBK"));
        assert_eq!(name("# coding: gbk\n# coding: big5\n"), Some("GBK"));
        for other in [
            "\n\n# coding: gbk\n",
            "import a\n# coding: gbk\n",
            "coding: gbk\n",
            "# coding: utf-16\n",
            "# coding: ascii\n",
        ] {
            assert_eq!(name(other), None, "{other}");
        }
    }
}
