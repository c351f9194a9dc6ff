//! What the resolver asks of a language: where its modules are, and how its members and libraries behave.

use std::sync::Arc;

use serde_json::Value;

use crate::model::{CONSTRUCTOR, Declaration, Kind};
use crate::syntax::Grammar;
use crate::workspace::{RelativePath, folder_of, followed};

/// The files of one root, as one call sees them.
pub trait Files {
    fn has(&self, path: &str) -> bool;

    /// Whether any file lies below it.
    fn has_folder(&self, folder: &str) -> bool;

    /// The files with this name, in any folder.
    fn named(&self, name: &str) -> Arc<[RelativePath]>;

    /// What `parse` makes of a file, which is read once for each call.
    fn manifest(&self, path: &str, parse: fn(&str) -> Option<Value>) -> Option<Arc<Value>>;
}

/// Where an import leads.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Located {
    File(String),
    /// A package that has no file of its own.
    Folder(String),
    /// Out of the root.
    Library,
    Unknown,
}

/// What a library can hand back, when it has been handed nothing of the project's.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LibraryResults {
    /// Only a constructor's result is known to be the library's.
    Anything,
    /// A value of its own, which may hold anything, since the code that follows can decide its type arguments.
    OwnContainers,
    OwnValues,
}

/// How code outside a type's declaration can give it members.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extensions {
    None,
    /// By a function in an imported namespace, which is called as a member of its first parameter.
    InNamespaces,
    /// By a function or a property with a receiver, wherever its name is in scope.
    InScope,
    /// By a block that names the type.
    Blocks,
    /// By declaring the type again.
    Reopening,
}

#[derive(Clone, Copy)]
pub struct Forwarded {
    pub called: &'static str,
    pub interface: &'static str,
    pub runs: &'static str,
}

type Includes = fn(&dyn Files, path: &str) -> Vec<String>;

