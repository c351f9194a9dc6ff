//! What stands in place of a reply.

use serde::Serialize;
use serde_json::Value;

use super::Answer;
use super::pen::{BAD, Pen, Reader};
use super::reply::to_json;
use super::size::{json_size, shortened};
use crate::model::{Error, ErrorCode};

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ErrorReply {
    success: bool,
    error: String,
    pub error_code: ErrorCode,
    #[serde(skip_serializing_if = "Option::is_none")]
    parameter: Option<String>,
    suggestions: Vec<String>,
}

impl From<Error> for ErrorReply {
    fn from(Error { code, message, parameter, suggestions }: Error) -> Self {
        Self { success: false, error: message, error_code: code, parameter, suggestions }
    }
}

impl ErrorReply {
    /// With as many suggestions as fit, and always one.
    pub fn within(budget: usize, mut error: Error) -> Self {
        let suggestions = std::mem::take(&mut error.suggestions);
        error.message = shortened(&error.message, (budget / 4).min(4000));
        error.parameter = error.parameter.map(|parameter| shortened(&parameter, 100));
        let mut reply = Self::from(error);
        let mut room = budget.saturating_sub(json_size(&reply));
        let fits = |suggestion: &String| room.checked_sub(json_size(suggestion) + 1).map(|left| room = left).is_some();
        reply.suggestions = suggestions.into_iter().take_while(fits).collect();
        if reply.suggestions.is_empty() {
            reply.suggestions.push(reply.error_code.general_advice().to_owned());
        }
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
        for suggestion in &self.suggestions {
            pen.indent(1).plain(suggestion).end_line();
        }
    }
}
