//! A file's declarations. Every tool is a view of these.

use std::ops::Deref;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::key::{self, Descriptor, IMPL, Suffix};
use super::{Kind, Span, base_name, is_word_character};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
    pub struct Traits: u32 {
        /// Inside a function body or an expression.
        const LOCAL = 1;
        /// One of several names in a statement.
        const DECLARATOR = 1 << 1;
        /// A variable or field by its key, whatever kind its value gives it.
        const BINDING = 1 << 2;
        const STATIC = 1 << 3;
        /// Its type, or its result's, comes from its body.
        const INFERRED = 1 << 4;
        /// The compiler may evaluate its body, so a type can depend on it.
        const CONSTANT = 1 << 5;
        const GENERATOR = 1 << 6;
        /// A function whose result leaks the auto traits of its body.
        const LEAKS_AUTO_TRAITS = 1 << 7;
        const CONST_EVALUATED = 1 << 8;
        /// Its body is compiled as part of each caller.
        const EXPANDED = 1 << 9;
        /// Its name may start with its owner's, as in `M.add` or `self.open`.
        const OWNER_IN_NAME = 1 << 10;
        /// A function that is named after what it is assigned to. The keys of its locals do not mention it.
        const BORROWS_NAME = 1 << 11;
        /// It only announces what another declaration defines.
        const PROTOTYPE = 1 << 12;
        /// It belongs to what stands around its function, as a constructor's parameter that is a field does.
        const PROMOTED = 1 << 13;
        /// A step of its key may spell several names, as `A::B` and `self.open` do.
        const JOINED_STEPS = 1 << 14;
        /// Only its own file sees it, and a file that includes that one.
        const PRIVATE = 1 << 15;
        /// Each caller compiles or evaluates its body anew, so that is part of what the caller is checked against.
        const INSTANTIATED = 1 << 16;
    }
}

/// A declaration as it is stored. Its strings are spans of the outline's pool.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub kind: Kind,
    pub traits: Traits,
    pub span: Span,
    pub name_span: Span,
    /// The part of `span` that callers depend on.
    pub header: Span,
    pub body: Option<Span>,
    /// The statement that it shares with other declarators; otherwise `span`.
    pub statement: Span,
    /// The doc comment directly above `statement`.
    pub doc: Option<Span>,
    /// The line of the name, from 1.
    pub line: u32,
    /// A fingerprint of what its signature takes from outside `header`, such as a shared type.
    pub shared_header: u32,
    /// The same for its value, such as an implicit `iota`.
    pub shared_value: u32,
    /// Equal for declarations whose descriptors are equal.
    pub descriptors_hash: u64,
    pub(super) parent: Option<u32>,
    pub(super) name: Span,
    pub(super) own_descriptors: Span,
    pub(super) signature: Span,
    pub(super) bases: Span,
}

/// What caused an outline's problems.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Obstacle {
    Syntax,
    /// A server placed a symbol outside the text.
    Server,
    Nesting,
    /// This one is no fact about the text alone, so it is not stored.
    Time,
}

/// The declarations of one text, in order of position, owners first.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Outline {
    pub text_hash: u64,
    /// A hash of the macros from headers that it depends on, or 0.
    pub macro_context: u64,
    /// `syntax`, or the name of a server.
    pub origin: String,
    pub generated_at: SystemTime,
    /// The package that the file says it is in.
    pub package: String,
    /// Whether the file says that a program wrote it.
    pub is_generated: bool,
    /// Whether the text's encoding was guessed, so that a name that is not ASCII may be misread.
    pub is_guessed: bool,
    /// Whether `problems` may lack syntax errors that hide no declaration.
    pub is_skimmed: bool,
    /// Where the source could not be understood, in order.
    pub problems: Vec<Span>,
    pub obstacle: Obstacle,
    /// The words around the problems: any of them may be a declaration that was lost.
    pub doubtful_words: String,
    /// Macro invocations that stand where a declaration can.
    pub invocations: Vec<Span>,
    /// What stands under a condition, with a fingerprint of that condition. In order.
    pub conditions: Vec<(Span, u32)>,
    pub(super) pool: String,
    pub(super) rows: Vec<Row>,
}

