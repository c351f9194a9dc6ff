//! One symbol's name, kind, span and body, as the tokens at its place show them.

use std::ops::Range;

use lsp_types::SymbolKind;

use super::super::replies::Symbol;
use super::names;
use super::tokens::Tokens;
use crate::model::key::{Descriptor, Suffix};
use crate::model::{Dialect, Draft, Kind, Span, Traits, lexer, one_line};

/// A declaration's tokens, and those of its name.
struct Place<'a> {
    tokens: &'a Tokens<'a>,
    whole: Range<usize>,
    name: Range<usize>,
}

pub fn draft(symbol: &Symbol, tokens: &Tokens<'_>, is_type: &dyn Fn(&str) -> bool) -> Option<Draft> {
    let dialect = tokens.dialect;
    let whole = tokens.within(symbol.span);
    if dialect == Dialect::Rust && symbol.kind == SymbolKind::OBJECT {
        return implementation(symbol, tokens, whole);
    }
    let (owners, mut name) = names::split(&symbol.name, dialect);
    let reported = reported_kind(symbol.kind, dialect);
    if dialect == Dialect::Cpp && reported.is_callable() && !names::is_operator(name) {
        name = name.split('<').next().unwrap_or(name);
    }
    let is_anonymous = name.is_empty();
    if whole.is_empty() || name == "_" || (is_anonymous && !reported.is_callable() && dialect != Dialect::Java) {
        return None;
    }
    let named = if is_anonymous { whole.start..whole.start } else { find_name(symbol, name, tokens, whole.clone()) };
    let mut place = Place { tokens, whole: whole.start.min(named.start)..whole.end.max(named.end), name: named };
    if place.is_no_declaration(reported) {
        return None;
    }
    let (kind, is_binding) = place.kind(reported);
    place.take_in_keywords(kind);
    let name_span = if is_anonymous { Span::at(symbol.span.start()) } else { tokens.span(place.name.clone()) };
    let mut span = tokens.span(place.whole.clone());
    // The lexer can be misled by a regular expression or a nested template; the server knows where the end is.
    if span.end() > symbol.span.end() && name_span.end() <= symbol.span.end() && tokens.text(place.whole.end - 1) != ";"
    {
        span = Span::new(span.start(), symbol.span.end());
    }
    let body = place.body(kind, is_binding);
    let mut draft = Draft::new(name, kind, name_span, span.cover(name_span))
        .with_body(body.map(|body| tokens.span(body..place.whole.end)));
    if let Some(colon) =
        body.filter(|_| dialect == Dialect::Cpp && kind.is_callable()).and_then(|body| place.initializer_list(body))
    {
        draft.header = Span::new(span.start(), tokens.span(colon..colon + 1).start());
    }
    let last_is_type = matches!(reported, Kind::Method | Kind::Field);
    let suffix = |index: usize| {
        if (last_is_type && index + 1 == owners.len()) || is_type(owners[index]) {
            Suffix::Type
        } else {
            Suffix::Namespace
        }
    };
    draft.owners = (0..owners.len()).map(|index| Descriptor::new(owners[index], suffix(index))).collect();
    draft.traits = place.traits(kind, body);
    Some(draft.with(Traits::BINDING, is_binding))
}

fn implementation(symbol: &Symbol, tokens: &Tokens<'_>, whole: Range<usize>) -> Option<Draft> {
    let keyword = tokens.find_outermost(whole.clone(), "impl")?;
    let start = keyword - usize::from(tokens.before(keyword) == "unsafe");
    let body = tokens.find_outermost(keyword..whole.end, "{")?;
    let end = tokens.find_outermost(keyword..body, "where").unwrap_or(body);
    let name = one_line(tokens.source, tokens.span(start..end), Dialect::Rust);
    let name_span = symbol.selection.unwrap_or(tokens.span(keyword..keyword + 1));
    Some(
        Draft::new(name, Kind::Impl, name_span, tokens.span(whole.clone()))
            .with_body(Some(tokens.span(body..whole.end))),
    )
}

