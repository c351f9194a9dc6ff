//! What an edit asks of a language: which names there can be, who may use them, and what else code must keep to.

use std::sync::Arc;

use crate::model::{Declaration, FileFacts, Kind, Span, Text, Token};

/// How far from its declaration a name can be used, by its spelling alone. The narrowest is first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum NameReach {
    Type,
    File,
    Package,
    Anywhere,
}

/// How to spell out a word that is a key and a value.
pub struct Pun {
    /// What the two replace.
    pub span: Span,
    /// What stands before the value, and after it.
    pub marks: [&'static str; 2],
}

/// A word that is spelled as a declaration's name is, in its file's text.
pub struct Namesake<'a> {
    pub source: &'a str,
    pub before: &'a str,
    pub after: &'a str,
    /// Whether the declaration is a member.
    pub is_of_member: bool,
}

/// A declaration, for a rule that says whether it is public.
pub struct Exposure<'a> {
    pub declaration: Declaration<'a>,
    /// The tokens of its statement that stand before its name.
    pub lead: Vec<&'a str>,
    pub text: &'a Text,
    /// Few rules need them, and they take a parse.
    pub facts: &'a dyn Fn() -> Option<Arc<FileFacts>>,
    pub is_in_header: bool,
}

impl Exposure<'_> {
    pub fn leads_with_any(&self, words: &[&str]) -> bool {
        self.lead.iter().any(|word| words.contains(word))
    }

    /// What `read` makes of the nearest line above it, within its owner and none of its siblings, that it understands.
    pub fn section<T>(&self, read: impl Fn(&str) -> Option<T>) -> Option<T> {
        let owner = self.declaration.parent()?;
        let [first, last] = [owner.span.start(), self.declaration.span.start()].map(|at| self.text.line_of(at));
        let lines = (first..=last).rev().map(|line| self.text.line_span(line));
        let is_in_sibling = |line: &Span| owner.children().any(|other| other.span.contains(*line));
        let own = lines.filter(|line| !is_in_sibling(line));
        own.map(|line| line.within(Span::new(0, self.declaration.span.start())))
            .find_map(|line| read(self.text.slice(line).trim()))
    }
}

#[derive(Clone, Copy)]
pub struct EditRules {
    /// The words that can be no name, with spaces between them.
    pub keywords: &'static str,
    pub members_may_be_keywords: bool,
    /// What stands before and after a keyword to make it a name.
    pub keyword_escape: Option<[&'static str; 2]>,
    /// The keywords that even this does not make names.
    pub unescapable: &'static str,
    /// Beside letters, digits and `_`: what a name may hold, what a member's may start with, and may end with.
    pub name_marks: [&'static str; 3],
    pub reach_of: fn(name: &str, is_member: bool) -> NameReach,
    /// Where `{ a }` stands for `{ a: a }`: the words that may stand before the variable.
    pub shorthand: Option<&'static [&'static str]>,
    /// Any other way in which one word is both a key and the variable that is its value.
    pub pun_at: fn(source: &str, word: Span) -> Option<Pun>,
    /// Whether a word that does not lead to a declaration may have to be spelled as that is.
    pub may_name: fn(Declaration<'_>, &Namesake<'_>) -> bool,
    /// Another way to write a name.
    pub alternative_spelling: fn(name: &str) -> Option<String>,
    /// Whether a macro can make a member's name of a bare one.
    pub has_macros: bool,
    /// Whether a name in a pattern means a constant, if there is one in scope.
    pub patterns_match_constants: bool,
    /// Whether the language calls a member by its name, because of what else its type is or has.
    pub is_implied: fn(Declaration<'_>, &Text) -> bool,
    /// Lines of `Base…: member…`, for all that a library calls in the heirs of these. `*` is every type, and `.` the top
    /// of a file. A member may hold a `*`. Where methods alone make a subtype, it has its parameters' number after a `/`.
    pub required_members: &'static str,
    /// The words in a header that say that it overrides something.
    pub override_marks: &'static [&'static str],
    pub must_mark_overrides: bool,
    /// Whether its file has to be called what it is called.
    pub names_its_file: fn(Declaration<'_>) -> bool,
    /// How the lines above a declaration start that belong to it, and are not its doc comment.
    pub attached_lines: &'static [&'static str],
    /// The words before a declaration that belong to it, and lie outside its span.
    pub outer_modifiers: &'static [&'static str],
    /// Where the text ends that a declaration's last line only opens, as a here-document.
    pub trailer_end: fn(source: &str, declaration: Span) -> Option<usize>,
    /// Whether a literal may be indented like code, given the text after it.
    pub is_prose: fn(literal: &str, after: &str) -> bool,
    /// What a block must hold that holds nothing.
    pub empty_block: Option<&'static str>,
    /// The syntax errors that the grammar accepts.
    pub faults: fn(source: &str, &[Token]) -> Vec<Span>,
    /// Without this, a file has no code.
    pub code_opener: &'static str,
    /// Whether a character is read as itself in a file with this text.
    pub can_hold: fn(source: &str, char) -> bool,
    /// Where a file's declarations end, if something has to follow them.
    pub code_end: fn(source: &str) -> Option<usize>,
    /// Whether it is declared for use outside its module, given that what it stands in is.
    pub is_public: fn(&Exposure<'_>) -> bool,
}

impl EditRules {
    pub const PLAIN: Self = Self {
        keywords: "",
        members_may_be_keywords: false,
        keyword_escape: None,
        unescapable: "",
        name_marks: ["", "", ""],
        reach_of: |_, _| NameReach::Anywhere,
        shorthand: None,
        pun_at: |_, _| None,
        may_name: |_, _| false,
        alternative_spelling: |_| None,
        has_macros: false,
        patterns_match_constants: false,
        is_implied: |_, _| false,
        required_members: "",
        override_marks: &[],
        must_mark_overrides: false,
        names_its_file: |_| false,
        attached_lines: &[],
        outer_modifiers: &[],
        trailer_end: |_, _| None,
        is_prose: |_, _| false,
        empty_block: None,
        faults: |_, _| Vec::new(),
        code_opener: "",
        can_hold: |_, _| true,
        code_end: |_| None,
        is_public: |exposure| !exposure.leads_with_any(&["private"]),
    };

    pub fn is_keyword(&self, word: &str) -> bool {
        self.keywords.split_whitespace().any(|keyword| keyword == word)
    }

    /// Whether it is a directive for the declaration below it.
    pub fn is_attached(&self, line: &str) -> bool {
        self.attached_lines.iter().any(|start| line.trim_start().starts_with(start))
    }

    /// Each base in `required_members`, with its members.
    pub fn requirements(&self) -> impl Iterator<Item = (&'static str, Vec<&'static str>)> {
        let lines = self.required_members.lines().filter_map(|line| line.split_once(':'));
        lines.flat_map(|(bases, members)| {
            bases.split_whitespace().map(|base| (base, members.split_whitespace().collect()))
        })
    }
}

/// For a language in which it takes a word to make something public, but for what an interface or an enum lists.
pub fn is_marked_public(exposure @ Exposure { declaration, .. }: &Exposure<'_>) -> bool {
    let is_implied = matches!(declaration.kind, Kind::Variant | Kind::Module | Kind::Impl)
        || declaration.parent().is_some_and(|owner| owner.kind == Kind::Interface);
    !exposure.leads_with_any(&["private"]) && (is_implied || exposure.leads_with_any(&["public", "protected", "open"]))
}
