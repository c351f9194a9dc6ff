//! A declaration's header, taken apart into what callers depend on.

use super::parameters::{Parameter, pieces};
use crate::model::{
    Declaration, Kind, Span, Takes, Text, TokenKind, Traits, closer, is_among, is_word_character, nesting,
};
use crate::syntax::{Spelling, compiled, decorator_length};

pub type Tokens<'a> = Vec<&'a str>;
type ReadParameters = for<'a> fn(&[&'a str], &mut Signature<'a>) -> Vec<Parameter<'a>>;

/// What type parameters are called once their names no longer matter.
const PLACEHOLDERS: [&str; 8] = ["$0", "$1", "$2", "$3", "$4", "$5", "$6", "$7"];

#[derive(Clone, Copy)]
pub struct HeaderRules {
    /// The length of the annotation that the tokens start with, or 0.
    pub annotation_length: fn(&[&str]) -> usize,
    /// From the narrowest. Each has its spellings with `|` between them, and the empty one is the default.
    pub visibilities: &'static [&'static str],
    /// The words that are no part of a type, with spaces between them.
    pub modifiers: &'static str,
    /// The words that only say what kind of declaration follows.
    pub introducers: &'static str,
    /// The bracket around type parameters.
    pub generics: &'static str,
    /// The words that start a further clause after the result or the name.
    pub clauses: &'static [&'static str],
    /// Whether brackets after a type's name hold a constructor's parameters.
    pub has_primary_constructors: bool,
    /// Reads what stands between the brackets. It may move the receiver into the signature.
    pub parameters: Option<ReadParameters>,
    /// Those of the constructor that a type has without declaring one, if they are all known.
    pub implied_parameters: for<'a> fn(&Signature<'a>) -> Option<Vec<Parameter<'a>>>,
    /// Sets right what the language writes in a way of its own.
    pub amend: fn(&mut Signature<'_>),
}

impl HeaderRules {
    pub const PLAIN: Self = Self {
        annotation_length: decorator_length,
        visibilities: &[""],
        modifiers: "",
        introducers: "",
        generics: "<",
        clauses: &[],
        has_primary_constructors: false,
        parameters: None,
        implied_parameters: |_| None,
        amend: |_| {},
    };
}

#[derive(Clone)]
pub struct Signature<'a> {
    pub declaration: Declaration<'a>,
    pub text: &'a Text,
    pub annotations: Vec<Tokens<'a>>,
    /// An index into the language's visibilities.
    pub visibility: usize,
    pub modifiers: Tokens<'a>,
    /// What else stands before the name.
    pub lead: Tokens<'a>,
    pub generics: Vec<Tokens<'a>>,
    pub receiver: Tokens<'a>,
    /// `None` where it has no list, or that could not be read.
    pub parameters: Option<Vec<Parameter<'a>>>,
    /// What follows, up to the first clause: a result, a type or bases.
    pub tail: Tokens<'a>,
    /// Each starts with its word.
    pub clauses: Vec<Tokens<'a>>,
    pub depends_on_build: bool,
}

/// Whether lines such as `#if` stand in it, so that each build has a header of its own.
fn has_directives(header: &str) -> bool {
    header.contains('#') && compiled(r"[\r\n][ \t]*#[ \t]*(?:if|ifdef|ifndef|else|elif|endif)\b").is_match(header)
}

/// Without comments, and with `...` as one.
fn code_in<'a>(text: &'a Text, span: Span, spelling: &Spelling) -> Tokens<'a> {
    let mut spans: Vec<Span> = Vec::new();
    for token in spelling.lexicon.tokens(text.as_str(), span).iter().filter(|token| token.kind != TokenKind::Comment) {
        let goes_on = |last: &&mut Span| {
            last.end() == token.span.start() && matches!(text.slice(last.cover(token.span)), ".." | "...")
        };
        match spans.last_mut().filter(goes_on) {
            Some(last) => *last = last.cover(token.span),
            None => spans.push(token.span),
        }
    }
    spans.into_iter().map(|span| text.slice(span)).collect()
}

