//! Declarations from a language's `outline.scm`. docs/extending.md lists the captures.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};
use tree_sitter::Query;

use super::Code;
use super::query::{Captures, for_each_match};
use super::recovery::Parsed;
use crate::model::{Draft, Drafts, Kind, Span, TokenKind, Traits};

pub(super) fn declarations(parsed: &Parsed, code: &Code<'_>, query: &Query) -> Drafts {
    let (mut found, mut bases, mut notes, mut drafts) = (Vec::new(), Vec::new(), Vec::new(), Drafts::default());
    for (_, tree) in &parsed.trees.all {
        for_each_match(query, tree.root_node(), code.text, &parsed.budget, |captures| {
            found.extend(draft(&captures, code).map(|draft| (captures.pattern, draft)));
            bases.extend(captures.span("base"));
            notes.extend(captures.span("mark").map(|name| (name, Note::of(&captures))));
            drafts.invocations.extend(captures.span("invocation"));
            if let Some(package) = captures.cover("package") {
                let outer = if drafts.package.is_empty() { "" } else { "." };
                drafts.package = [&drafts.package, outer, &code.words(package).concat()].concat();
            }
        });
    }
    // Of the patterns that match one name, or one anonymous function's body, the first has it.
    found.sort_by_key(|(pattern, _)| *pattern);
    let (mut names, mut bodies) = (FxHashSet::default(), FxHashSet::default());
    found.retain(|(_, draft)| {
        let is_new_body = bodies.insert(draft.body);
        if draft.name.is_empty() { is_new_body } else { names.insert(draft.name_span) }
    });
    let mut declarations: Vec<Draft> = found.into_iter().map(|(_, draft)| draft).collect();
    let by_name: FxHashMap<Span, usize> = declarations.iter().map(|draft| draft.name_span).zip(0..).collect();
    for (name, note) in notes {
        by_name.get(&name).inspect(|&&index| note.add_to(&mut declarations[index], code));
    }
    declarations.sort_by_key(|draft| (draft.span.start(), Reverse(draft.span.end())));
    for base in bases {
        let earlier = declarations.partition_point(|draft| draft.span.start() <= base.start());
        if let Some(owner) =
            declarations[..earlier].iter_mut().rfind(|draft| draft.kind.is_container() && draft.span.contains(base))
        {
            owner.bases.push(base);
        }
    }
    separate_declarators(&mut declarations, code);
    let mut code_end = 0;
    declarations.retain(|draft| {
        let is_local_variable = draft.kind == Kind::Variable && draft.span.start() < code_end;
        code_end = if draft.kind.is_callable() { code_end.max(draft.span.end()) } else { code_end };
        !is_local_variable
    });
    Drafts { declarations, ..drafts }
}

/// What a pattern says of a declaration that another one finds.
struct Note {
    traits: Traits,
    doc: Option<Span>,
    prefix: Option<Span>,
    shared: Option<Span>,
}

impl Note {
    fn of(captures: &Captures<'_, '_>) -> Self {
        let [doc, prefix, shared] = ["doc", "prefix", "shared"].map(|name| captures.cover(name));
        Self { traits: traits(captures), doc, prefix, shared }
    }

    fn add_to(&self, draft: &mut Draft, code: &Code<'_>) {
        draft.traits |= self.traits;
        draft.doc = self.doc.or(draft.doc);
        draft.shared_header ^= self.shared.map_or(0, |shared| code.fingerprint(shared));
        if let Some(prefix) = self.prefix {
            (draft.span, draft.header) = (draft.span.cover(prefix), draft.header.cover(prefix));
        }
    }
}

fn traits(captures: &Captures<'_, '_>) -> Traits {
    let named =
        |name: &str| Traits::from_name(&name.to_uppercase()).expect("a query sets only the traits that there are");
    captures.settings().map(named).collect()
}

fn draft(captures: &Captures<'_, '_>, code: &Code<'_>) -> Option<Draft> {
    let (kind, span) = captures.iter().find_map(|(name, _)| Some((Kind::named(name)?, captures.code(name))))?;
    let name_span = captures.cover("name").unwrap_or(Span::at(span.start()));
    let draft = Draft::new(code.words(name_span).concat().trim_matches('`'), kind, name_span, span);
    let draft = match captures.cover("header.end") {
        Some(last) => draft.with_body_from(Some(first_code_in(Span::new(last.end(), span.end()), code))),
        None => draft.with_body(captures.cover("body")),
    };
    Some(draft.with(traits(captures), true))
}

fn first_code_in(span: Span, code: &Code<'_>) -> usize {
    let mut at = span.start();
    loop {
        let rest = Span::new(at, span.end()).of(code.text).trim_start();
        at = span.end() - rest.len();
        match code.tokens(Span::new(at, at + rest.ceil_char_boundary(1))).first() {
            Some(comment) if comment.kind == TokenKind::Comment => at = comment.span.end().min(span.end()),
            _ => return at,
        }
    }
}

/// Where one node declares several names, each has its name for a span, with a value that follows that directly.
fn separate_declarators(declarations: &mut [Draft], code: &Code<'_>) {
    for group in declarations.chunk_by_mut(|a, b| a.span == b.span).filter(|group| group.len() > 1) {
        group.sort_by_key(|draft| draft.name_span);
        let statement = group[0].span;
        let keywords = Span::new(statement.start(), group[0].name_span.start());
        let (shared_header, shared_value) = (code.fingerprint(keywords), code.fingerprint(statement));
        let is_in_pairs =
            group.windows(2).all(|two| two[0].body.is_none_or(|value| value.end() <= two[1].name_span.start()))
                && !group.iter().any(|one| one.kind.is_callable());
        for draft in group {
            let (header, signature) = (draft.name_span, vec![keywords, draft.name_span]);
            let value = draft.body.filter(|value| is_in_pairs && value.start() > header.end());
            let span = value.map_or(header, |value| header.cover(value));
            let own = Draft { span, header, body: None, signature, shared_header, shared_value, ..draft.clone() };
            *draft = own.sharing(statement);
        }
    }
}