/// That of no text.
impl Default for Outline {
    fn default() -> Self {
        let (origin, package, problems, doubtful_words, invocations, conditions, pool, rows) = Default::default();
        Self {
            text_hash: 0,
            macro_context: 0,
            origin,
            generated_at: SystemTime::UNIX_EPOCH,
            package,
            is_generated: false,
            is_guessed: false,
            is_skimmed: false,
            problems,
            obstacle: Obstacle::Syntax,
            doubtful_words,
            invocations,
            conditions,
            pool,
            rows,
        }
    }
}

impl Outline {
    /// The `origin` of an outline from an embedded grammar.
    pub const SYNTAX: &str = "syntax";

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn get(&self, index: usize) -> Declaration<'_> {
        Declaration { outline: self, index }
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Declaration<'_>> {
        (0..self.len()).map(|index| self.get(index))
    }

    /// The declarations that hold `offset`, innermost first.
    pub fn around(&self, offset: usize) -> impl Iterator<Item = Declaration<'_>> {
        let last_started = self.rows.partition_point(|row| row.span.start() <= offset).checked_sub(1);
        let chain = std::iter::successors(last_started.map(|index| self.get(index)), |inner| inner.parent());
        chain.filter(move |declaration| declaration.span.holds(offset))
    }

    /// The innermost declaration with a key that holds `offset`.
    pub fn named_around(&self, offset: usize) -> Option<Declaration<'_>> {
        self.around(offset).find(|declaration| !declaration.is_anonymous())
    }

    /// The declaration whose name stands at `offset`.
    pub fn named_at(&self, offset: usize) -> Option<Declaration<'_>> {
        // `a.f = () => {}` and `impl T` also use the names that they go by.
        let gives_name = |one: &Declaration<'_>| {
            one.kind != Kind::Impl && !one.traits.contains(Traits::BORROWS_NAME | Traits::LOCAL)
        };
        self.around(offset).find(|declaration| declaration.name_span.holds(offset) && gives_name(declaration))
    }

    /// Whether a search could miss one of its declarations.
    pub fn is_doubtful(&self) -> bool {
        !self.doubtful_words.is_empty() || self.is_guessed
    }

    pub fn has_problem_in(&self, span: Span) -> bool {
        let first = self.problems.partition_point(|problem| problem.end() < span.start());
        let touching = self.problems[first..].iter().take_while(|problem| problem.touches(span));
        touching.into_iter().any(|problem| problem.is_empty() || problem.overlaps(span))
    }
}

#[derive(Clone, Copy)]
pub struct Declaration<'a> {
    outline: &'a Outline,
    pub index: usize,
}

impl Deref for Declaration<'_> {
    type Target = Row;

    fn deref(&self) -> &Row {
        &self.outline.rows[self.index]
    }
}

