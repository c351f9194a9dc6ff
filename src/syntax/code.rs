//! A text as tokens, and what those say of a declaration: its key, its signature and its doc comment.

use super::leaves::{Leaves, Trees};
use super::{Header, Parsing, Spelling, join_tokens, one_line};
use crate::model::key::{Descriptor, Suffix};
use crate::model::{Draft, Drafts, Kind, Outline, Span, Spelled, Text, Token, TokenKind, Traits, fingerprint, nesting};

pub struct Code<'a> {
    pub text: &'a str,
    spelling: &'a Spelling,
    /// `None` where there is no grammar.
    leaves: Option<Leaves<'a>>,
}

impl<'a> Code<'a> {
    pub fn lexed(text: &'a str, spelling: &'a Spelling) -> Self {
        Self { text, spelling, leaves: None }
    }

    pub(super) fn parsed(text: &'a str, parsing: &'a Parsing, trees: &'a Trees) -> Self {
        Self { text, spelling: parsing.spelling, leaves: Some(Leaves::new(text, parsing, trees)) }
    }

    /// Those that overlap `span`, with the comments.
    pub fn tokens(&self, span: Span) -> Vec<Token> {
        match &self.leaves {
            Some(leaves) => leaves.tokens(span),
            None => self.spelling.lexicon.tokens(self.text, span),
        }
    }

    pub fn all_tokens(&self) -> Vec<Token> {
        self.tokens(Span::new(0, self.text.len()))
    }

    /// The same as text, without the comments.
    pub fn words(&self, span: Span) -> Vec<&'a str> {
        let code = self.tokens(span).into_iter().filter(|token| token.kind != TokenKind::Comment);
        code.map(|token| token.span.within(span).of(self.text)).collect()
    }

    /// Of the code in `span`, without its layout and comments.
    pub fn fingerprint(&self, span: Span) -> u32 {
        fingerprint(self.words(span))
    }

    /// As a signature shows it.
    pub fn one_line(&self, span: Span) -> String {
        one_line(self.text, span, |span| self.tokens(span), self.spelling.preamble)
    }

    pub fn outline(&self, mut drafts: Drafts, text: &Text, origin: &str) -> Outline {
        if origin != Outline::SYNTAX {
            drafts.declarations.iter_mut().for_each(|draft| draft.traits.insert(Traits::OWNER_IN_NAME));
        }
        drafts.finish(text, origin, |draft| self.spell(draft))
    }

    fn spell(&self, draft: &Draft) -> Spelled {
        let is_named = !draft.name.is_empty();
        let without_arguments = |base: &Span| {
            let words = self.words(*base).into_iter().take_while(|word| nesting(word, true) == 0);
            join_tokens(&words.collect::<Vec<_>>())
        };
        Spelled {
            doc: draft
                .doc
                .or_else(|| is_named.then(|| self.doc_before(draft.statement.unwrap_or(draft.span).start()))?),
            signature: self.signature(draft),
            descriptors: if is_named { self.descriptors(draft) } else { Vec::new() },
            bases: draft.bases.iter().map(without_arguments).filter(|base| !base.is_empty()).collect(),
        }
    }

    fn signature(&self, draft: &Draft) -> String {
        if draft.signature.is_empty() {
            return self.one_line(Span::new(draft.span.start(), draft.header.end()));
        }
        let pieces = draft.signature.iter().map(|&piece| self.one_line(piece));
        pieces.filter(|piece| !piece.is_empty()).collect::<Vec<_>>().join(" ")
    }

    fn descriptors(&self, draft: &Draft) -> Vec<Descriptor> {
        let mut descriptors = draft.owners.clone();
        if draft.kind == Kind::Module && !self.text[draft.name_span.start()..].starts_with(['"', '\'']) {
            let path = draft.name.split(['.', ':']).map(str::trim).filter(|name| !name.is_empty());
            descriptors.extend(path.map(|name| Descriptor::new(name, Suffix::Namespace)));
        } else {
            descriptors.extend((self.spelling.descriptors)(&Header { draft, tokens: &|span| self.words(span) }));
        }
        descriptors
    }

    /// The doc comment directly above the declaration that starts at `start`.
    fn doc_before(&self, start: usize) -> Option<Span> {
        let (mut doc, mut at) = (None::<Span>, start);
        while let Some(comment) = self.comment_before(at) {
            at = comment.start();
            if (self.spelling.is_doc)(comment.of(self.text)) {
                doc = Some(doc.map_or(comment, |below| below.cover(comment)));
            } else if doc.is_some() {
                break;
            }
        }
        doc
    }

    /// The comment that ends just before `offset`, unless a blank line is between them or it is about other code.
    pub fn comment_before(&self, offset: usize) -> Option<Span> {
        let before = self.text[..offset].trim_end();
        let gap = &self.text[before.len()..offset];
        let line_ends = gap.matches('\n').count().max(gap.matches('\r').count());
        let comment = match &self.leaves {
            _ if line_ends > 1 || before.is_empty() => return None,
            Some(leaves) => leaves.comment_ending_at(before.len())?,
            None => self.spelling.lexicon.last_comment(before, line_ends == 1)?,
        };
        let lead = before[..comment.start()].trim_end_matches([' ', '\t']);
        let follows_code = !lead.is_empty() && !lead.ends_with(['\r', '\n']);
        let is_in_block_above =
            self.spelling.has_indented_blocks && comment.start() - lead.len() > gap.rsplit(['\r', '\n']).next()?.len();
        (line_ends == 0 || !(follows_code || is_in_block_above)).then_some(comment)
    }
}
