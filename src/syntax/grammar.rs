use std::cell::RefCell;
use std::ops::ControlFlow;

use tree_sitter::{Language, ParseOptions, ParseState, Parser, Point, Range, Tree};

use super::budget::Budget;
use super::walk::Rules;
use super::{csharp, go, python, rust, typescript};
use crate::model::{Dialect, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grammar {
    TypeScript,
    Tsx,
    JavaScript,
    Rust,
    Python,
    Go,
    CSharp,
}

thread_local! {
    static PARSER: RefCell<Parser> = RefCell::new(Parser::new());
}

impl Grammar {
    pub fn for_file(dialect: Dialect, path: &str) -> Option<Self> {
        let is_tsx = || path.rsplit_once('.').is_some_and(|(_, extension)| extension.eq_ignore_ascii_case("tsx"));
        Some(match dialect {
            // `<T>x` is a cast in one and an element in the other.
            Dialect::TypeScript if is_tsx() => Self::Tsx,
            Dialect::TypeScript => Self::TypeScript,
            Dialect::JavaScript => Self::JavaScript,
            Dialect::Rust => Self::Rust,
            Dialect::Python => Self::Python,
            Dialect::Go => Self::Go,
            Dialect::CSharp => Self::CSharp,
            Dialect::C | Dialect::Cpp | Dialect::Java | Dialect::Other { .. } => return None,
        })
    }

    pub(super) fn dialect(self) -> Dialect {
        match self {
            Self::TypeScript | Self::Tsx => Dialect::TypeScript,
            Self::JavaScript => Dialect::JavaScript,
            Self::Rust => Dialect::Rust,
            Self::Python => Dialect::Python,
            Self::Go => Dialect::Go,
            Self::CSharp => Dialect::CSharp,
        }
    }

    pub(super) fn rules(self) -> &'static Rules {
        match self {
            Self::TypeScript | Self::Tsx | Self::JavaScript => &typescript::RULES,
            Self::Rust => &rust::RULES,
            Self::Python => &python::RULES,
            Self::Go => &go::RULES,
            Self::CSharp => &csharp::RULES,
        }
    }

    fn language(self) -> Language {
        Language::new(match self {
            Self::TypeScript => tree_sitter_typescript::LANGUAGE_TYPESCRIPT,
            Self::Tsx => tree_sitter_typescript::LANGUAGE_TSX,
            Self::JavaScript => tree_sitter_javascript::LANGUAGE,
            Self::Rust => tree_sitter_rust::LANGUAGE,
            Self::Python => tree_sitter_python::LANGUAGE,
            Self::Go => tree_sitter_go::LANGUAGE,
            Self::CSharp => tree_sitter_c_sharp::LANGUAGE,
        })
    }

    /// Parses `span` as if it were a whole file. Nodes keep their offsets in `source`. `None` once time is up.
    pub(super) fn parse(self, source: &[u8], span: Span, budget: &Budget) -> Option<Tree> {
        PARSER.with_borrow_mut(|parser| {
            parser.set_language(&self.language()).expect("the embedded grammars match the library");
            // Nothing here reads rows, but error recovery prices them, and aborts if they are absurd.
            let bytes = &source[span.range()];
            let last_line = memchr::memrchr(b'\n', bytes).map_or(0, |at| at + 1);
            let (start_point, end_point) =
                (Point::new(0, 0), Point::new(memchr::memchr_iter(b'\n', bytes).count(), bytes.len() - last_line));
            let range = Range { start_byte: span.start(), end_byte: span.end(), start_point, end_point };
            parser.set_included_ranges(&[range]).expect("a single range is in order");
            let mut in_time = |_: &ParseState| {
                if budget.is_spent() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            };
            let mut read = |at: usize, _| source.get(at..span.end()).unwrap_or_default();
            parser.parse_with_options(&mut read, None, Some(ParseOptions::new().progress_callback(&mut in_time)))
        })
    }
}
