//! Macros among the words of a declaration. It has one type and one name, so any further word is a macro.

use std::ops::Range;

use super::words::{is_built_in_type, is_specifier, is_tag, macro_likeness};
use super::{Context, Masked, Scan};
use crate::model::nesting;

/// A template's arguments are followed for this many tokens.
const LOOKAHEAD: usize = 96;

/// A word with its qualifiers and its template arguments.
struct Name {
    tokens: Range<usize>,
    likeness: u8,
    follows_star: bool,
}

impl Scan<'_> {
    /// Reads the words from `at` on, and returns the token after them.
    pub(super) fn words(&mut self, at: usize) -> usize {
        let (word, frame) = (self.text(at), self.frame());
        let is_outermost = frame.is_for_declarations() && frame.parentheses == 0;
        let ends_declarator = matches!(self.last, ")" | "]")
            || (frame.has_parameters && matches!(self.last, "const" | "noexcept" | "override"));
        let is_trailer = is_outermost && ends_declarator && frame.start < at;
        if self.last == "]" && macro_likeness(word) > 0 && self.tokens.before(at.saturating_sub(2)) != "delete" {
            return self.mask(at..self.past_arguments(at), Masked::Attribute);
        }
        if is_trailer
            && self.is_name(at)
            && macro_likeness(word) > 0
            && (self.last != ")" || self.past_trailers(at).is_some())
        {
            return self.mask(at..self.past_arguments(at), Masked::Attribute);
        }
        let end = match word {
            "template" => self.template_parameters(at + 1),
            "operator" => (at + 2..at + 6).find(|&index| self.text(index) == "(").unwrap_or(at + 1),
            "namespace" => {
                self.frame_mut().keyword = Some((Context::Namespace, ""));
                let end = self.past_name(at + 1);
                return if self.is_name(at + 1) && self.is_name(end) {
                    self.mask(end..self.past_arguments(end), Masked::Attribute)
                } else {
                    end
                };
            }
            "extern" if self.text(at + 1).starts_with('"') => {
                self.frame_mut().keyword = Some((Context::Namespace, ""));
                self.last = word;
                return at + 2;
            }
            "const" if is_trailer => at + 1,
            _ => return self.declarator(at),
        };
        if word == "template" && self.frame().start == at {
            self.frame_mut().start = end;
        }
        self.last = word;
        end
    }

    /// A macro can stand for one, and the grammar misreads many defaults. Returns the token after them.
    fn template_parameters(&mut self, open: usize) -> usize {
        let Some(end) = self.past_angles(open) else { return open };
        let (mut depth, mut start, mut default) = (0, open + 1, None);
        for index in self.tokens.outermost(open + 1..end).collect::<Vec<_>>() {
            match self.text(index) {
                "=" if depth == 0 => default = default.or(Some(index - usize::from(self.tokens.before(index) == "*"))),
                "," | ">" if depth == 0 => {
                    if macro_likeness(self.text(start)) > 0 && self.past_arguments(start) == index && index > start + 1
                    {
                        self.masked.push((self.tokens.span(start..index), Masked::Replaced("int")));
                    }
                    self.masked.extend(default.take().map(|first| (self.tokens.span(first..index), Masked::Attribute)));
                    start = index + 1;
                }
                angle @ ("<" | ">") => depth += nesting(angle, true),
                _ => {}
            }
        }
        end
    }

    /// The token that ends a declaration, if only macros stand between `at` and it.
    fn past_trailers(&self, at: usize) -> Option<usize> {
        let next = |&index: &usize| self.is_word(index).then(|| self.past_arguments(index));
        let mut all = std::iter::successors(Some(at), next).skip_while(|&index| {
            macro_likeness(self.text(index)) > 0
                || matches!(self.text(index), "const" | "noexcept" | "override" | "final")
        });
        all.next().filter(|&end| matches!(self.text(end), ";" | "{" | "=" | "," | ":" | "->"))
    }

    fn past_angles(&self, open: usize) -> Option<usize> {
        if self.text(open) != "<" {
            return None;
        }
        let mut depth = 0;
        let inside = self
            .tokens
            .outermost(open..open + LOOKAHEAD)
            .take_while(|&index| !matches!(self.text(index), ";" | "{" | "}" | ")" | ""));
        inside
            .into_iter()
            .find(|&index| {
                depth += if matches!(self.text(index), "<" | ">") { nesting(self.text(index), true) } else { 0 };
                depth == 0
            })
            .map(|close| close + 1)
    }

    fn past_name(&self, mut at: usize) -> usize {
        loop {
            let is_in_code = !self.frame().is_for_declarations();
            let past_arguments = self.past_angles(at + 1).filter(|&end| {
                !is_in_code
                    || !self.tokens.has(at..end, "&&")
                        && !self.tokens.has(at..end, "||")
                        && !self.tokens.has(at..end, "(")
            });
            at = past_arguments.unwrap_or(at + usize::from(self.is_word(at)));
            match (self.text(at), self.text(at + 1)) {
                ("::", "~" | "template") => at += 2,
                ("::", _) if self.is_name(at + 1) => at += 1,
                _ => return at,
            }
        }
    }

    /// `struct API Till {` and `enum class Tone : int {`. Returns the token after the type's name.
    fn tag(&mut self, at: usize) -> usize {
        let mut name = at + 1 + usize::from(is_tag(self.text(at + 1)));
        loop {
            let (word, end) = (self.text(name), self.past_arguments(name));
            let is_before_name = self.text(end) == "["
                || self.is_name(end)
                    && (macro_likeness(self.text(end)) > 0 && self.is_name(end + 1)
                        || matches!(self.text(self.past_name(end)), "{" | "final")
                        || self.text(end + 1) == ":"
                            && self.is_word(end + 2)
                            && self.frame().context != Context::Class
                        || self.text(at) == "class");
            let is_attribute = matches!(word, "__attribute__" | "__declspec" | "alignas")
                || (macro_likeness(word) > 0 && (is_before_name || end > name + 1));
            match word {
                "[" => name = self.mask(name..self.tokens.partner(name).max(name) + 1, Masked::Attribute),
                _ if is_attribute => name = self.mask(name..end, Masked::Attribute),
                _ => break,
            }
        }
        let end = if self.is_name(name) { self.past_name(name) } else { name };
        if matches!(self.text(end), "{" | ":" | "final") {
            let own =
                (name..end).take_while(|&index| self.text(index) != "<").last().map_or("", |last| self.text(last));
            self.frame_mut().keyword =
                Some((if self.text(at) == "enum" { Context::Enum } else { Context::Class }, own));
        }
        end
    }

    fn declarator(&mut self, start: usize) -> usize {
        let follows_body = self.frame().follows_type && self.last == "}";
        let mut has_type = std::mem::take(&mut self.frame_mut().follows_type) || self.frame().context == Context::Enum;
        let (mut at, mut names, mut follows_star) = (start, Vec::<Name>::new(), false);
        // In an expression a star multiplies.
        let may_be_pointer = self.frame().is_for_declarations() || self.frame().start == start || !self.is_name(start);
        loop {
            let word = self.text(at);
            at = match word {
                _ if is_specifier(word) => at + 1,
                _ if is_built_in_type(word) || is_tag(word) => {
                    has_type = true;
                    for name in names.extract_if(.., |one| is_tag(word) && one.likeness > 0).collect::<Vec<_>>() {
                        self.masked.push((self.tokens.span(name.tokens), Masked::Attribute));
                    }
                    if is_tag(word) { self.tag(at) } else { at + 1 }
                }
                "*" if self.text(at + 1) == "=" && self.frame().is_for_declarations() => {
                    self.mask(at..at + 1, Masked::Attribute)
                }
                "*" | "&" | "&&" if may_be_pointer && !self.frame().is_initialized => {
                    follows_star = true;
                    at + 1
                }
                "__attribute__" | "__attribute" | "__declspec" | "alignas" => {
                    self.mask(at..self.past_arguments(at), Masked::Attribute)
                }
                _ if at > start && (self.text(at + 1), self.text(at + 2)) == ("::", "*") => {
                    self.mask(at..at + 2, Masked::Attribute)
                }
                "typeof" | "__typeof__" | "__typeof" | "asm" | "__asm__" | "__asm" if at > start => break,
                // `int (open)(void)` keeps a macro of that name from being expanded.
                "(" if self.is_name(at + 1)
                    && (self.text(at + 2), self.text(at + 3)) == (")", "(")
                    && self.frame().is_for_declarations()
                    && names
                        .last()
                        .map_or(has_type, |last| last.likeness == 0 || follows_star || self.is_apart(at)) =>
                {
                    [at, at + 2].into_iter().for_each(|bracket| {
                        self.masked.push((self.tokens.span(bracket..bracket + 1), Masked::Attribute))
                    });
                    names.push(Name { tokens: at + 1..at + 3, likeness: 0, follows_star });
                    at + 3
                }
                _ if self.is_name(at) => {
                    let end = self.past_name(at);
                    let likeness = if end == at + 1 { macro_likeness(word) } else { 0 };
                    // What has arguments and is followed by more is no function.
                    let (past, has_own_name) = (
                        self.past_arguments(at),
                        names.iter().filter(|one| one.likeness == 0).count() > usize::from(!has_type),
                    );
                    let is_attribute = likeness == 4 && (follows_body || (has_type && self.text(past) == "*"));
                    if likeness > 0
                        && past > end
                        && (at > start || follows_body)
                        && (has_own_name
                            || is_attribute
                            || (self.is_word(past) && self.past_trailers(past).is_none() && self.text(past) != "const"))
                    {
                        self.mask(at..past, Masked::Attribute)
                    } else {
                        names.push(Name { tokens: at..end, likeness, follows_star });
                        end
                    }
                }
                _ => break,
            };
        }
        if at == start {
            self.last = self.text(at);
            return at + 1;
        }
        self.last = self.tokens.before(at);
        if follows_body {
            names
                .iter()
                .filter(|one| one.likeness == 4)
                .for_each(|one| self.masked.push((self.tokens.span(one.tokens.clone()), Masked::Attribute)));
            names.retain(|one| one.likeness < 4);
        }
        // In `BOOL (WINAPI *open)(void)`.
        let is_pointer = self.tokens.before(start) == "(" && (self.text(at), self.text(at + 1)) == (")", "(");
        if is_pointer
            && !has_type
            && names.len() == 2
            && names[0].likeness > 0
            && names[1].follows_star
            && self.tokens.before(start - 1) != ")"
        {
            self.masked.push((self.tokens.span(names.remove(0).tokens), Masked::Attribute));
        }
        // A conversion and a constructor have no type.
        has_type |=
            self.text(at) == "operator" && self.is_word(at + 1) && !matches!(self.text(at + 1), "new" | "delete");
        let last = self.tokens.before(at);
        has_type |= self.text(at) == "("
            && (last == self.frame().name
                || (at > 2 && self.tokens.before(at - 1) == "::" && self.tokens.before(at - 2) == last));
        let is_cast = self.tokens.before(start) == "("
            && matches!(self.text(at), "*" | ")")
            && !self.frame().is_for_declarations();
        while let Some(index) =
            names.iter().position(|one| is_cast && one.likeness == 4 && names.len() + usize::from(has_type) > 1)
        {
            self.masked.push((self.tokens.span(names.remove(index).tokens), Masked::Attribute));
        }
        let is_call = self.text(at) == "("
            && self.text(self.frame().start) != "using"
            && names.len() == 1
            && !has_type
            && !self.frame().is_for_declarations();
        if is_call && self.tokens.partner(at) > at && self.text(self.tokens.partner(at) + 1) != "{" {
            self.types_as_arguments(at);
        }
        self.mask_surplus(names, has_type, at);
        at
    }

    /// `end` is the token after them.
    fn mask_surplus(&mut self, names: Vec<Name>, has_type: bool, end: usize) {
        let has_star = matches!(self.tokens.before(end), "*" | "&") || names.iter().any(|one| one.follows_star);
        // A name follows, or is inside the brackets.
        let is_unfinished = self.text(end) == "operator" || (self.text(end), self.text(end + 1)) == ("(", "*");
        let (after, before): (Vec<_>, Vec<_>) = names.into_iter().partition(|one| one.follows_star);
        let own_name = usize::from(!is_unfinished);
        let is_in_code = !self.frame().is_for_declarations();
        for (mut group, allowed) in
            [(before, usize::from(!has_type) + if has_star { 0 } else { own_name }), (after, own_name)]
        {
            while group.len() > allowed {
                let is_function = |one: &Name| one.tokens.end == end && self.text(end) == "(" && !is_unfinished;
                let candidates = group.iter().enumerate().filter(|(_, one)| !is_function(one));
                let is_enum = self.frame().context == Context::Enum;
                let Some((index, one)) =
                    candidates.rev().max_by_key(|(index, one)| if is_enum { *index as u8 } else { one.likeness })
                else {
                    break;
                };
                if one.likeness == 0 && (is_in_code || one.tokens.len() > 1 || one.tokens.end == end || is_unfinished) {
                    break;
                }
                let tokens = group.remove(index).tokens;
                self.masked.push((self.tokens.span(tokens), Masked::Attribute));
            }
        }
    }
}
