//! The `coding:` line by which a Python file states its encoding (PEP 263).

use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::model::Charset;

/// Python's names that are no label of the Encoding Standard, each after a label for the same.
const ALIASES: [(&str, &[&str]); 15] = [
    ("utf-8", &["u8", "utf", "cp65001"]),
    ("latin1", &["latin", "iso8859", "8859"]),
    ("shift_jis", &["cp932", "932", "mskanji", "shiftjis", "shiftjisx0213", "shiftjis2004", "sjisx0213", "sjis2004"]),
    ("euc-jp", &["eucjp", "ujis", "eucjisx0213", "eucjis2004"]),
    ("iso-2022-jp", &["iso2022jp"]),
    ("gbk", &["cp936", "936", "ms936", "euccn", "eucgb2312cn", "gb231280", "gb23121980", "gb180302000"]),
    ("euc-kr", &["cp949", "949", "ms949", "uhc", "euckr", "ksx1001", "ksc56011987"]),
    ("big5", &["cp950", "950", "ms950", "big5tw", "big5hkscs", "hkscs"]),
    ("windows-874", &["cp874", "tis620", "thai"]),
    ("macintosh", &["macroman"]),
    ("x-mac-cyrillic", &["maccyrillic"]),
    ("iso-8859-13", &["latin7", "l7"]),
    ("iso-8859-14", &["latin8", "l8"]),
    ("iso-8859-15", &["latin9"]),
    ("iso-8859-16", &["latin10", "l10", "iso885916"]),
];

/// `None` without such a line, and for an encoding that encoding_rs lacks.
pub fn of(source: &[u8]) -> Option<&'static Charset> {
    // On the first line, or on the second below a blank line or a comment.
    static LINE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?-u)\A(?:[ \t\f]*(?:#[^\r\n]*)?(?:\r\n?|\n))??[ \t\f]*#[^\r\n]*?coding[:=][ \t]*([-\w.]+)")
            .expect("the pattern is valid")
    });
    let name = str::from_utf8(LINE.captures(source)?.get(1)?.as_bytes()).ok()?;
    // ASCII says nothing of other bytes, and whatever could spell the line in ASCII is not UTF-16.
    let is_ascii = name.to_ascii_lowercase().ends_with("ascii");
    charset_named(name).filter(|charset| !is_ascii && charset.output_encoding() == *charset)
}

/// Takes iconv's usual names too, which Python shares.
pub fn charset_named(name: &str) -> Option<&'static Charset> {
    let dashed = name.to_ascii_lowercase().replace('_', "-");
    // Python allows these three any suffix, as in Emacs's `utf-8-unix`.
    let stem = ["utf-8", "latin-1", "iso-8859-1"].into_iter().find(|stem| dashed.starts_with(&format!("{stem}-")));
    let joined = stem.unwrap_or(&dashed).replace('-', "");
    let alias = ALIASES.iter().find(|(_, names)| names.contains(&joined.as_str())).map(|(label, _)| *label);
    let code_page = format!("cp{name}");
    let mut labels = alias.into_iter().chain([name, &dashed, &joined, &code_page]);
    labels.find_map(|label| Charset::for_label_no_replacement(label.as_bytes()))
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
        assert!(ALIASES.iter().all(|(label, _)| Charset::for_label(label.as_bytes()).is_some()));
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
