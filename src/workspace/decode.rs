//! Bytes to text.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{UTF_8, UTF_16LE};

use crate::limits::MAX_FILE_BYTES;
use crate::model::{Charset, Error, ErrorCode, Form, Result, Text};

/// As much as git looks at to call a file binary.
const SAMPLE_BYTES: usize = 8000;

pub(super) fn check_size(path: &str, size: usize) -> Result<()> {
    if size <= MAX_FILE_BYTES {
        return Ok(());
    }
    Err(Error::new(ErrorCode::FileTooLarge, format!("{path} is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20)))
}

/// A language's own way for a file to state its encoding.
pub type StatedEncoding = fn(&[u8]) -> Option<&'static Charset>;

/// `stated` is `None` for a file in no language. `sibling` is another version of the file.
/// Two guesses at one file could differ, and would look like a change.
pub fn decode(path: &str, bytes: Vec<u8>, stated: Option<StatedEncoding>, sibling: Option<&Text>) -> Result<Text> {
    check_size(path, bytes.len())?;
    let declared = || stated?(&bytes);
    if let Some(charset) = Charset::for_bom(&bytes).map(|(charset, _)| charset).or_else(declared) {
        return Ok(decode_as(charset, &bytes));
    }
    let sample = &bytes[..bytes.len().min(SAMPLE_BYTES)];
    // Source may hold the odd NUL in a string.
    let (nuls, odd_nuls) = (memchr::memchr_iter(0, sample).count(), 2 + sample.len() / 200);
    match String::from_utf8(bytes) {
        Ok(text) if nuls <= odd_nuls => Ok(Text::new(text)),
        Err(error) if nuls == 0 => {
            let charset = sibling.filter(|sibling| sibling.is_guessed()).map(Text::charset);
            let charset = charset.unwrap_or_else(|| guess(error.as_bytes()));
            Ok(Text::with_form(
                charset.decode(error.as_bytes()).0.into_owned(),
                Form { charset, has_mark: false, is_guessed: true },
            ))
        }
        Ok(text) => Err(binary(path, text.as_bytes(), stated.is_some())),
        Err(error) => Err(binary(path, error.as_bytes(), stated.is_some())),
    }
}

/// For bytes whose encoding is stated.
pub fn decode_as(charset: &'static Charset, bytes: &[u8]) -> Text {
    let (content, charset, is_malformed) = charset.decode(bytes);
    let has_mark = Charset::for_bom(bytes).is_some();
    Text::with_form(content.into_owned(), Form { charset, has_mark, is_guessed: is_malformed })
}

/// The likeliest encoding of bytes that state none.
pub fn guess(bytes: &[u8]) -> &'static Charset {
    if str::from_utf8(bytes).is_ok() {
        return UTF_8;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(None, Utf8Detection::Deny)
}

/// A video called `a.ts` hides no code. What is valid Unicode may.
fn binary(path: &str, bytes: &[u8], is_source: bool) -> Error {
    let is_valid =
        |charset: &&'static Charset| charset.decode_without_bom_handling_and_without_replacement(bytes).is_some();
    if !is_source || ![UTF_8, UTF_16LE].iter().any(is_valid) {
        return Error::new(ErrorCode::UnsupportedLanguage, format!("{path} is a binary file"));
    }
    Error::new(
        ErrorCode::FileUnreadable,
        format!("{path} has too many NULs for text: it is binary, or UTF-16 without a byte order mark"),
    )
    .suggest("Save it as UTF-8, or with a byte order mark.")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decoded(bytes: &[u8], stated: StatedEncoding) -> Result<(String, bool), ErrorCode> {
        let text = decode("f", bytes.to_vec(), Some(stated), None).map_err(|error| error.code)?;
        Ok((text.as_str().to_owned(), text.is_guessed()))
    }

    #[test]
    fn a_stated_encoding_counts_even_where_the_bytes_suggest_another() {
        assert_eq!(decoded("é".as_bytes(), |_| Some(encoding_rs::WINDOWS_1252)), Ok(("Ã©".to_owned(), false)));
        assert_eq!(decoded("é".as_bytes(), |_| None), Ok(("é".to_owned(), false)));
        assert_eq!(decoded(b"\xe9", |_| Some(UTF_8)), Ok(("\u{fffd}".to_owned(), true)));
    }

    #[test]
    fn a_text_gives_back_the_bytes_that_it_was_read_from() {
        let saved: [&[u8]; 5] =
            [b"a\r\nb\r", b"\xef\xbb\xbfa", b"\xff\xfe\xe9\0", b"\xfe\xff\0\xe9", b"caf\xe9 cr\xe8me\n"];
        for bytes in saved {
            assert_eq!(decode("f", bytes.to_vec(), None, None).unwrap().to_bytes(), bytes);
        }
    }

    #[test]
    fn one_nul_does_not_make_a_binary() {
        assert_eq!(decoded(b"a = '\0'", |_| None), Ok(("a = '\0'".to_owned(), false)));
        assert_eq!(decoded(&(0..=255).collect::<Vec<u8>>(), |_| None), Err(ErrorCode::UnsupportedLanguage));
        assert_eq!(decoded(b"a\0 \0=\0 \x001\0", |_| None), Err(ErrorCode::FileUnreadable));
    }
}
