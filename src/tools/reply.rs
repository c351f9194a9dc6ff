//! What every reply has: paging, coverage, and a size within the budget.

use std::io;

use serde::Deserialize;
use serde_json::{Value, json};

use super::Request;
use crate::broker::Ledger;
use crate::model::{Error, Result};

/// A rendering is terser than the JSON, but not by more than this.
const RENDERING_RATIO: usize = 40;

#[derive(Clone, Copy, Deserialize)]
pub struct Paging {
    #[serde(default)]
    pub skip: usize,
    #[serde(alias = "max_results")]
    take: Option<usize>,
}

impl Paging {
    pub fn range(self, default_take: usize) -> std::ops::Range<usize> {
        self.skip..self.skip.saturating_add(self.take.unwrap_or(default_take))
    }
}

struct Page {
    field: &'static str,
    skip: usize,
    /// How many items the page would have without a budget.
    due: usize,
    total: usize,
}

pub struct Reply {
    body: Value,
    page: Option<Page>,
    coverage_field: &'static str,
    has_slow_items: bool,
}

impl Reply {
    pub fn new(body: Value) -> Self {
        Self { body, page: None, coverage_field: "coverage", has_slow_items: false }
    }

    /// The field of the body that coverage is merged into.
    pub fn with_coverage_in(self, coverage_field: &'static str) -> Self {
        Self { coverage_field, ..self }
    }

    /// Its page ends early when time is up.
    pub fn with_slow_items(self, has_slow_items: bool) -> Self {
        Self { has_slow_items, ..self }
    }

    /// Adds a page of a list of `total` items. No item is made that could not fit.
    pub fn with_page(
        mut self,
        request: &Request<'_>,
        field: &'static str,
        (wanted, total): (std::ops::Range<usize>, usize),
        item: impl FnMut(usize) -> Result<Value>,
    ) -> Result<Self> {
        let room = request.toolbox.budget.saturating_mul(if request.toolbox.rendering.is_some() {
            RENDERING_RATIO
        } else {
            1
        });
        let (wanted, mut items, mut size) = (wanted.start..wanted.end.min(total), Vec::new(), 0);
        for item in wanted.clone().map(item) {
            let item = item?;
            size += json_size(&item);
            items.push(item);
            if size > room || (self.has_slow_items && request.backends.caller.is_overdue()) {
                break;
            }
        }
        self.body[field] = Value::Array(items);
        Ok(Self { page: Some(Page { field, skip: wanted.start, due: wanted.len(), total }), ..self })
    }

    pub fn finish(mut self, ledger: &Ledger, diagnostics: Option<Value>, fits: &dyn Fn(&Value) -> bool) -> Value {
        let length = self.page.as_ref().and_then(|page| self.body[page.field].as_array()).map_or(0, Vec::len);
        self.close_page(ledger, length);
        if let Some(diagnostics) = diagnostics {
            self.body["responseDiagnostics"] = diagnostics;
        }
        let Some(field) = self.page.as_ref().map(|page| page.field).filter(|_| length > 1 && !fits(&self.body)) else {
            return self.body;
        };
        let items = self.body[field].take();
        let mut cut_to = |length: usize| {
            self.body[field] = items.as_array().into_iter().flatten().take(length).cloned().collect();
            self.close_page(ledger, length);
            fits(&self.body)
        };
        let fitting = (1..length).collect::<Vec<_>>().partition_point(|&length| cut_to(length));
        cut_to(fitting.max(1));
        self.body
    }

    fn close_page(&mut self, ledger: &Ledger, length: usize) {
        let mut coverage = ledger.coverage();
        if let Some(Page { skip, due, total, .. }) = self.page {
            let next = skip + length;
            self.body["paging"] =
                if next < total { json!({"total": total, "nextSkip": next}) } else { json!({"total": total}) };
            // `completeness` is about the whole diff, whatever the page.
            if length < due && self.coverage_field == "coverage" {
                coverage.complete = false;
                coverage
                    .notes
                    .insert(0, format!("The response budget ended this page early: call again with skip {next}."));
            }
        }
        let merged = &mut self.body[self.coverage_field];
        merged["complete"] =
            json!(coverage.complete && (self.coverage_field == "coverage" || merged["complete"] == true));
        merged["backends"] = json!(coverage.backends);
        merged["notes"] = json!(coverage.notes);
    }
}

/// The length of a character in JSON that escapes all but ASCII, which no client's count exceeds.
pub fn escaped_size(character: char) -> usize {
    match character {
        '"' | '\\' | '\n' | '\r' | '\t' | '\u{8}' | '\u{c}' => 2,
        ' '..='~' => 1,
        _ => 6 * character.len_utf16(),
    }
}

pub fn json_size(value: &Value) -> usize {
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

pub fn shortened(text: &str, most_bytes: usize) -> String {
    if text.len() <= most_bytes {
        text.to_owned()
    } else {
        format!("{}…", &text[..text.floor_char_boundary(most_bytes)])
    }
}

pub fn error_object(error: &Error, budget: usize) -> Value {
    let mut object =
        json!({"success": false, "error": shortened(&error.message, (budget / 4).min(4000)), "errorCode": error.code});
    if let Some(parameter) = &error.parameter {
        object["parameter"] = shortened(parameter, 100).into();
    }
    let mut room = budget.saturating_sub(json_size(&object) + r#","suggestions":[]"#.len());
    let fits =
        |suggestion: &&String| room.checked_sub(json_size(&json!(suggestion)) + 1).map(|left| room = left).is_some();
    let suggestions: Vec<&String> = error.suggestions.iter().take_while(fits).collect();
    object["suggestions"] =
        if suggestions.is_empty() { json!([error.code.general_advice()]) } else { json!(suggestions) };
    object
}
