//! How to read a declaration that a server has pointed at.
//!
//! Servers disagree on names, kinds and ranges. So a symbol only says where to look, and the rest is read from the
//! tokens there, to the same result as a grammar's.

use std::ops::Range;

use crate::model::{Draft, Drafts, Kind, Span, Text, Traits};
use crate::syntax::{FlatRules, TokenList};

#[derive(Clone, Copy)]
pub struct ServedRules {
    /// The owners that a server's name for a symbol spells out, and the name itself: empty for something anonymous.
    pub split_name: fn(&str, Kind) -> (Vec<&str>, &str),
    /// What LSP's `Object` and `Property` are.
    pub object_kind: Kind,
    pub property_kind: Kind,
    /// For a symbol that is `Kind::Impl`, with the name that the server selects.
    pub block: fn(&Sketch<'_>, selection: Option<Span>) -> Option<Draft>,
    /// Such as imports, and parameters that are also fields.
    pub is_no_declaration: fn(&Sketch<'_>, reported: Kind) -> bool,
    pub lists_anonymous_types: bool,
    /// Its kind, and whether its key is a variable's all the same.
    pub kind: fn(&Sketch<'_>, reported: Kind) -> (Kind, bool),
    /// Takes in the keywords and the semicolon that servers leave out.
    pub widen: fn(&mut Sketch<'_>, Kind),
    /// The index of its body's first token.
    pub body: fn(&Sketch<'_>, Kind, is_binding: bool) -> Option<usize>,
    /// Whether a function without one may have a body that was not found.
    pub may_miss_bodies: bool,
    /// Whether `:` starts something between a function's header and its body.
    pub has_initializer_lists: bool,
    /// The brackets that a type's bases stand in; `None` where a header names none.
    pub base_brackets: Option<&'static [&'static str]>,
    /// With no grammar to say otherwise, whatever might be so is taken to be.
    pub traits: fn(&Sketch<'_>, Kind, body: usize) -> Traits,
    /// The kind of a symbol directly inside `owner`, if it is a member at all.
    pub member_kind: fn(Kind, owner: Kind) -> Option<Kind>,
    pub uses: FlatRules,
    /// Adds what the server does not report.
    pub complete: fn(&TokenList<'_>, &Text, &mut Drafts),
}

impl ServedRules {
    /// For a language whose bodies are in braces.
    pub const BRACED: Self = Self {
        split_name: |reported, _| (Vec::new(), without_parameters(reported)),
        object_kind: Kind::Variable,
        property_kind: Kind::Field,
        block: |_, _| None,
        is_no_declaration: |_, _| false,
        lists_anonymous_types: false,
        kind: |_, reported| (reported, false),
        widen: |_, _| {},
        body: |sketch, kind, _| sketch.body_in_braces(kind),
        may_miss_bodies: false,
        has_initializer_lists: false,
        base_brackets: Some(&[]),
        traits: |_, kind, _| value_traits(kind),
        member_kind: |kind, owner| (!matches!(owner, Kind::Type | Kind::Variant)).then_some(kind),
        uses: FlatRules { calls_without_parentheses: false, types_come_first: false },
        complete: |_, _, _| {},
    };

    /// The same, where a declaration starts with its type.
    pub const TYPES_FIRST: Self =
        Self { uses: FlatRules { types_come_first: true, ..Self::BRACED.uses }, ..Self::BRACED };

    pub const PLAIN: Self = Self {
        property_kind: Kind::Property,
        body: |sketch, kind, _| match sketch.tokens.before(sketch.whole.end) {
            "end" if kind.is_callable() || kind.is_container() => sketch.body_before_end(),
            _ => sketch.body_in_braces(kind),
        },
        may_miss_bodies: true,
        uses: FlatRules { calls_without_parentheses: true, types_come_first: false },
        ..Self::BRACED
    };
}

fn without_parameters(reported: &str) -> &str {
    let bare = reported.split(['(', '<']).next().filter(|bare| !bare.is_empty()).unwrap_or(reported);
    bare.split_whitespace().last().unwrap_or(bare)
}

/// Any value may be a constant that a type depends on.
pub fn value_traits(kind: Kind) -> Traits {
    match kind {
        Kind::Macro => Traits::CONSTANT | Traits::EXPANDED,
        _ if kind.is_callable() || kind.is_container() => Traits::empty(),
        _ => Traits::CONSTANT,
    }
}

/// A declaration's tokens, and those of its name.
pub struct Sketch<'a> {
    pub tokens: &'a TokenList<'a>,
    pub whole: Range<usize>,
    pub name: Range<usize>,
}

impl Sketch<'_> {
    pub fn lead(&self) -> Range<usize> {
        self.whole.start..self.name.start
    }

    pub fn rest(&self) -> Range<usize> {
        self.name.end..self.whole.end
    }

    pub fn leads_with(&self, word: &str) -> bool {
        self.tokens.has(self.lead(), word)
    }

    pub fn before_name(&self) -> &str {
        self.tokens.before(self.name.start)
    }

    pub fn after_name(&self) -> &str {
        self.tokens.text(self.name.end)
    }

    pub fn value(&self) -> Option<usize> {
        self.tokens.find_outermost(self.rest(), "=").map(|equals| equals + 1).filter(|value| *value < self.whole.end)
    }

    /// The first token of its value, or nothing.
    pub fn value_start(&self) -> &str {
        self.value().map_or("", |value| self.tokens.text(value))
    }

    /// Where the braces that it ends with open.
    pub fn last_block(&self) -> Option<usize> {
        let tokens = self.tokens;
        let last = self.whole.end - 1 - usize::from(tokens.before(self.whole.end) == ";" && self.whole.len() > 1);
        Some(tokens.partner(last)).filter(|&open| tokens.text(last) == "}" && open >= self.name.end && open < last)
    }

    pub fn body_in_braces(&self, kind: Kind) -> Option<usize> {
        match kind {
            Kind::Type => None,
            Kind::Variable | Kind::Field | Kind::Variant => self.value(),
            _ => self.last_block(),
        }
    }

    /// For a function: what follows the first `=>` from `start` on, or else its braces.
    pub fn body_after_arrow(&self, start: Option<usize>) -> Option<usize> {
        let arrow = start.and_then(|start| self.tokens.find_outermost(start..self.whole.end, "=>"));
        // Braces after one of these are a result's type.
        let block = self.last_block().filter(|&open| !matches!(self.tokens.before(open), ":" | "|" | "&" | "=>"));
        arrow.map(|arrow| arrow + 1).or(block)
    }

    /// Where `end` closes a block that no bracket opens, it starts on the header's next line, or after its parameters.
    fn body_before_end(&self) -> Option<usize> {
        let tokens = self.tokens;
        let starts_statement =
            |&index: &usize| tokens.before(index) == ";" || (tokens.starts_line(index) && tokens.before(index) != ",");
        let after_parameters = || Some(tokens.partner(tokens.find_outermost(self.rest(), "(")?) + 1);
        let start = tokens.outermost(self.rest()).filter(|&index| index > 0).find(starts_statement);
        start.or_else(after_parameters).filter(|&start| start < self.whole.end)
    }

    /// Whether its last token is a brace that closes its own block, not a value.
    pub fn ends_with_block(&self) -> bool {
        self.tokens.before(self.whole.end) == "}" && !self.leads_with("const") && !self.leads_with("let")
    }

    pub fn take_in_semicolon(&mut self) {
        self.whole.end += usize::from(self.tokens.text(self.whole.end) == ";");
    }
}
