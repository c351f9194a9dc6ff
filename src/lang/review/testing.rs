//! What a language's tests look like, and what their runner calls them.

use super::signature::{HeaderRules, Signature};
use crate::lang::resolution::Files;
use crate::model::{Declaration, Outline, Span, Text};
use crate::syntax::Spelling;

pub struct TestFile<'a> {
    pub files: &'a dyn Files,
    pub path: &'a str,
    pub text: &'a Text,
    pub outline: &'a Outline,
    pub spelling: &'a Spelling,
    pub headers: &'a HeaderRules,
    /// The names of a class's bases at any remove that are not the project's.
    pub foreign_bases: &'a dyn Fn(Declaration<'_>) -> Vec<String>,
}

impl<'a> TestFile<'a> {
    pub fn signature(&self, declaration: Declaration<'a>) -> Signature<'a> {
        Signature::read(declaration, self.text, self.spelling, self.headers)
    }

    /// Whether one of these words stands in what precedes its name.
    pub fn is_marked(&self, declaration: Declaration<'a>, words: &[&str]) -> bool {
        let lead = self.text.slice(Span::new(declaration.span.start(), declaration.name_span.start()));
        words.iter().any(|word| lead.contains(word)) && {
            let signature = self.signature(declaration);
            words.iter().any(|word| signature.is_annotated(word))
        }
    }

    pub fn functions(&self) -> impl Iterator<Item = Declaration<'a>> {
        self.outline.iter().filter(|one| one.kind.is_callable() && !one.is_local())
    }
}

/// Code that a runner calls, where no other code does.
pub struct TestPart {
    pub span: Span,
    /// Where its name or title stands.
    pub name: Span,
    pub role: TestRole,
    /// Where it may name the fixtures that it asks for.
    pub requests: Vec<Span>,
}

pub enum TestRole {
    /// With its id, as the runner takes it.
    Test(String),
    /// A test that runs only as a member of the heirs of its class.
    Inherited,
    /// It runs before or after each test within this span.
    Setup(Span),
    /// It runs for each test in the files of its folder, and if it `is_deep` in those below.
    SharedSetup { is_deep: bool },
    /// It runs for each part that asks for this name, in its own file or with `below` in this folder.
    Fixture { name: String, below: Option<String> },
}

impl TestPart {
    pub fn of(declaration: Declaration<'_>, role: TestRole) -> Self {
        let holders = std::iter::once(declaration).chain(declaration.ancestors());
        let requests = holders.map(|one| Span::new(one.span.start(), one.header.end())).collect();
        Self { span: declaration.span, name: declaration.name_span, role, requests }
    }

    /// With the id that it has in its own class, if any.
    pub fn test(declaration: Declaration<'_>, id: Option<String>) -> Self {
        Self::of(declaration, id.map_or(TestRole::Inherited, TestRole::Test))
    }

    /// For the tests of its own class, or of the whole file.
    pub fn setup(declaration: Declaration<'_>) -> Self {
        Self::of(
            declaration,
            TestRole::Setup(declaration.parent().map_or(Span::new(0, usize::MAX), |owner| owner.span)),
        )
    }
}

#[derive(Clone, Copy)]
pub struct TestRules {
    /// What takes the ids. Empty where tests are not known.
    pub runner: &'static str,
    pub parts: fn(&TestFile<'_>) -> Vec<TestPart>,
    /// The id of a test in a class. `None` if the runner does not run that class.
    pub id_in: for<'a> fn(&TestFile<'a>, class: Declaration<'a>, test: &str) -> Option<String>,
}

impl TestRules {
    pub const PLAIN: Self = Self { runner: "", parts: |_| Vec::new(), id_in: |_, _, _| None };
}
