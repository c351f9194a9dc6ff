//! Macros that look like calls, or that stand where a statement can.

use super::words::{is_built_in_type, is_keyword, is_specifier, is_tag, macro_likeness};
use super::{Context, Masked, Scan};
use crate::model::TokenKind;

impl Scan<'_> {
    /// One that stands for a part of a string. Each of these returns the next token to look at.
    pub(super) fn macro_beside_string(&mut self, at: usize) -> Option<usize> {
        let end = self.past_arguments(at);
        let is_string =
            |index: usize| self.kinds.get(index) == Some(&TokenKind::Literal) && self.text(index).starts_with('"');
        // Otherwise it is a literal's prefix or suffix.
        let is_apart = |index: usize| self.is_apart(index);
        let leads = is_string(end) && (end > at + 1 || is_apart(end));
        let after_macros =
            (at..at + 8).find(|&index| !self.is_name(index) || macro_likeness(self.text(index)) == 0).unwrap_or(at);
        let leads_another = after_macros > at + 1 && is_string(after_macros);
        let follows = self.last.starts_with('"')
            && self.last != "\"\""
            && (is_apart(at) || self.text(at).starts_with(char::is_uppercase));
        (self.is_name(at) && (leads || leads_another || follows)).then(|| self.mask(at..end, Masked::Attribute))
    }

    pub(super) fn statement_macro(&mut self, at: usize) -> Option<usize> {
        let frame = self.frame();
        let follows_control = frame.context == Context::Code
            && matches!(self.last, ")" | "else" | "do")
            && frame.parentheses == 0
            && !frame.is_initialized;
        if frame.start != at && !follows_control {
            return None;
        }
        let name = (at..).find(|&index| !is_specifier(self.text(index))).filter(|&name| self.is_name(name))?;
        match (frame.context, self.text(name + 1) == "(") {
            (Context::Enum | Context::List, _) => self.macro_in_list(at),
            (_, false) => (name == at && self.stands_alone(at)).then(|| self.mask(at..at + 1, Masked::Invocation)),
            (Context::Code, true) if name == at => self.macro_in_code(at),
            (_, true) => self.macro_among_declarations(at, name),
        }
    }

    fn stands_alone(&self, at: usize) -> bool {
        let starts_statement = matches!(
            self.text(at + 1),
            "" | "}"
                | "~"
                | "template"
                | "typedef"
                | "namespace"
                | "using"
                | "public"
                | "private"
                | "protected"
                | "explicit"
                | "virtual"
                | "if"
                | "for"
                | "while"
                | "do"
                | "return"
                | "switch"
                | "extern"
                | "case"
                | "break"
        );
        let is_block = self.text(at + 1) == "{" && self.tokens.has(at..self.tokens.partner(at + 1), ";");
        let is_member = self.text(at + 1) == ";" && self.frame().context != Context::Code;
        let ends_line = self.tokens.starts_line(at + 1)
            && self.frame().context == Context::Code
            && self.is_word(at + 1)
            && !matches!(self.text(at + 2), ";" | ",");
        let is_apart =
            self.tokens.span(at..at + 2).of(self.tokens.source).matches('\n').count() > 1 && self.is_word(at + 1);
        let is_before_more = macro_likeness(self.text(at + 1)) > 0
            || (self.frame().context == Context::Class && is_keyword(self.text(at + 1)));
        let has_its_line = self.tokens.starts_line(at)
            && self.tokens.starts_line(at + 1)
            && is_before_more
            && self.text(at + 2) != ";";
        macro_likeness(self.text(at)) > 0
            && (has_its_line || is_apart || starts_statement || is_block || is_member || ends_line)
    }

    /// One that makes whole items has no comma after it.
    fn macro_in_list(&mut self, at: usize) -> Option<usize> {
        let end = self.past_arguments(at);
        let is_enum = self.frame().context == Context::Enum;
        if !is_enum && end > at + 1 && self.text(end) == "=" {
            return Some(self.mask(at..end + 1, Masked::Attribute));
        }
        let starts_item = matches!(self.text(end), "{" | "[") || (self.text(end), self.text(end + 2)) == (".", "=");
        let has_no_comma = self.is_word(end) || (starts_item && self.tokens.starts_line(end));
        let makes_items = self.is_name(at)
            && if is_enum { end > at + 1 || (has_no_comma && self.tokens.starts_line(end)) } else { has_no_comma };
        makes_items.then(|| self.mask(at..end + usize::from(self.text(end) == ","), Masked::Invocation))
    }

    fn macro_in_code(&mut self, at: usize) -> Option<usize> {
        let (word, end) = (self.text(at), self.past_arguments(at));
        let next = self.text(end);
        if (next, self.text(end + 1)) == ("=", "{") && macro_likeness(word) > 0 {
            return Some(self.mask(at..self.tokens.partner(end + 1).max(end) + 1, Masked::Invocation));
        }
        let is_loop = word.contains("each") || word.contains("EACH");
        let goes_on = matches!(next, "*" | "(" | "++" | "--") && is_loop && self.tokens.starts_line(end);
        if !(self.is_word(end) || matches!(next, "{" | "}") || goes_on) || matches!(next, "and" | "or") {
            return None;
        }
        // As a condition, its arguments are still parsed, and so is the statement that it governs.
        let arguments = || (at + 2..end - 1).map(|index| self.text(index));
        let are_expressions = end > at + 3
            && !arguments().any(|one| is_tag(one) || is_built_in_type(one) || matches!(one, ";" | "const"))
            && self.text(at + 2) != "."
            && self.text(end - 2) != ",";
        if (is_loop || next == "{") && are_expressions && word.len() > 1 && next != "}" {
            self.last = "if";
            return Some(self.mask(at..at + 1, Masked::Replaced("if")));
        }
        let is_type = self.is_name(end)
            && !self.tokens.starts_line(end)
            && matches!(self.text(end + 1), ";" | "=" | "," | "[")
            && !is_loop;
        Some(if is_type { self.mask(at + 1..end, Masked::Attribute) } else { self.mask(at..end, Masked::Invocation) })
    }

    /// Specifiers may stand before the macro's `name`.
    fn macro_among_declarations(&mut self, at: usize, name: usize) -> Option<usize> {
        let (word, end, frame) = (self.text(name), self.past_arguments(name), self.frame());
        let next = self.text(end);
        // A constructor, a result that is a pointer to a function, or a deduction guide.
        let is_declarator = word == frame.name
            || matches!(next, "(" | "->")
            || (matches!(next, "[" | ":") && self.text(name + 2) == "*");
        let is_type = self.is_name(end) && self.text(end + 1) == ";" && macro_likeness(next) == 0;
        let is_method = frame.context != Context::Namespace && macro_likeness(word) == 0 && !is_type;
        if is_declarator || is_method || (self.tokens.has(at..name, "typedef") && next == ";") {
            return None;
        }
        let is_on_one_line = !self.tokens.starts_line(end);
        let declares = self.is_name(end)
            && matches!(self.text(end + 1), "(" | ";" | "=" | "," | "[")
            && (is_on_one_line
                || macro_likeness(self.text(end)) == 0
                    && frame.context == Context::Namespace
                    && self.text(end + 1) == "("
                    && self.has_parameters(end + 1));
        match next {
            _ if declares || (matches!(next, "*" | "&") && is_on_one_line) => {
                (self.frame_mut().follows_type, self.last) = (true, word);
                Some(self.mask(name + 1..end, Masked::Attribute))
            }
            "{" if frame.context == Context::Namespace && self.text(end + 1) != "." => {
                Some(self.mask(at..end, Masked::Invocation))
            }
            "{" => Some(self.mask(at..self.tokens.partner(end).max(end) + 1, Masked::Invocation)),
            ";" | "=" | "[" => {
                let semicolon = self.tokens.find_outermost(end..self.kinds.len(), ";")?;
                Some(self.mask(at..semicolon + 1, Masked::Invocation))
            }
            _ if is_on_one_line
                && self.is_name(end)
                && macro_likeness(self.text(end)) > 0
                && matches!(self.text(self.past_arguments(end)), ";" | "=") =>
            {
                let semicolon = self.tokens.find_outermost(end..self.kinds.len(), ";")?;
                Some(self.mask(at..semicolon + 1, Masked::Invocation))
            }
            _ if name > at || is_on_one_line => Some(self.mask(name..end, Masked::Attribute)),
            _ => Some(self.mask(at..end, Masked::Invocation)),
        }
    }

    /// Whether the list that opens here reads as parameters, and not as arguments.
    fn has_parameters(&self, open: usize) -> bool {
        self.text(open + 1) == "void"
            || (self.is_word(open + 1) && (self.is_word(open + 2) || self.text(open + 2) == "*"))
    }

    /// Replaces each argument of the call at `open` that is no expression, as in `va_arg(all, int)`.
    pub(super) fn types_as_arguments(&mut self, open: usize) {
        let close = self.tokens.partner(open);
        let ends: Vec<usize> =
            self.tokens.outermost(open + 1..close).filter(|&index| self.text(index) == ",").chain([close]).collect();
        let mut start = open + 1;
        for end in ends {
            let first = self.text(start);
            let is_built_in = is_built_in_type(first) || is_specifier(first) || matches!(first, "size_t" | "bool");
            let is_type = is_tag(first) || (is_built_in && !matches!(self.tokens.before(end), ")" | "}"));
            // A statement, or a part of a name that is to be pasted.
            let is_piece = self.tokens.find_outermost(start..end, ";").is_some()
                || (first.starts_with(|digit: char| digit.is_ascii_digit()) && first.contains('_'));
            let is_operator = (start..end).all(|index| {
                self.kinds[index] == TokenKind::Punctuation && !matches!(self.text(index), "{" | "[" | ".")
            });
            let is_declaration = end == start + 2 && self.is_name(start) && self.is_name(start + 1);
            if start < end
                && (is_type
                    || is_piece
                    || is_operator
                    || is_declaration
                    || self.tokens.before(end) == "*"
                    || matches!(first, "return" | "goto" | "throw"))
            {
                self.masked.push((self.tokens.span(start..end), Masked::Replaced("0")));
            } else if start == end && close > open + 1 {
                let comma = if end == close { start - 1 } else { end };
                self.masked.push((self.tokens.span(comma..comma + 1), Masked::Attribute));
            }
            start = end + 1;
        }
    }
}
