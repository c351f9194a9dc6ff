//! All that one text says of its names. It depends on no other file, so it serves any root and any revision.

use std::ops::{Index, IndexMut};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{
    BindingId, Call, Function, FunctionId, Narrowing, Outline, ScopeId, Shape, ShapeId, Span, Term, TermId, UseId, Word,
};

#[derive(Serialize, Deserialize)]
pub struct FileFacts {
    /// It is stored by itself.
    #[serde(skip)]
    pub outline: Arc<Outline>,
    /// The first is the whole file.
    pub scopes: Vec<LexicalScope>,
    /// The scope that importers see.
    pub exports: ScopeId,
    /// The scope of the imports that stand in every file of its project.
    pub global_imports: Option<ScopeId>,
    pub bindings: Vec<Binding>,
    pub uses: Vec<Use>,
    pub terms: Vec<Term>,
    pub functions: Vec<Function>,
    pub shapes: Vec<Shape>,
    /// For a term whose type depends on where it stands, what is wanted there.
    pub contexts: FxHashMap<TermId, TermId>,
    pub narrowings: Vec<Narrowing>,
    pub loops: Vec<Span>,
    /// Documentation that stands at the start of a body.
    pub docstrings: Vec<Span>,
    /// What was not read, in order. Nothing in it is among these facts.
    pub omitted: Vec<Span>,
    /// The names of the methods in that, sorted by word.
    pub omitted_members: Vec<(Word, Span)>,
    bindings_by_name: Vec<BindingId>,
    bindings_by_position: Vec<BindingId>,
    uses_by_position: Vec<UseId>,
}

/// Says which list of the facts each id is an index into.
macro_rules! lists {
    ($($id:ident: $list:ident of $item:ty,)*) => {$(
        impl Index<$id> for FileFacts {
            type Output = $item;

            fn index(&self, id: $id) -> &$item {
                &self.$list[id.0 as usize]
            }
        }

        impl IndexMut<$id> for FileFacts {
            fn index_mut(&mut self, id: $id) -> &mut $item {
                &mut self.$list[id.0 as usize]
            }
        }

        impl Fact for $item {
            type Id = $id;

            fn add_to(self, facts: &mut FileFacts) -> $id {
                facts.$list.push(self);
                (facts.$list.len() - 1).into()
            }
        }
    )*};
}

lists! {
    ScopeId: scopes of LexicalScope,
    BindingId: bindings of Binding,
    UseId: uses of Use,
    TermId: terms of Term,
    FunctionId: functions of Function,
    ShapeId: shapes of Shape,
}

pub trait Fact {
    type Id;

    fn add_to(self, facts: &mut FileFacts) -> Self::Id;
}

/// The name of a constructor that has none of its own.
pub const CONSTRUCTOR: &str = ".ctor";
/// The name of what a module exports by default.
pub const DEFAULT_EXPORT: &str = "default";
/// The name of what a module exports in its own place.
pub const WHOLE_EXPORT: &str = "=";

#[derive(Serialize, Deserialize)]
pub struct LexicalScope {
    pub span: Span,
    pub kind: ScopeKind,
    pub parent: Option<ScopeId>,
    /// The type whose members it holds.
    pub shape: Option<ShapeId>,
    pub globs: Vec<Glob>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ScopeKind {
    Block,
    /// What is hoisted stops here.
    Function,
    /// The same, and the scopes inside it do not see its names.
    Class,
    /// A type's body, in which its members and its bases' need no receiver.
    Members,
    /// It does not see the names around it.
    Module,
    /// Every file that opens this path shares its types.
    Namespace(Box<str>),
    /// The members of this value need no receiver in it. A local comes before them, even one from further out.
    Receiver(TermId),
}

/// An import of all that a module or a type has.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Glob {
    pub of: TermId,
    pub takes_private: bool,
    /// It does not pass on what it brings in.
    pub is_private: bool,
}

