//! How much of the budget something takes.

use std::io;

use serde::Serialize;

/// The length of a character in JSON that escapes all but ASCII, which no client's count exceeds.
pub fn escaped_size(character: char) -> usize {
    match character {
        '"' | '\\' | '\n' | '\r' | '\t' | '\u{8}' | '\u{c}' => 2,
        ' '..='~' => 1,
        _ => 6 * character.len_utf16(),
    }
}

pub fn json_size(value: &impl Serialize) -> usize {
    struct Counter(usize);
    impl io::Write for Counter {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            let size = |byte: &u8| match byte {
                0..=0x7E => 1,
                0x80..0xC0 => 0,
                0xF0.. => 12,
                _ => 6,
            };
            self.0 += bytes.iter().map(size).sum::<usize>();
            Ok(bytes.len())
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    let mut counter = Counter(0);
    serde_json::to_writer(&mut counter, value).expect("counting does not fail");
    counter.0
}
