//! Bytes to text.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::Stamp;
use crate::limits::MAX_FILE_BYTES;
use crate::model::{Error, ErrorCode, Result, Text};

/// As much as git looks at to call a file binary.
const SAMPLE_BYTES: usize = 8000;
const MAX_REREADS: usize = 5;

pub fn decode(path: &str, bytes: Vec<u8>) -> Result<Text> {
    check_size(path, bytes.len())?;
    let sample = &bytes[..bytes.len().min(SAMPLE_BYTES)];
    let wide = Encoding::for_bom(sample).map(|(encoding, _)| encoding).or_else(|| unmarked_utf16(sample));
    if let Some(encoding) = wide.filter(|encoding| *encoding != encoding_rs::UTF_8) {
        return Ok(Text::new(encoding.decode(&bytes).0));
    }
    // Source may hold the odd NUL in a string.
    let nuls = memchr::memchr_iter(0, sample).count();
    let binary = || Error::new(ErrorCode::UnsupportedLanguage, format!("{path} is a binary file"));
    match String::from_utf8(bytes) {
        Ok(text) if nuls <= 2 + text.len().min(SAMPLE_BYTES) / 200 => Ok(Text::new(text)),
        Err(error) if nuls == 0 => {
            let encoding = declared_encoding(error.as_bytes()).unwrap_or(WINDOWS_1252);
            Ok(Text::new(encoding.decode(error.as_bytes()).0))
        }
        _ => Err(binary()),
    }
}

fn unmarked_utf16(sample: &[u8]) -> Option<&'static Encoding> {
    let is_ascii_at = |low: usize| {
        let is_ascii =
            |pair: &[u8]| pair[1 - low] == 0 && (pair[low].is_ascii_graphic() || pair[low].is_ascii_whitespace());
        sample.len() >= 8 && sample.chunks_exact(2).take(4).all(is_ascii)
    };
    [UTF_16LE, UTF_16BE].into_iter().enumerate().find(|(low, _)| is_ascii_at(*low)).map(|(_, encoding)| encoding)
}

/// From a comment such as Python's `# coding: koi8-r` on one of the first two lines.
fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    bytes.split(|&byte| byte == b'\n').take(2).find_map(|line| {
        let rest = line[memchr::memmem::find(line, b"coding")? + "coding".len()..].get(1..)?.trim_ascii_start();
        let label = rest.split(|&byte| !byte.is_ascii_alphanumeric() && byte != b'-' && byte != b'_').next()?;
        Encoding::for_label_no_replacement(label).filter(|encoding| encoding.is_ascii_compatible())
    })
}

pub(super) fn check_size(path: &str, size: usize) -> Result<()> {
    if size <= MAX_FILE_BYTES {
        return Ok(());
    }
    Err(Error::new(ErrorCode::FileTooLarge, format!("{path} is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20)))
}

pub(super) fn unreadable(path: &str, error: &io::Error) -> Error {
    match error.kind() {
        ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::InvalidFilename => {
            Error::new(ErrorCode::FileNotFound, format!("there is no file {path}"))
        }
        _ => Error::new(ErrorCode::FileUnreadable, format!("cannot read {path}: {error}")),
    }
}

/// Reads a whole file, and again if it was written to meanwhile: half of each version is a text that never existed.
pub(super) fn read_whole(path: &str, open: impl Fn() -> Result<File>) -> Result<Vec<u8>> {
    for _ in 0..MAX_REREADS {
        let file = open()?;
        let metadata = || file.metadata().map_err(|error| unreadable(path, &error));
        let before = metadata()?;
        if before.is_dir() {
            return Err(Error::new(ErrorCode::FileNotFound, format!("{path} is a folder, not a file")));
        }
        if !before.is_file() {
            return Err(Error::new(ErrorCode::FileUnreadable, format!("{path} is not a regular file")));
        }
        let size = usize::try_from(before.len()).unwrap_or(usize::MAX);
        check_size(path, size)?;
        let mut bytes = Vec::with_capacity(size + 1);
        (&file).take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(|error| unreadable(path, &error))?;
        if Stamp::of(&before) == Stamp::of(&metadata()?) {
            return Ok(bytes);
        }
    }
    Err(Error::new(ErrorCode::FileUnreadable, format!("{path} kept changing while it was read")))
}

/// Opens without blocking, so that a FIFO is refused and not waited on.
pub(super) fn open(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(&mut options, rustix::fs::OFlags::NONBLOCK.bits().cast_signed());
    options.read(true).open(path)
}

/// Reads a file outside every root. Only a path that a language server named may be passed.
pub fn read_external(path: &Path) -> Result<Text> {
    let name = path.to_string_lossy();
    decode(&name, read_whole(&name, || open(path).map_err(|error| unreadable(&name, &error)))?)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decoded(bytes: &[u8]) -> Option<String> {
        decode("f", bytes.to_vec()).ok().map(|text| text.as_str().to_owned())
    }

    #[test]
    fn text_in_any_common_encoding_is_read() {
        let wide = |text: &str, order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect::<Vec<u8>>();
        for bytes in [
            b"\xef\xbb\xbfcaf = '\xc3\xa9'".to_vec(),
            b"caf = '\xe9'".to_vec(),
            wide("\u{feff}caf = 'é'", u16::to_le_bytes),
            wide("\u{feff}caf = 'é'", u16::to_be_bytes),
            wide("caf = 'é'", u16::to_le_bytes),
        ] {
            assert_eq!(decoded(&bytes).as_deref(), Some("caf = 'é'"));
        }
        assert_eq!(decoded(b"# coding: koi8-r\n\xc4\xc1").as_deref(), Some("# coding: koi8-r\nда"));
    }

    #[test]
    fn one_nul_does_not_make_a_binary() {
        assert_eq!(decoded(b"a = '\0'").as_deref(), Some("a = '\0'"));
        assert_eq!(decoded(&(0..=255).collect::<Vec<u8>>()), None);
    }
}