bitflags::bitflags! {
    /// A use can mean only what shares a space with it.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
    pub struct Space: u16 {
        const VALUE = 1;
        const TYPE = 1 << 1;
        const MACRO = 1 << 2;
        /// Only where a field and a method can have one name.
        const FIELD = 1 << 3;
        /// Only where a function and a variable can have one name.
        const METHOD = 1 << 4;
        /// A function that is read, or assigned to, as if it were a field.
        const GETTER = 1 << 5;
        const SETTER = 1 << 6;
        /// What is reached as a member of a type that does not declare it.
        const EXTENSION = 1 << 7;
        /// What is named after a word or a mark that says what it is, as in `struct a` and `$a`.
        const MARKED = 1 << 8;
        /// A field that only its own language can reach.
        const INTERNAL = 1 << 9;
        /// A method by which another language reaches a field.
        const ACCESSOR = 1 << 10;
    }

    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
    pub struct BindingTraits: u16 {
        const STATIC = 1;
        /// A glob does not import it.
        const PRIVATE = 1 << 1;
        /// Its namesakes in the scope are one variable with it, and the flow of control says whose value that has.
        const ASSIGNED = 1 << 2;
        /// It may be given other values than the facts show.
        const VARIES = 1 << 3;
        /// Its namesakes are other symbols, and a call's arguments choose among them.
        const OVERLOAD = 1 << 4;
        /// It is made from tokens alone, and may be no binding.
        const GUESSED = 1 << 5;
        /// A function that is called as if it were a member of its first parameter.
        const EXTENSION = 1 << 6;
        /// A value of the type need not have it.
        const OPTIONAL = 1 << 7;
        /// Only the interface that it is written for has it as a member.
        const EXPLICIT = 1 << 8;
        /// It only says how a later namesake can be called.
        const SIGNATURE = 1 << 9;
        /// Only some builds have it.
        const CONDITIONAL = 1 << 10;
        /// A parameter whose argument must name it, unless that is a trailing one.
        const LABELLED = 1 << 11;
    }
}

/// A place that gives a name its meaning.
#[derive(Serialize, Deserialize)]
pub struct Binding {
    pub name: Span,
    /// What its uses spell.
    pub word: Word,
    pub role: Role,
    pub space: Space,
    pub traits: BindingTraits,
    pub scope: ScopeId,
    pub visible_from: u32,
    /// For a type that its namesakes differ from in nothing else, how many it has.
    pub type_parameters: u8,
    /// The block that it stands in. What follows it there runs after it.
    pub block: Span,
    /// For a type parameter, its bound.
    pub stated: Option<TermId>,
    /// For a type parameter, its default.
    pub value: TermId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    Parameter,
    TypeParameter,
    Variable,
    Field,
    Function,
    Constructor,
    Type,
    Module,
    /// Another name for what its value means. An export is one too.
    Import,
}

#[derive(Serialize, Deserialize)]
pub struct Use {
    pub name: Span,
    pub scope: ScopeId,
    pub form: UseForm,
    pub space: Space,
    /// With its receiver, if it has one: all of `a.b` for `b`.
    pub start: u32,
    pub call: Option<TermId>,
    pub type_arguments: u8,
    /// Whether it names what annotates a declaration.
    pub is_annotation: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum UseForm {
    Bare,
    /// It follows this receiver.
    Member(TermId),
    /// It names a parameter of this function or a field of this type, as the first `a` in `f(a=a)` does.
    Label(TermId),
    /// It stands for this module, or is a keyword that stands for this type.
    Means(TermId),
    /// What stands around it was not understood.
    Unparsed,
}

impl FileFacts {
    /// With nothing yet but its outline and the scope of the whole file.
    pub fn new(outline: Arc<Outline>, length: usize) -> Self {
        let span = Span::new(0, length);
        Self {
            outline,
            scopes: vec![LexicalScope { span, kind: ScopeKind::Module, parent: None, shape: None, globs: Vec::new() }],
            exports: ScopeId::FILE,
            global_imports: None,
            bindings: Vec::new(),
            uses: Vec::new(),
            terms: vec![Term::Unknown, Term::Nothing],
            functions: Vec::new(),
            shapes: Vec::new(),
            contexts: FxHashMap::default(),
            narrowings: Vec::new(),
            loops: Vec::new(),
            docstrings: Vec::new(),
            omitted: Vec::new(),
            omitted_members: Vec::new(),
            bindings_by_name: Vec::new(),
            bindings_by_position: Vec::new(),
            uses_by_position: Vec::new(),
        }
    }