#[derive(Clone, Copy)]
pub struct ResolutionRules {
    /// Takes a module's path as the language's facts have it.
    pub locate: fn(&dyn Files, from: &str, module: &str) -> Located,
    /// What a module that does not bind `name` has under it all the same. `module` is a file or a folder.
    pub submodule: fn(&dyn Files, module: &str, name: &str) -> Located,
    /// The module that a name stands for everywhere, with no import.
    pub ambient_module: fn(&dyn Files, from: &str, name: &str) -> Located,
    /// The module that a person means by these steps, as an import from anywhere would write them.
    pub named_module: fn(&dyn Files, steps: &[&str]) -> Located,
    /// The namespace that has it as a member, with dots between the steps.
    pub namespace_of: fn(Declaration<'_>) -> Option<String>,
    /// Where a file sees only what it includes: the files that its own text names.
    pub includes: Option<Includes>,
    /// The words beside its name that a use of it can spell.
    pub other_spellings: fn(Declaration<'_>) -> Vec<String>,
    /// Whether an import of a folder can mean the package in it that has this name.
    pub is_importable: fn(package: &str) -> bool,
    /// Words of which an import of this file spells one, beside its own name and its folder's.
    pub other_module_names: fn(&dyn Files, path: &str) -> Vec<String>,
    /// Whether a word may be given another name where it stands, by the text before it and after it.
    pub may_rename: fn(before: &str, after: &str) -> bool,
    /// Whether it declares a library's name, or a further member of a library's type.
    pub adds_to_library: fn(Declaration<'_>) -> bool,
    /// Declarations of the standard library's containers and global names, in the language itself.
    pub standard: Option<(&'static str, &'static Grammar)>,
    /// The type in `standard` whose members every value has.
    pub universal_type: Option<&'static str>,
    /// The type in `standard` whose members a tuple has.
    pub tuple_type: Option<&'static str>,
    /// The member that a call of a value runs, where it has a name.
    pub call_member: Option<&'static str>,
    /// The method with which a value in a class's body gives something else in its place.
    pub intercepts_access: Option<&'static str>,
    /// The member that a call of a type runs.
    pub constructor: &'static str,
    /// Words that, when called, run a constructor without naming its type.
    pub constructing_words: &'static [&'static str],
    /// The method whose result lends its members to a value that lacks them.
    pub dereference: Option<&'static str>,
    /// A library's method that only runs one which the project writes for an interface.
    pub forwarded: Option<Forwarded>,
    pub library_results: LibraryResults,
    /// Libraries that hand back only values of their own, whatever they are handed, with spaces between them.
    pub self_contained_modules: &'static str,
    /// Whether a value can have members that its type does not declare, and a module can be a value.
    pub is_dynamic: bool,
    /// Whether a type and its values have separate members.
    pub has_static_side: bool,
    /// Whether a type and a value of one name in one scope are parts of one symbol.
    pub merges_namesakes: bool,
    /// Whether a function is generic in any type variable that its header mentions.
    pub has_implicit_generics: bool,
    /// Whether a library's generic type can have its argument's members.
    pub has_transparent_generics: bool,
    pub extensions: Extensions,
    /// Whether an overload that takes a base of the argument's type comes before one that is generic in it.
    pub prefers_specific_parameters: bool,
    pub overloads_operators: bool,
    /// Whether only a literal's type says if the `a` in `T{a: 1}` is a field or an expression.
    pub labels_may_be_keys: bool,
    /// Whether what one file imports can stand in every file of its project, and the word that says so.
    pub global_import: Option<&'static str>,
    /// What a name may leave off the end of a type's, where that type annotates a declaration.
    pub annotation_suffix: Option<&'static str>,
}

impl ResolutionRules {
    pub const PLAIN: Self = Self {
        locate: |_, _, _| Located::Unknown,
        submodule: |_, _, _| Located::Unknown,
        ambient_module: |_, _, _| Located::Unknown,
        other_module_names: |_, _| Vec::new(),
        named_module: |_, _| Located::Unknown,
        may_rename: |_, after| is_followed_by_as(after),
        namespace_of: |_| None,
        includes: None,
        other_spellings: |_| Vec::new(),
        is_importable: |_| true,
        adds_to_library: |_| false,
        standard: None,
        tuple_type: None,
        call_member: None,
        intercepts_access: None,
        universal_type: None,
        constructor: CONSTRUCTOR,
        constructing_words: &[],
        dereference: None,
        forwarded: None,
        library_results: LibraryResults::Anything,
        is_dynamic: false,
        has_static_side: false,
        merges_namesakes: false,
        self_contained_modules: "",
        has_implicit_generics: false,
        has_transparent_generics: true,
        extensions: Extensions::None,
        prefers_specific_parameters: false,
        overloads_operators: true,
        labels_may_be_keys: false,
        global_import: None,
        annotation_suffix: None,
    };
}

/// The member that a call of a value runs.
pub const CALL: &str = "()";
/// In a table of a standard library, the members that say what `await`, a loop and an index give, and a loop's key.
pub const AWAITED: &str = "_awaited";
pub const ELEMENT: &str = "_element";
pub const AT: &str = "_at";
pub const KEY: &str = "_key";

pub fn is_followed_by_as(after: &str) -> bool {
    after.trim_start().strip_prefix("as").is_some_and(|rest| rest.starts_with(char::is_whitespace))
}

/// The part of a word's line that stands before it.
pub fn line_before(before: &str) -> &str {
    before.rsplit(['\n', '\r']).next().unwrap_or_default()
}

/// For a language whose files say which package they are in.
pub fn package_of(declaration: Declaration<'_>) -> Option<String> {
    let is_at_top = declaration.parent().is_none() && !declaration.is_local() && declaration.kind != Kind::Impl;
    is_at_top.then(|| declaration.outline().package.clone())
}

/// Of the files whose path ends with `name`, the one that has the most folders in common with `from`.
pub fn nearest_named(files: &dyn Files, from: &str, name: &str) -> Option<String> {
    let in_common = |path: &str| path.split('/').zip(from.split('/')).take_while(|(a, b)| a == b).count();
    let all = files.named(name);
    all.iter().min_by_key(|path| (std::cmp::Reverse(in_common(path)), path.len())).map(|path| path.to_string())
}

/// The file that a path leads to from the folder of another.
pub fn beside(files: &dyn Files, from: &str, path: &str) -> Option<String> {
    followed(folder_of(from), path).filter(|path| files.has(path))
}