/// Takes the bracket that `tokens` start with off them, and gives what is in it.
fn take_bracket<'t, 'a>(tokens: &mut &'t [&'a str], opener: &str) -> Option<&'t [&'a str]> {
    let end = closer(tokens.iter().copied(), opener == "<").filter(|_| tokens[0] == opener)?;
    let inside = &tokens[1..end];
    *tokens = &tokens[end + 1..];
    Some(inside)
}

impl<'a> Signature<'a> {
    pub fn read(declaration: Declaration<'a>, text: &'a Text, spelling: &Spelling, rules: &HeaderRules) -> Self {
        let (name, header) = (declaration.name_span, declaration.header);
        let before_name = match declaration.traits.contains(Traits::DECLARATOR) {
            true => {
                let first = declaration.outline().iter().find(|other| other.statement == declaration.statement);
                Span::new(declaration.statement.start(), first.map_or(name, |first| first.name_span).start())
            }
            false => Span::new(declaration.span.start().min(header.start()), name.start()),
        };
        let (annotations, modifiers, lead, generics, receiver, tail, clauses) = Default::default();
        let mut signature = Self {
            declaration,
            text,
            annotations,
            visibility: 0,
            modifiers,
            lead,
            generics,
            receiver,
            parameters: None,
            tail,
            clauses,
            depends_on_build: spelling.lexicon.line_comment != "#"
                && has_directives(text.slice(Span::new(name.end(), header.end()))),
        };
        signature.read_lead(&code_in(text, before_name, spelling), rules);
        signature.read_rest(&code_in(text, Span::new(name.end(), header.end()), spelling), rules);
        (rules.amend)(&mut signature);
        signature.forget_names_of_generics();
        signature
    }