    pub fn add<F: Fact>(&mut self, fact: F) -> F::Id {
        fact.add_to(self)
    }

    /// Questions by name or position see only what was added before this.
    pub fn sort(&mut self) {
        let mut by_position: Vec<BindingId> = (0..self.bindings.len()).map(BindingId::from).collect();
        by_position.sort_by_key(|&id| self[id].name);
        let mut by_name = by_position.clone();
        by_name.sort_by_key(|&id| (self[id].scope, self[id].word));
        let mut uses: Vec<UseId> = (0..self.uses.len()).map(UseId::from).collect();
        uses.sort_by_key(|&id| self[id].name.start());
        (self.bindings_by_position, self.bindings_by_name, self.uses_by_position) = (by_position, by_name, uses);
        self.narrowings.sort_by_key(|narrowing| (narrowing.subject, narrowing.within.start()));
    }

    /// In order of position.
    pub fn bindings_named(&self, scope: ScopeId, word: Word) -> &[BindingId] {
        equal_range(&self.bindings_by_name, |&id| (self[id].scope, self[id].word), (scope, word))
    }

    pub fn bindings_in(&self, scope: ScopeId) -> &[BindingId] {
        equal_range(&self.bindings_by_name, |&id| self[id].scope, scope)
    }

    pub fn bindings_at(&self, word: Span) -> &[BindingId] {
        overlapping(&self.bindings_by_position, word, |id| self[id].name)
    }

    /// There are two where one word names a variable and a field, as in `{ a }`.
    pub fn uses_at(&self, span: Span) -> &[UseId] {
        overlapping(&self.uses_by_position, span, |id| self[id].name)
    }

    pub fn narrowings_of(&self, subject: Word) -> &[Narrowing] {
        equal_range(&self.narrowings, |narrowing| narrowing.subject, subject)
    }

    /// Whether `word` is a name in code, and not one in a comment or a string.
    pub fn is_name(&self, word: Span) -> bool {
        !self.uses_at(word).is_empty()
            || !self.bindings_at(word).is_empty()
            || self.outline.named_at(word.start()).is_some()
    }

    pub fn call_of(&self, id: UseId) -> Option<&Call> {
        match &self[self[id].call?] {
            Term::Call(call) => Some(call),
            _ => None,
        }
    }

    pub fn call_at(&self, word: Span) -> Option<&Call> {
        self.uses_at(word).iter().find_map(|&id| self.call_of(id))
    }

    /// `scope` and those around it, innermost first.
    pub fn scopes_around(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&inner| self[inner].parent)
    }
}

fn equal_range<T, K: Ord>(sorted: &[T], key_of: impl Fn(&T) -> K, key: K) -> &[T] {
    let later = &sorted[sorted.partition_point(|item| key_of(item) < key)..];
    &later[..later.partition_point(|item| key_of(item) == key)]
}

/// Of `ids`, whose spans are in order and either equal or apart.
fn overlapping<T: Copy>(ids: &[T], span: Span, span_of: impl Fn(T) -> Span) -> &[T] {
    let later = &ids[ids.partition_point(|&id| span_of(id).end() <= span.start())..];
    &later[..later.partition_point(|&id| span_of(id).start() < span.end())]
}
