//! Declarations and uses as the tools that list them show them. Each line shows enough to call get_source on it.

use serde::Serialize;

use super::excerpt::line_around;
use super::pen::{BOLD, DIM, GOOD, PATH, Pen, WARNING, qualified};
use crate::broker::{Reference, TextPlace};
use crate::model::Kind;
use crate::workspace::RelativePath;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Listed {
    pub name: String,
    pub kind: Kind,
    pub path: RelativePath,
    pub line: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub signature: Option<String>,
    pub repo: String,
    pub symbol_key: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub container: Option<String>,
}

impl Listed {
    pub fn render(&self, pen: &mut Pen) {
        pen.path(PATH, &self.repo, &self.path).plain(":").write(GOOD, self.line).plain(" ");
        let signature = self.signature.as_deref().filter(|signature| !signature.is_empty() && *signature != self.name);
        pen.write(BOLD, qualified(self.container.as_deref(), &self.name))
            .plain(": ")
            .plain(signature.unwrap_or(self.kind.name()));
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Place {
    pub path: RelativePath,
    pub line: usize,
    column: usize,
    pub text: String,
    symbol_key: Option<String>,
    enclosing: Option<String>,
    repo: String,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    external: bool,
    /// `None` for a match of text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exact: Option<bool>,
}

impl From<&TextPlace> for Place {
    fn from(place: &TextPlace) -> Self {
        let (at, (symbol_key, enclosing)) = (place.text.source_span(place.span), place.enclosing().unzip());
        Self {
            path: place.path.clone(),
            line: at.start_line,
            column: at.start_column,
            text: line_around(&place.text, place.span),
            symbol_key,
            enclosing,
            repo: place.repo.root.path.to_string_lossy().into_owned(),
            external: place.document.as_ref().is_some_and(|document| document.is_external),
            exact: None,
        }
    }
}

impl From<&Reference> for Place {
    fn from(reference: &Reference) -> Self {
        Self { exact: Some(reference.exact), ..Self::from(&reference.place) }
    }
}

pub fn render_doubt(pen: &mut Pen, is_exact: bool) {
    pen.write(WARNING, if is_exact { "" } else { " (not exact: by name)" }).end_line();
}

pub fn render_external_key(pen: &mut Pen, depth: usize, key: &str) {
    pen.indent(depth).write(DIM, "external, symbolKey: ").plain(key).end_line();
}

/// Grouped by file.
pub fn render_places<'a>(pen: &mut Pen, places: impl IntoIterator<Item = &'a Place>) {
    let places: Vec<&Place> = places.into_iter().collect();
    pen.say_if_none(&places, "matches");
    for group in places.chunk_by(|a, b| (&a.path, &a.repo, a.exact) == (&b.path, &b.repo, b.exact)) {
        render_doubt(pen.path(PATH, &group[0].repo, &group[0].path), group[0].exact != Some(false));
        for on_line in group.chunk_by(|a, b| (a.line, &a.text, &a.symbol_key) == (b.line, &b.text, &b.symbol_key)) {
            let place = on_line[0];
            pen.indent(1).write(GOOD, place.line);
            if let Some(enclosing) = &place.enclosing {
                pen.plain(" ").write(BOLD, enclosing);
            }
            pen.plain(": ").plain(place.text.trim()).end_line();
            if let Some(key) = place.symbol_key.as_ref().filter(|_| place.external) {
                render_external_key(pen, 2, key);
            }
        }
    }
}
