//! What a file says of its values and types, in words that every language shares.
//!
//! A term stands for a value, and is there for the sake of that value's type. So an annotation is a term too: that of
//! any value which has the type.

use std::collections::BTreeSet;

use parking_lot::Mutex;
use serde::{Deserialize, Deserializer, Serialize};

use super::{BindingId, FunctionId, ScopeId, ShapeId, Span, TermId, UseId, Word};

type StandardName = &'static str;

/// Each is spelled somewhere in this program, so there are only so many to keep.
fn interned<'de, D: Deserializer<'de>>(deserializer: D) -> Result<StandardName, D::Error> {
    static NAMES: Mutex<BTreeSet<StandardName>> = Mutex::new(BTreeSet::new());
    let (name, mut names) = (<&str>::deserialize(deserializer)?, NAMES.lock());
    let kept = names.get(name).copied().unwrap_or_else(|| String::leak(name.to_owned()));
    names.insert(kept);
    Ok(kept)
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Term {
    Unknown,
    /// `null`, or the result of what never returns.
    Nothing,
    Use(UseId),
    Binding(BindingId),
    /// A name from the language's table of its standard library.
    Standard(#[serde(deserialize_with = "interned")] StandardName),
    /// What the language's module rules make of this path.
    Module(Box<str>),
    /// A module within the file.
    Scope(ScopeId),
    /// What a module exports by default.
    Default(TermId),
    /// The type itself.
    Shape(ShapeId),
    /// An object literal, or a value of an inline type.
    Object(ShapeId),
    Function(FunctionId),
    /// What a method of this type is called on, which may be of a subtype.
    This(ShapeId),
    /// The same, seen as of the type's bases.
    Super(ShapeId),
    /// The same, seen as of the ancestors that come after this one.
    SuperOf(ShapeId, TermId),
    /// A value of this type.
    Instance(TermId),
    /// The type of this value.
    TypeOf(TermId),
    /// A type that takes these parameters.
    Generic(Box<[BindingId]>, TermId),
    /// A generic type or function with its arguments.
    Apply(TermId, Box<[TermId]>),
    /// Of `a[b]`: the first term if that is a generic one, with the arguments; otherwise the last, an element.
    Subscript(TermId, Box<[TermId]>, TermId),
    Call(Box<Call>),
    /// A member that the source uses without naming it, as a loop does an iterator's.
    Member(TermId, Box<str>),
    /// A tuple's element, or a function's parameter.
    Position(TermId, u32),
    Tuple(Box<[TermId]>),
    Either(Box<[TermId]>),
    Both(Box<[TermId]>),
    /// A value of the first type, whose arguments that are left open are those of the second.
    Completed(TermId, TermId),
    Arithmetic(TermId, TermId),
    /// A value, where it is known to fit a type or a constructor.
    Matched(TermId, TermId),
    /// The argument of this call, if what is called tests its type and said yes.
    Guarded(TermId),
    /// What `await` gives.
    Awaited(TermId),
    /// The value itself, if it was reached by reference, or else what it lends its members from.
    Dereferenced(TermId),
    /// What the function's body returns.
    Returned(FunctionId),
    /// What a call takes as its argument with this number.
    Parameter(TermId, u32),
    /// What this function is called on.
    Receiver(TermId),
    /// What this term's context wants it to be.
    Expected(TermId),
    /// A value that is whatever its context wants, as `new()` is.
    Contextual,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Call {
    pub callee: TermId,
    pub arguments: Vec<Argument>,
    /// Where it ends in the text.
    pub end: usize,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Argument {
    pub value: TermId,
    pub label: Option<Word>,
    /// It stands for any number of arguments.
    pub is_spread: bool,
    /// It follows the brackets, and is for the last parameter.
    pub is_trailing: bool,
}

impl From<TermId> for Argument {
    fn from(value: TermId) -> Self {
        Self { value, label: None, is_spread: false, is_trailing: false }
    }
}

/// A function, or the type of one.
#[derive(Serialize, Deserialize)]
pub struct Function {
    pub span: Span,
    pub type_parameters: Vec<BindingId>,
    /// The type of its first parameter, if a call through a value fills that in. `parameters` has only the others.
    pub receiver: Option<TermId>,
    pub parameters: Vec<Parameter>,
    pub result: TermId,
    /// Kept only where `result` depends on them.
    pub returns: Vec<TermId>,
    /// The type that a true result proves its first argument to have.
    pub guard: Option<TermId>,
    /// What `new` makes of it, where functions are constructors.
    pub constructs: Option<ShapeId>,
}

impl Function {
    /// With no parameters, and nothing known of its result.
    pub fn new(span: Span) -> Self {
        let (type_parameters, parameters, returns) = Default::default();
        Self {
            span,
            type_parameters,
            receiver: None,
            parameters,
            result: TermId::UNKNOWN,
            returns,
            guard: None,
            constructs: None,
        }
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Parameter {
    pub binding: Option<BindingId>,
    /// For one that takes the rest, the type of each.
    pub stated: TermId,
    pub takes: Takes,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Takes {
    One,
    OneOrNone,
    Rest,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
    pub struct ShapeTraits: u8 {
        /// Whatever has its members is of this type.
        const STRUCTURAL = 1;
        /// Its namesakes in the same module are further parts of it.
        const MERGES = 1 << 1;
        /// Something may replace the values that its body gives its fields, as a metaclass can.
        const REWRITES_FIELDS = 1 << 2;
        const INTERFACE = 1 << 3;
        /// A value can be converted to it, or from it, without a word.
        const CONVERTS = 1 << 4;
        /// A standard type that gives its heirs no members beside those in its table.
        const EMPTY = 1 << 5;
        /// No library's type is its heir.
        const FINAL = 1 << 6;
    }
}

/// Whatever has members: a class, an interface, an object literal, or a block that adds members to another type.
#[derive(Serialize, Deserialize)]
pub struct Shape {
    pub span: Span,
    /// Where it names its bases, or the type that it adds to.
    pub header: Span,
    pub name: Option<BindingId>,
    /// Each is the type that a parameter stands for. One that turns out to be no parameter does not count.
    pub type_parameters: Vec<TermId>,
    /// Those that lend it their members, nearest first.
    pub bases: Vec<TermId>,
    /// Those that only require members of it.
    pub interfaces: Vec<TermId>,
    /// For a block, the type that it adds to.
    pub extends: Option<TermId>,
    pub members: ScopeId,
    pub traits: ShapeTraits,
}

impl Shape {
    /// With no name and no bases.
    pub fn new(span: Span, members: ScopeId, traits: ShapeTraits) -> Self {
        let (header, (type_parameters, bases, interfaces)) = (Span::at(span.start()), Default::default());
        Self { span, header, name: None, type_parameters, bases, interfaces, extends: None, members, traits }
    }
}

/// Within a span, a test has shown more of what is spelled as `subject` than its declaration says.
#[derive(Serialize, Deserialize)]
pub struct Narrowing {
    pub subject: Word,
    pub within: Span,
    /// A value of the type that it has there.
    pub to: TermId,
    /// It does not have that type, rather.
    pub is_ruled_out: bool,
}