impl<'a> Declaration<'a> {
    pub fn outline(self) -> &'a Outline {
        self.outline
    }

    /// Empty for an anonymous function.
    pub fn name(self) -> &'a str {
        self.name.of(&self.outline.pool)
    }

    /// What its uses spell.
    pub fn short_name(self) -> &'a str {
        let name = self.name();
        let is_word = |part: &str| !part.is_empty() && part.chars().all(is_word_character);
        let split = name.rsplit_once(['.', ':']).filter(|_| self.traits.contains(Traits::OWNER_IN_NAME));
        split.filter(|(owners, _)| owners.split(['.', ':']).all(is_word)).map_or(name, |(_, own)| own)
    }

    /// Where that stands.
    pub fn short_name_offset(self) -> usize {
        let is_whole = self.short_name().len() == self.name.len();
        self.name_span.start() + if is_whole { 0 } else { self.name_span.len().saturating_sub(self.short_name().len()) }
    }

    pub fn signature(self) -> &'a str {
        self.signature.of(&self.outline.pool)
    }

    /// What it extends or implements, each as it is written but for its arguments.
    pub fn bases(self) -> impl Iterator<Item = &'a str> {
        self.bases.of(&self.outline.pool).lines()
    }

    pub fn is_anonymous(self) -> bool {
        self.name.is_empty()
    }

    pub fn is_local(self) -> bool {
        self.traits.contains(Traits::LOCAL)
    }

    pub fn parent(self) -> Option<Self> {
        self.parent.map(|index| self.outline.get(index as usize))
    }

    /// Innermost first.
    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        std::iter::successors(self.parent(), |inner| inner.parent())
    }

    pub fn descendants(self) -> impl Iterator<Item = Self> {
        let later = (self.index + 1..self.outline.len()).map(move |index| self.outline.get(index));
        later.take_while(move |other| other.parent.is_some_and(|parent| parent as usize >= self.index))
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        self.descendants().filter(move |other| other.parent == Some(self.index as u32))
    }

    /// What it adds to its parent's descriptors.
    pub fn own_descriptors(self) -> &'a str {
        self.own_descriptors.of(&self.outline.pool)
    }

    /// Its key without the scope that its file gives it.
    pub fn descriptors(self) -> String {
        let is_constructor = |parent: &Self| self.traits.contains(Traits::PROMOTED) && parent.kind.is_callable();
        let mut pieces: Vec<&str> = self
            .ancestors()
            .skip_while(is_constructor)
            .map(|owner| member_prefix(owner.own_descriptors(), owner.traits))
            .collect();
        pieces.reverse();
        pieces.push(self.own_descriptors());
        pieces.concat()
    }

    /// The descriptors of its key, parsed.
    pub fn path(self) -> Vec<Descriptor> {
        key::parse_descriptors(&self.descriptors()).unwrap_or_default()
    }

    /// The names of its namespaces and owners, then its own. An `impl` stands for its type.
    pub fn name_path(self) -> Vec<String> {
        let named = self.path().into_iter().filter(|step| !matches!(step.suffix, Suffix::TypeParameter | Suffix::Meta));
        if !self.traits.contains(Traits::JOINED_STEPS) {
            return named.map(|step| step.plain_name().to_owned()).collect();
        }
        let names = named.flat_map(|step| step.name.split([':', '.', '\\']).map(str::to_owned).collect::<Vec<_>>());
        names.filter(|name| !name.is_empty() && name != "self").collect()
    }

    pub fn qualified_name(self) -> String {
        if self.kind == Kind::Impl { self.name().to_owned() } else { self.name_path().join(".") }
    }

    /// The trait or interface that an `impl`, its member, or an explicit member is written for.
    pub fn implemented(self) -> Option<String> {
        let named = self.path().into_iter().rfind(|step| step.suffix == Suffix::TypeParameter && step.name != "static");
        named.map(|step| base_name(&step.name).to_owned())
    }

    /// The names of its namespaces and owners, with dots between them.
    pub fn owners(self) -> String {
        self.name_path().split_last().map(|(_, owners)| owners.join(".")).unwrap_or_default()
    }

    /// The qualified name of what it is a member of.
    pub fn container(self) -> Option<String> {
        if self.parent.is_none() && self.own_descriptors.len() <= self.name.len() + "#".len() {
            return None;
        }
        Some(self.owners()).filter(|owners| !owners.is_empty() && (self.kind != Kind::Module || self.parent.is_some()))
    }
}

/// What a declaration adds to its members' keys. The members of an `impl` belong to its type, not to the block.
pub(super) fn member_prefix(own_descriptors: &str, traits: Traits) -> &str {
    if traits.contains(Traits::BORROWS_NAME) {
        return "";
    }
    own_descriptors.strip_suffix(':').and_then(|rest| rest.strip_suffix(IMPL)).unwrap_or(own_descriptors)
}