pub fn reported_kind(kind: SymbolKind, dialect: Dialect) -> Kind {
    match kind {
        SymbolKind::MODULE | SymbolKind::NAMESPACE | SymbolKind::PACKAGE => Kind::Module,
        SymbolKind::OBJECT if dialect == Dialect::Rust => Kind::Impl,
        SymbolKind::CLASS => Kind::Class,
        SymbolKind::STRUCT => Kind::Struct,
        SymbolKind::ENUM => Kind::Enum,
        SymbolKind::INTERFACE => Kind::Interface,
        SymbolKind::TYPE_PARAMETER => Kind::Type,
        SymbolKind::METHOD | SymbolKind::CONSTRUCTOR | SymbolKind::OPERATOR => Kind::Method,
        SymbolKind::FUNCTION => Kind::Function,
        SymbolKind::PROPERTY | SymbolKind::EVENT if matches!(dialect, Dialect::CSharp | Dialect::Other { .. }) => {
            Kind::Property
        }
        SymbolKind::PROPERTY | SymbolKind::FIELD | SymbolKind::KEY => Kind::Field,
        SymbolKind::ENUM_MEMBER => Kind::Variant,
        _ => Kind::Variable,
    }
}

/// The selection where it spells the name; else the first place in the declaration that does, outside brackets.
fn find_name(symbol: &Symbol, name: &str, tokens: &Tokens<'_>, whole: Range<usize>) -> Range<usize> {
    let wanted = lexer::code_texts(name, Span::new(0, name.len()), tokens.dialect);
    let spells = |start: usize| {
        let is_quoted = tokens
            .text(start)
            .get(1..)
            .and_then(|rest| rest.strip_prefix(name))
            .is_some_and(|rest| matches!(rest, "\"" | "'"));
        let is_plain = wanted.iter().enumerate().all(|(offset, token)| tokens.text(start + offset) == *token);
        (is_quoted || is_plain).then(|| start..start + if is_quoted { 1 } else { wanted.len() })
    };
    let selected = symbol.selection.map(|selection| tokens.within(selection)).filter(|selected| !selected.is_empty());
    let in_selection =
        selected.clone().filter(|selected| *selected != whole).and_then(|mut selected| selected.find_map(spells));
    let is_decorator = |index: usize| tokens.before(index) == "@";
    let in_header = || tokens.outermost(whole.clone()).filter(|&index| !is_decorator(index)).find_map(spells);
    // A name that a macro made is not spelled anywhere.
    in_selection.or_else(in_header).unwrap_or_else(|| {
        let start = selected.map_or(whole.start, |selected| selected.start);
        start..start + 1
    })
}

