//! An edited text as the bytes of its file.

use super::FileEdit;
use super::patch::changed_runs;
use crate::model::{Form, Text};

impl FileEdit {
    /// `saved` is what the earlier text was read from. What the encoding cannot hold does not read back the same.
    pub fn to_bytes(&self, saved: &[u8]) -> Option<Vec<u8>> {
        if self.before.to_bytes() == saved {
            return Some(self.after.to_bytes());
        }
        // It has malformed bytes, or characters that can be written in two ways. Its other lines stay as they are.
        let saved: Vec<&[u8]> = saved.split_inclusive(|&byte| byte == b'\n').collect();
        let [before, after] =
            [&self.before, &self.after].map(|text| Vec::from_iter(text.as_str().split_inclusive('\n')));
        if !self.before.charset().is_ascii_compatible() || saved.len() != before.len() {
            return None;
        }
        let (mut bytes, mut kept_from) = (Vec::new(), 0);
        for (old, new) in changed_runs(&before, &after) {
            let (lines, form) = (after[new].concat(), self.before.form());
            if lines.contains(char::REPLACEMENT_CHARACTER) {
                return None;
            }
            bytes.extend(saved[kept_from..old.start].concat());
            bytes.extend(Text::with_form(lines, Form { has_mark: form.has_mark && old.start == 0, ..form }).to_bytes());
            kept_from = old.end;
        }
        bytes.extend(saved[kept_from..].concat());
        Some(bytes)
    }
}