    fn read_lead(&mut self, mut tokens: &[&'a str], rules: &HeaderRules) {
        let spellings = || {
            let ranked = rules.visibilities.iter().enumerate();
            ranked.flat_map(|(rank, all)| all.split('|').map(move |one| (rank, Vec::from_iter(one.split_whitespace()))))
        };
        self.visibility = spellings().find(|(_, words)| words.is_empty()).map_or(0, |(rank, _)| rank);
        while let Some(&first) = tokens.first() {
            let stated =
                spellings().filter(|(_, words)| tokens.starts_with(words)).max_by_key(|(_, words)| words.len());
            let mut length = 1;
            if let annotation @ 1.. = (rules.annotation_length)(tokens) {
                length = annotation;
                self.annotations.push(tokens[..length].to_vec());
            } else if let Some((rank, words)) = stated.filter(|(_, words)| !words.is_empty()) {
                (self.visibility, length) = (rank, words.len());
            } else if is_among(rules.modifiers, first) {
                self.modifiers.push(first);
            } else if let Some(list) = self.lead.is_empty().then(|| take_bracket(&mut tokens, "<")).flatten() {
                (self.generics, length) = (pieces(list, ",").into_iter().map(<[_]>::to_vec).collect(), 0);
            } else if !is_among(rules.introducers, first) {
                self.lead.push(first);
            }
            tokens = &tokens[length..];
        }
    }

    fn read_rest(&mut self, mut tokens: &[&'a str], rules: &HeaderRules) {
        let kind = self.declaration.kind;
        // As between the name and the parameters of `f = async function (a)`.
        while let [first, rest @ ..] = tokens {
            match *first {
                word if is_among(rules.modifiers, word) => self.modifiers.push(word),
                word if kind.is_callable() && (word == "=" || is_among(rules.introducers, word)) => {}
                _ => break,
            }
            tokens = rest;
        }
        let may_be_generic = kind.is_callable() || kind.is_type();
        if let Some(list) = may_be_generic.then(|| take_bracket(&mut tokens, rules.generics)).flatten() {
            self.generics.extend(pieces(list, ",").into_iter().map(<[_]>::to_vec));
        }
        if let Some(read) = rules.parameters
            && (kind.is_callable() || (kind.is_type() && rules.has_primary_constructors))
            && !self.depends_on_build
            && let Some(list) = take_bracket(&mut tokens, "(")
        {
            self.parameters = Some(read(list, self));
        }
        while let [rest @ .., ";" | "," | "=>" | "=" | ":" | "{"] = tokens {
            tokens = rest;
        }
        let mut depth = 0;
        for &token in tokens {
            let is_outside = depth == 0;
            depth += nesting(token, true);
            match self.clauses.last_mut() {
                _ if is_outside && rules.clauses.contains(&token) => self.clauses.push(vec![token]),
                Some(clause) => clause.push(token),
                None if self.tail.is_empty() && matches!(token, ":" | "->" | "=") => {}
                None => self.tail.push(token),
            }
        }
    }

    fn forget_names_of_generics(&mut self) {
        let is_name = |token: &&&str| {
            token.starts_with(is_word_character) && !is_among("const in out typename class reified", token)
        };
        let names: Vec<&str> = self.generics.iter().map(|one| *one.iter().find(is_name).unwrap_or(&"")).collect();
        let types = self.parameters.iter_mut().flatten().map(|parameter| &mut parameter.stated);
        let all = types.chain(&mut self.generics).chain(&mut self.clauses).chain([&mut self.lead, &mut self.tail]);
        for token in all.flatten() {
            *token = names.iter().zip(PLACEHOLDERS).find(|(name, _)| *name == token).map_or(token, |(_, place)| place);
        }
    }

    /// Whether the tokens name one of the declaration's own type parameters.
    pub fn is_generic(tokens: &[&str]) -> bool {
        tokens.iter().any(|token| PLACEHOLDERS.contains(token))
    }

    /// The tokens in one, with each path cut to its last step.
    pub fn unqualified(tokens: &[&str]) -> String {
        let is_step = |at: usize| [at, at + 1].iter().any(|&at| matches!(tokens.get(at), Some(&("::" | "."))));
        (0..tokens.len()).filter(|&at| !is_step(at)).map(|at| tokens[at]).collect()
    }

    /// For one that takes its parameters' defaults from another declaration.
    pub fn allow_for_inherited_defaults(&mut self) {
        let required = self.parameters.iter_mut().flatten().filter(|one| one.takes == Takes::One);
        required.for_each(|one| one.takes = Takes::OneOrNone);
    }

    /// Its result's, or its own, on whichever side of the name that stands.
    pub fn stated_type(&self) -> Tokens<'a> {
        [&self.lead[..], &self.tail].concat()
    }

    pub fn has(&self, modifier: &str) -> bool {
        self.modifiers.contains(&modifier)
    }

    pub fn is_annotated(&self, word: &str) -> bool {
        self.annotations.iter().any(|annotation| annotation.contains(&word))
    }

    /// No parameters, for a class that inherits no constructor and has none, where nothing else could give it one.
    pub fn default_constructor(&self) -> Option<Vec<Parameter<'a>>> {
        let own = self.declaration;
        let is_plain = own.kind == Kind::Class && self.annotations.is_empty() && !self.has("partial");
        (is_plain && own.children().all(|member| member.name() != own.name())).then(Vec::new)
    }

    pub fn body(&self) -> Option<&'a str> {
        self.declaration.body.map(|body| self.text.slice(body))
    }

    /// Moves the language's modifiers that follow the parameters from the tail to the others.
    pub fn take_modifiers_from_tail(&mut self, words: &str) {
        let taken: Tokens<'a> = self.tail.extract_if(.., |word| is_among(words, word)).collect();
        self.modifiers.extend(taken);
        self.tail.drain(..usize::from(self.tail.first() == Some(&"->")));
    }
}
