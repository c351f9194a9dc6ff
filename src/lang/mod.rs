//! Everything about each language, in a folder of its own. No other folder names one.

mod bash;
mod c;
#[cfg(test)]
mod cases;
mod catalog;
mod cpp;
mod csharp;
mod dart;
mod definition;
mod editing;
mod elixir;
mod go;
mod java;
mod javascript;
mod jvm;
mod kotlin;
mod lua;
mod markup;
mod php;
mod python;
mod resolution;
pub mod review;
mod ruby;
mod rust;
mod scala;
mod served;
mod svelte;
mod swift;
mod typescript;
mod vue;
mod zig;

pub use catalog::{Catalog, Language};
pub use definition::{Defines, KeyScope, LanguageDef, MemberRules, Subtyping};
pub use editing::{EditRules, NameReach, Namesake, Pun};
pub use resolution::{AWAITED, CALL, ELEMENT, Extensions, Files, KEY, LibraryResults, Located, ResolutionRules};
pub use served::{ServedRules, Sketch};

/// Any other language that servers.toml names is read through its server, by the plain rules.
pub const LANGUAGES: &[LanguageDef] = &[
    bash::DEFINITION,
    c::DEFINITION,
    cpp::DEFINITION,
    csharp::DEFINITION,
    dart::DEFINITION,
    elixir::DEFINITION,
    go::DEFINITION,
    java::DEFINITION,
    javascript::DEFINITION,
    kotlin::DEFINITION,
    lua::DEFINITION,
    php::DEFINITION,
    python::DEFINITION,
    ruby::DEFINITION,
    rust::DEFINITION,
    scala::DEFINITION,
    svelte::DEFINITION,
    swift::DEFINITION,
    typescript::DEFINITION,
    vue::DEFINITION,
    zig::DEFINITION,
];
