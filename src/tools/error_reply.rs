//! What stands in place of a reply.

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use serde_json::Value;

use super::Answer;
use super::pen::{BAD, Pen, Reader};
use super::places::render_excerpts;
use super::reply::to_json;
use super::size::json_size;
use crate::model::{Error, ErrorCode, Excerpt, shortened};

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ErrorReply {
    success: bool,
    error: String,
    pub error_code: ErrorCode,
    #[serde(skip_serializing_if = "Option::is_none")]
    parameter: Option<String>,
    suggestions: Vec<String>,
    #[serde(flatten)]
    places: Box<Places>,
}

/// What stands in an edit's way, under a name that says what it is.
#[derive(Debug)]
struct Places {
    field: &'static str,
    shown: Vec<Excerpt>,
    total: usize,
}

impl Serialize for Places {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_map(None)?;
        if self.total > 0 || self.field != "places" {
            fields.serialize_entry(self.field, &self.shown)?;
            fields.serialize_entry(&format!("{}Total", self.field), &self.total)?;
        }
        fields.end()
    }
}

impl From<Error> for ErrorReply {
    fn from(Error { code, message, parameter, suggestions, places }: Error) -> Self {
        let field = match code {
            ErrorCode::RenameIncomplete => "unsettled",
            ErrorCode::SymbolInUse => "uses",
            _ => "places",
        };
        let places = Places { field, total: places.len(), shown: places };
        Self { success: false, error: message, error_code: code, parameter, suggestions, places: Box::new(places) }
    }
}

impl ErrorReply {
    /// With as many suggestions and places as fit, and always one suggestion.
    pub fn within(budget: usize, mut error: Error) -> Self {
        let suggestions = std::mem::take(&mut error.suggestions);
        error.message = shortened(&error.message, (budget / 4).min(4000));
        error.parameter = error.parameter.map(|parameter| shortened(&parameter, 100));
        let mut reply = Self::from(error);
        let places = std::mem::take(&mut reply.places.shown);
        let mut room = budget.saturating_sub(json_size(&reply));
        let fits = |suggestion: &String| room.checked_sub(json_size(suggestion) + 1).map(|left| room = left).is_some();
        reply.suggestions = suggestions.into_iter().take_while(fits).collect();
        if reply.suggestions.is_empty() {
            reply.suggestions.push(reply.error_code.general_advice().to_owned());
        }
        let mut room = budget.saturating_sub(json_size(&reply));
        let fits = |place: &Excerpt| room.checked_sub(json_size(place) + 1).map(|left| room = left).is_some();
        reply.places.shown = places.into_iter().take_while(fits).collect();
        reply
    }
}

impl Answer for ErrorReply {
    fn to_json(&self) -> Value {
        to_json(self)
    }

    fn render(&self, pen: &mut Pen) {
        let parameter = self.parameter.as_ref().map(|parameter| format!(", {parameter}")).unwrap_or_default();
        let cause =
            if pen.reader == Reader::Model { format!(" ({}{parameter})", self.error_code) } else { String::new() };
        pen.write(BAD, format_args!("error{cause}: ")).block(&self.error);
        render_excerpts(pen, &self.places.shown, self.places.total);
        for suggestion in &self.suggestions {
            pen.indent(1).plain(suggestion).end_line();
        }
    }
}
