//! What compilers accept and the grammars do not, macros apart.

use super::{Context, Masked, Scan};
use crate::model::Span;

impl Scan<'_> {
    /// Returns the next token to look at.
    pub(super) fn grammar_gap(&mut self, at: usize) -> Option<usize> {
        let (frame, next) = (self.frame(), self.text(at + 1));
        let (is_in_code, is_in_parameters) =
            (!frame.is_for_declarations(), frame.is_for_declarations() && frame.parentheses > 0);
        let past = |open: usize| self.tokens.partner(open).max(open) + 1;
        let (end, masked) = match self.text(at) {
            "[" if next == "[" && self.tokens.partner(at) == past(at + 1) => (past(at), Masked::Attribute),
            "__attribute__" | "__attribute" | "__declspec" | "_Alignas" | "alignas" | "_Pragma" | "__pragma" => {
                (self.past_arguments(at), Masked::Attribute)
            }
            "asm" | "__asm" | "__asm__" | "asm_inline" => {
                let open = (at + 1..at + 5)
                    .find(|&index| !self.is_word(index))
                    .filter(|&open| matches!(self.text(open), "(" | "{"))?;
                (past(open), Masked::Attribute)
            }
            "typeof" | "__typeof" | "__typeof__" if next == "(" => {
                let end = past(at + 1);
                self.frame_mut().follows_type = true;
                (end, Masked::Replaced("int"))
            }
            "extern" if next.starts_with('"') && self.text(at + 2) != "{" => (at + 2, Masked::Attribute),
            "typename"
                if frame.context == Context::Code
                    && self.is_name(at + 1)
                    && !matches!(self.text(at + 2), ">" | ",") =>
            {
                (at + 1, Masked::Attribute)
            }
            "typename" | "enum" if self.last == "using" => (at + 1, Masked::Attribute),
            "const" if self.last == "new" => (at + 1, Masked::Attribute),
            "sizeof" if next == "." && self.text(at + 4) == "(" => (past(at + 4), Masked::Replaced("0")),
            ":" if self.last == "enum" => (self.tokens.find_outermost(at..at + 16, "{")?, Masked::Attribute),
            // An explicit instantiation.
            "extern" | "template" if frame.start == at && !is_in_code && self.is_instantiation(at) => {
                (self.tokens.find_outermost(at..self.kinds.len(), ";")? + 1, Masked::Invocation)
            }
            _ if self.last == "if" && self.is_name(at) && next == "(" => (at + 1, Masked::Attribute),
            "=" if next == "delete" && frame.context == Context::Namespace => (at + 2, Masked::Attribute),
            // `BOOL (*open)(HANDLE);` passes for a call, and `long` cannot be called.
            _ if frame.context == Context::Namespace
                && frame.start == at
                && next == "("
                && self.text(past(at + 1)) == "("
                && self.tokens.has(at..at + 4, "*") =>
            {
                let lead = Span::new(self.tokens.span(at..at + 1).start(), self.tokens.span(at + 1..at + 2).start());
                self.masked.extend(
                    (lead.len() >= "long".len() && self.is_word(at)).then_some((lead, Masked::Replaced("long"))),
                );
                self.last = "long";
                return Some(at + 1);
            }
            "export" if frame.start == at && (self.is_word(at + 1) || next == "{") => (at + 1, Masked::Attribute),
            // Pointers to members.
            "->" | "." if next == "*" => (at + 2, Masked::Replaced("+")),
            _ if next == "::" && self.text(at + 2) == "*" => (at + 2, Masked::Attribute),
            "*" if next == "[" && is_in_code && self.tokens.has(at.saturating_sub(6)..at, "new") => {
                (at + 1, Masked::Attribute)
            }
            // Qt's sections.
            "slots" | "Q_SLOTS" if next == ":" && matches!(self.last, "public" | "protected" | "private") => {
                self.frame_mut().start = at;
                (at + 1, Masked::Attribute)
            }
            "signals" | "Q_SIGNALS" if next == ":" && frame.start == at && frame.context == Context::Class => {
                (at + 2, Masked::Invocation)
            }
            "unsigned" | "long"
                if is_in_code && next == "(" && self.text(at + 2) != "*" && !self.is_word(at.wrapping_sub(1)) =>
            {
                (at + 1, Masked::Replaced("int"))
            }
            "operator" if frame.context == Context::Code && next == "(" && self.text(at + 3) == "(" => {
                (at + 3, Masked::Replaced("x"))
            }
            // A macro may stand for its handlers.
            "try" if frame.context == Context::Code && next == "{" && self.text(past(at + 1)) != "catch" => {
                (at + 1, Masked::Attribute)
            }
            "{" if is_in_parameters && self.last == "=" => (past(at), Masked::Replaced("0")),
            "{" if frame.context == Context::List && next == "}" && matches!(self.last, "{" | ",") => {
                (at + 2, Masked::Replaced("0"))
            }
            "offsetof" if next == "(" => (past(at + 1), Masked::Replaced("0")),
            // One macro has opened an initializer, and another will close it.
            "." if frame.context == Context::Namespace && frame.start == at => {
                let is_end = |&index: &usize| matches!(self.text(index), "," | ";");
                (self.tokens.outermost(at..self.kinds.len()).find(is_end)? + 1, Masked::Invocation)
            }
            "(" if self.last == "decltype" && self.tokens.find_outermost(at + 1..past(at) - 1, ",").is_some() => {
                (past(at), Masked::Replaced("(0)"))
            }
            // `case 1 ... 9:`
            "." if self.text(frame.start) == "case" && (next, self.text(at + 2)) == (".", ".") => {
                (self.tokens.find_outermost(at..at + 32, ":")?, Masked::Attribute)
            }
            _ => return None,
        };
        if let Masked::Replaced(text) = masked {
            self.last = text;
        }
        Some(self.mask(at..end, masked))
    }

    fn is_instantiation(&self, at: usize) -> bool {
        let keyword = at + usize::from(self.text(at) == "extern");
        self.text(keyword) == "template" && self.is_word(keyword + 1)
    }
}
