//! `#define`s, which clangd leaves out.

use crate::model::{Draft, Drafts, Kind, Span, Text, Traits};
use crate::syntax::TokenList;

pub fn add(tokens: &TokenList<'_>, text: &Text, drafts: &mut Drafts) {
    let defines = find(tokens, text);
    let is_defined = |draft: &Draft| defines.binary_search_by_key(&draft.name_span, |define| define.name_span).is_ok();
    drafts.declarations.retain(|draft| !is_defined(draft));
    drafts.declarations.extend(defines);
}

fn find(tokens: &TokenList<'_>, text: &Text) -> Vec<Draft> {
    let starts = tokens
        .within(Span::new(0, text.len()))
        .filter(|&index| tokens.text(index) == "#" && tokens.text(index + 1) == "define");
    let draft = |start: usize| {
        let name_span = tokens.span(start + 2..start + 3);
        let first_line = text.line_of(tokens.span(start..start + 1).start());
        let last_line = (first_line..).find(|&line| !text.slice(text.line_span(line)).ends_with('\\'))?;
        let end = tokens.within(Span::new(name_span.start(), text.line_span(last_line).end())).end;
        let has_parameters = text.as_str()[name_span.end()..].starts_with('(');
        let body = if has_parameters { tokens.partner(start + 3).max(start + 3) + 1 } else { start + 3 };
        let draft = Draft::new(text.slice(name_span), Kind::Macro, name_span, tokens.span(start..end))
            .with(Traits::EXPANDED, true);
        (end > start + 2).then(|| draft.with_body((body < end).then(|| tokens.span(body..end))))
    };
    starts.filter_map(draft).collect()
}