impl Place<'_> {
    fn lead(&self) -> Range<usize> {
        self.whole.start..self.name.start
    }

    fn rest(&self) -> Range<usize> {
        self.name.end..self.whole.end
    }

    /// Imports, `self.x`, parameters that are also fields, and `extern "C"`.
    fn is_no_declaration(&self, reported: Kind) -> bool {
        let Self { tokens, .. } = self;
        let is_value = matches!(reported, Kind::Variable | Kind::Field);
        match tokens.dialect {
            Dialect::Rust => reported == Kind::Module && tokens.before(self.name.start) != "mod",
            Dialect::Cpp => reported == Kind::Module && tokens.text(self.whole.start) == "using",
            Dialect::Python => is_value && tokens.before(self.name.start) == ".",
            Dialect::TypeScript | Dialect::JavaScript
                if is_value && tokens.find_outermost(self.rest(), "=").is_none() =>
            {
                let is_listed =
                    |token: &str| token.starts_with(lexer::is_word_character) || matches!(token, "," | "{" | "*");
                let earlier = (0..self.name.start).rev().take(2000).map(|index| tokens.text(index));
                let keyword = earlier.take_while(|token| is_listed(token)).find(|token| {
                    matches!(*token, "import" | "export" | "const" | "let" | "var" | "class" | "interface" | "enum")
                });
                matches!(keyword, Some("import" | "export")) && tokens.text(self.name.start) != "default"
            }
            _ => false,
        }
    }

    /// Its kind, and whether its key is a variable's.
    fn kind(&self, reported: Kind) -> (Kind, bool) {
        let Self { tokens, .. } = self;
        let (previous, next) = (tokens.before(self.name.start), tokens.text(self.name.end));
        let is_value = matches!(reported, Kind::Variable | Kind::Field);
        let kind = match (tokens.dialect, previous) {
            _ if self.name.is_empty() => reported,
            (Dialect::Rust, "!") => Kind::Macro,
            (Dialect::Rust, "fn") | (Dialect::Python, "def") => Kind::Function,
            (Dialect::Rust, "union") => Kind::Struct,
            (Dialect::Python | Dialect::TypeScript, "type") if matches!(next, "=" | "<" | "[") => Kind::Type,
            (Dialect::Go, ")") => Kind::Method,
            (Dialect::Go, _) if reported == Kind::Class || (previous == "type" && !reported.is_type()) => Kind::Type,
            (Dialect::Go, "var") if reported == Kind::Function => return (Kind::Function, true),
            (Dialect::C | Dialect::Cpp, "struct" | "union") if reported.is_type() => Kind::Struct,
            (Dialect::C | Dialect::Cpp, _)
                if reported.is_type() && matches!(tokens.text(self.whole.start), "typedef" | "using") =>
            {
                Kind::Type
            }
            (Dialect::C | Dialect::Cpp, "{" | ",") if reported == Kind::Enum => Kind::Variant,
            (Dialect::TypeScript | Dialect::JavaScript, _) => return self.ecmascript_kind(reported),
            (Dialect::Python | Dialect::Go, _) if is_value && self.holds_function() => return (Kind::Function, true),
            _ => reported,
        };
        (kind, false)
    }

    fn ecmascript_kind(&self, reported: Kind) -> (Kind, bool) {
        let (previous, next) = (self.tokens.before(self.name.start), self.tokens.text(self.name.end));
        let is_call_like =
            matches!(next, "(" | "<") || (next == "?" && matches!(self.tokens.text(self.name.end + 1), "(" | "<"));
        let is_assigned = self.tokens.find_outermost(self.rest(), "=").is_some();
        match reported {
            Kind::Variable | Kind::Field if is_call_like => (Kind::Method, false),
            Kind::Variant | Kind::Module | Kind::Interface | Kind::Enum => (reported, false),
            Kind::Class => (reported, next == "="),
            _ if is_call_like
                || matches!(previous, "function" | "*")
                || self.tokens.text(self.name.start) == "default" =>
            {
                (reported, false)
            }
            _ if is_assigned && self.holds_function() => (Kind::Function, true),
            Kind::Variable | Kind::Field => (reported, false),
            _ => (Kind::Function, is_assigned),
        }
    }

    fn value(&self) -> Option<usize> {
        self.tokens.find_outermost(self.rest(), "=").map(|equals| equals + 1).filter(|value| *value < self.whole.end)
    }

    fn holds_function(&self) -> bool {
        let Some(value) = self.value() else { return false };
        let is_arrow = || self.tokens.find_outermost(value..self.whole.end, "=>").is_some();
        match self.tokens.text(value) {
            "function" | "lambda" | "func" => true,
            "(" | "<" | "async" => is_arrow() || self.tokens.text(value + 1) == "function",
            _ => self.tokens.text(value + 1) == "=>",
        }
    }

    /// Servers leave out `export const`, `type`, `template <…>`, `[[attributes]]` and the closing semicolon.
    fn take_in_keywords(&mut self, kind: Kind) {
        let tokens = self.tokens;
        let is_alone = tokens.text(self.whole.end) != ",";
        loop {
            let start = self.whole.start;
            self.whole.start = match (tokens.dialect, tokens.before(start)) {
                (Dialect::TypeScript | Dialect::JavaScript, "const" | "let" | "var" | "declare" | "export")
                    if is_alone && tokens.before(start - 1) != "as" =>
                {
                    start - 1
                }
                (Dialect::Go, "type" | "var" | "const") => start - 1,
                (Dialect::C | Dialect::Cpp, "]") if tokens.before(start - 1) == "]" => {
                    tokens.partner(start - 1).min(start - 1)
                }
                (Dialect::Cpp, ">") => {
                    let within_statement =
                        (0..start).rev().take_while(|&index| !matches!(tokens.text(index), ";" | "}" | "{" | "#"));
                    match within_statement.filter(|&index| tokens.text(index) == "template").last() {
                        Some(template) => template,
                        None => break,
                    }
                }
                _ => break,
            };
        }
        let has_block = tokens.before(self.whole.end) == "}"
            && !tokens.has(self.lead(), "const")
            && !tokens.has(self.lead(), "let");
        let is_terminated = if tokens.dialect.is_c_family() {
            !(has_block && (kind.is_callable() || kind == Kind::Module))
        } else {
            tokens.dialect.is_ecmascript() && !has_block
        };
        self.whole.end += usize::from(is_terminated && tokens.text(self.whole.end) == ";");
    }

    /// The index of its body's first token.
    fn body(&self, kind: Kind, is_binding: bool) -> Option<usize> {
        let tokens = self.tokens;
        if tokens.dialect == Dialect::Python && (kind.is_callable() || kind == Kind::Class) {
            let start = if is_binding { self.value()? } else { self.name.end };
            return tokens
                .find_outermost(start..self.whole.end, ":")
                .map(|colon| colon + 1)
                .filter(|body| *body < self.whole.end);
        }
        if matches!(tokens.dialect, Dialect::Other { .. })
            && tokens.before(self.whole.end) == "end"
            && (kind.is_callable() || kind.is_container())
        {
            return self.body_before_end();
        }
        let last = self.whole.end - 1 - usize::from(tokens.before(self.whole.end) == ";" && self.whole.len() > 1);
        let block =
            Some(tokens.partner(last)).filter(|&open| tokens.text(last) == "}" && open >= self.name.end && open < last);
        match kind {
            Kind::Type => None,
            Kind::Variable | Kind::Field | Kind::Variant => self.value(),
            Kind::Function | Kind::Method if tokens.dialect.is_ecmascript() || tokens.dialect == Dialect::CSharp => {
                let arrow = self
                    .value()
                    .filter(|_| is_binding)
                    .or((tokens.dialect == Dialect::CSharp || self.name.is_empty()).then_some(self.name.end));
                let expression =
                    arrow.and_then(|start| tokens.find_outermost(start..self.whole.end, "=>")).map(|arrow| arrow + 1);
                // Braces after one of these are a result's type.
                expression.or(block.filter(|&open| !matches!(tokens.before(open), ":" | "|" | "&" | "=>")))
            }
            _ => block.filter(|&open| {
                tokens.dialect != Dialect::Go
                    || kind.is_type()
                    || !matches!(tokens.before(open), "interface" | "struct")
            }),
        }
    }

    /// Where `end` closes a block that no bracket opens, it starts on the header's next line, or after its parameters.
    fn body_before_end(&self) -> Option<usize> {
        let tokens = self.tokens;
        let starts_statement = |&index: &usize| {
            let gap = Span::new(tokens.span(index - 1..index).end(), tokens.span(index..index + 1).start());
            tokens.before(index) == ";" || (gap.of(tokens.source).contains(['\r', '\n']) && tokens.before(index) != ",")
        };
        let after_parameters = || Some(tokens.partner(tokens.find_outermost(self.rest(), "(")?) + 1);
        let start = tokens.outermost(self.rest()).filter(|&index| index > 0).find(starts_statement);
        start.or_else(after_parameters).filter(|&start| start < self.whole.end)
    }

    fn initializer_list(&self, body: usize) -> Option<usize> {
        self.tokens.find_outermost(self.name.end..body, ":")
    }

    /// With no grammar to say otherwise, whatever might be so is taken to be.
    fn traits(&self, kind: Kind, body: Option<usize>) -> Traits {
        let tokens = self.tokens;
        let header = self.whole.start..body.unwrap_or(self.whole.end);
        let leads_with = |word: &str| tokens.has(self.lead(), word);
        let after_name = self.name.end..header.end;
        let mut traits = Traits::empty();
        traits.set(Traits::STATIC, tokens.dialect.is_ecmascript() && leads_with("static"));
        if !kind.is_callable() {
            traits.set(
                Traits::CONSTANT,
                !kind.is_container() && !matches!(tokens.dialect, Dialect::Python | Dialect::JavaScript),
            );
            traits.set(
                Traits::EXPANDED,
                kind == Kind::Macro || (tokens.dialect == Dialect::Cpp && leads_with("template")),
            );
            return traits;
        }
        let in_body = |word: &str| tokens.has(header.end..self.whole.end, word);
        match tokens.dialect {
            Dialect::TypeScript => {
                let returns = in_body("return") || in_body("yield") || tokens.text(header.end) != "{";
                traits.set(Traits::INFERRED, returns && tokens.find_outermost(after_name, ":").is_none());
            }
            Dialect::Python => traits.set(Traits::GENERATOR, in_body("yield")),
            Dialect::Rust => {
                traits.set(
                    Traits::LEAKS_AUTO_TRAITS,
                    leads_with("async") || tokens.find_outermost(after_name, "impl").is_some(),
                );
                traits.set(Traits::CONST_EVALUATED, leads_with("const"));
            }
            Dialect::Cpp => {
                traits.set(Traits::INFERRED, leads_with("auto") && !tokens.has(after_name.clone(), "->"));
                traits.set(Traits::CONSTANT, leads_with("constexpr") || leads_with("consteval"));
                traits.set(Traits::EXPANDED, leads_with("template") || tokens.has(after_name, "auto"));
            }
            _ => {}
        }
        traits
    }
}
