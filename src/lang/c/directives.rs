//! A file as the preprocessor reads it: its directives, and the code of the branches that can be parsed together.

use crate::model::{Span, Token, TokenKind, fingerprint};
use crate::syntax::{Lexicon, length_through};

pub const LEXICON: Lexicon = Lexicon { own_literal: raw_string, ..Lexicon::WITH_CHARACTERS };

fn raw_string(before: &str, rest: &str) -> Option<usize> {
    let is_raw = before.ends_with('R') && rest.starts_with('"');
    let open = rest.bytes().take(18).position(|byte| byte == b'(').filter(|_| is_raw)?;
    Some(length_through(rest, open, &format!("){}\"", &rest[1..open])))
}

pub struct Directive {
    /// With its comments.
    pub span: Span,
    /// From the `#` on, without comments and the backslashes that join lines.
    pub tokens: Vec<Token>,
}

impl Directive {
    pub fn word<'s>(&self, index: usize, source: &'s str) -> &'s str {
        self.tokens.get(index).map_or("", |token| token.span.of(source))
    }
}

/// A branch that the parser is not shown.
pub struct Hidden {
    pub span: Span,
    /// Where its `#if` stands. `None` for `#if 0`, which no build has.
    pub choice: Option<usize>,
    /// Whether it closes a block that it opens outside any function, and so may hold a whole declaration.
    pub may_declare: bool,
}

#[derive(Default)]
pub struct Preprocessed {
    /// Without comments.
    pub code: Vec<Token>,
    pub directives: Vec<Directive>,
    pub hidden: Vec<Hidden>,
    pub conditions: Vec<(Span, u32)>,
}

struct Branch {
    start: usize,
    first_token: usize,
    fingerprint: u32,
    is_never_built: bool,
    /// An include guard is no condition.
    is_guard: bool,
}

impl Preprocessed {
    pub fn read(source: &str) -> Self {
        let (mut all, mut open) = (Self::default(), Vec::<Vec<Branch>>::new());
        let tokens = LEXICON.tokens(source, Span::new(0, source.len()));
        let (mut index, mut code_end) = (0, 0);
        while let Some(&token) = tokens.get(index) {
            let starts_line = || code_end == 0 || source[code_end..token.span.start()].contains(['\n', '\r']);
            if token.span.of(source) == "#" && starts_line() {
                let length = line_length(&tokens[index..], source);
                let line = &tokens[index..index + length];
                let is_code = |token: &Token| token.kind != TokenKind::Comment && token.span.of(source) != "\\";
                let directive = Directive {
                    span: token.span.cover(line[length - 1].span),
                    tokens: line.iter().copied().filter(is_code).collect(),
                };
                (index, code_end) = (index + length, directive.span.end());
                all.follow(&directive, &mut open, source);
                all.directives.push(directive);
                continue;
            }
            index += 1;
            if token.kind != TokenKind::Comment && token.span.of(source) != "\u{feff}" {
                code_end = token.span.end();
                all.code.push(token);
            }
        }
        all
    }

    fn follow(&mut self, directive: &Directive, open: &mut Vec<Vec<Branch>>, source: &str) {
        let (name, subject) = (directive.word(1, source), directive.word(2, source));
        let branch = |earlier: u32| Branch {
            start: directive.span.start(),
            first_token: self.code.len(),
            fingerprint: earlier.rotate_left(7)
                ^ fingerprint(directive.tokens.iter().map(|token| token.span.of(source))),
            is_never_built: subject == "0" && directive.tokens.len() == 3,
            is_guard: false,
        };
        match name {
            "if" | "ifdef" | "ifndef" => open.push(vec![branch(0)]),
            "elif" | "elifdef" | "elifndef" | "else" if let Some(branches) = open.last_mut() => {
                branches.push(branch(branches[branches.len() - 1].fingerprint));
            }
            "endif" if let Some(branches) = open.pop() => self.choose(&branches, directive.span.start(), source),
            "define" if let (Some(before), [only]) = (self.directives.last(), &mut open[..]) => {
                only[0].is_guard |=
                    self.code.is_empty() && before.word(1, source) == "ifndef" && before.word(2, source) == subject;
            }
            _ => {}
        }
    }

    /// Branches that are whole declarations or statements can follow one another. Of any others, the first is kept.
    fn choose(&mut self, branches: &[Branch], end: usize, source: &str) {
        let ends = branches.iter().skip(1).map(|next| (next.start, next.first_token)).chain([(end, self.code.len())]);
        let all: Vec<_> = branches
            .iter()
            .zip(ends)
            .map(|(one, (end, last))| (one, Span::new(one.start, end), one.first_token..last))
            .collect();
        let before = self.code[..branches[0].first_token].last().map_or(";", |token| token.span.of(source));
        let mut built = all.iter().filter(|(one, _, tokens)| !one.is_never_built && !tokens.is_empty());
        let first = built.clone().next().map(|(one, ..)| one.start);
        let can_follow = built.all(|(.., tokens)| is_whole(&self.code[tokens.clone()], before, source));
        for (one, span, tokens) in all.into_iter().rev() {
            self.conditions.extend((!one.is_guard).then_some((span, one.fingerprint)));
            if !tokens.is_empty() && (one.is_never_built || (!can_follow && Some(one.start) != first)) {
                let may_declare = self.code[tokens.clone()]
                    .iter()
                    .any(|token| token.span.of(source) == "}" && source[..token.span.start()].ends_with('\n'));
                self.hidden.push(Hidden {
                    span,
                    choice: (!one.is_never_built).then_some(branches[0].start),
                    may_declare,
                });
                self.code.drain(tokens);
            }
        }
    }
}

/// How many tokens the directive that `tokens` start with has.
fn line_length(tokens: &[Token], source: &str) -> usize {
    let ends_line = |pair: &[Token]| {
        let gap = &source[pair[0].span.end()..pair[1].span.start()];
        let line_ends = gap.matches('\n').count().max(gap.matches('\r').count());
        line_ends > usize::from(pair[0].span.of(source).ends_with('\\'))
    };
    tokens.windows(2).position(ends_line).map_or(tokens.len(), |last| last + 1)
}

/// Whether it is a run of statements, or of the items of a list, given the token before it.
fn is_whole(tokens: &[Token], before: &str, source: &str) -> bool {
    let (mut depth, mut has_statement) = (0, false);
    for token in tokens {
        match token.span.of(source) {
            "{" | "(" | "[" => depth += 1,
            "}" | ")" | "]" if depth == 0 => return false,
            "}" | ")" | "]" => depth -= 1,
            ";" => has_statement = true,
            _ => {}
        }
    }
    let (first, last) = (tokens[0].span.of(source), tokens[tokens.len() - 1].span.of(source));
    let is_at_margin = source[..tokens[0].span.start()].ends_with('\n');
    let can_stand = match last {
        "," => matches!(before, "," | "{"),
        // At the margin, what stands around a definition is a macro.
        ";" | "}" | ")"
            if is_at_margin
                && first != "{"
                && (has_statement || !first.contains(char::is_lowercase))
                && !matches!(before, "=" | "," | "else") =>
        {
            true
        }
        _ => matches!(before, ";" | "{" | "}" | ":") && (matches!(last, ";" | "}") || has_statement),
    };
    depth == 0 && can_stand && first != "else"
}
