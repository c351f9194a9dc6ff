//! Encodings by the names that people write for them.

use crate::model::Charset;

/// Names that are no label of the Encoding Standard, each after a label for the same.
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

/// Takes iconv's usual names too.
pub fn charset_named(name: &str) -> Option<&'static Charset> {
    let dashed = name.to_ascii_lowercase().replace('_', "-");
    // These three may have any suffix, as in Emacs's `utf-8-unix`.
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

    #[test]
    fn every_alias_leads_to_an_encoding() {
        for (label, names) in ALIASES {
            let charset = Charset::for_label(label.as_bytes()).unwrap();
            assert!(names.iter().all(|name| charset_named(name) == Some(charset)), "{label}");
        }
    }
}
