use serde::Deserialize;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
pub enum LineComment {
    #[default]
    #[serde(rename = "//")]
    Slashes,
    #[serde(rename = "#")]
    Hash,
    #[serde(rename = "--")]
    Dashes,
}

/// The rules of a language that hold whichever backend reads it: how it is lexed and what tells its names apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dialect {
    TypeScript,
    JavaScript,
    Rust,
    Python,
    Go,
    CSharp,
    C,
    Cpp,
    Java,
    /// A language known only from `servers.toml`.
    Other {
        comment: LineComment,
        overloads: bool,
    },
}

impl Dialect {
    pub fn named(language: &str) -> Option<Self> {
        Some(match language {
            "typescript" => Self::TypeScript,
            "javascript" => Self::JavaScript,
            "rust" => Self::Rust,
            "python" => Self::Python,
            "go" => Self::Go,
            "csharp" => Self::CSharp,
            "c" => Self::C,
            "cpp" => Self::Cpp,
            "java" => Self::Java,
            _ => return None,
        })
    }

    pub fn has_grammar(self) -> bool {
        !matches!(self, Self::C | Self::Cpp | Self::Java | Self::Other { .. })
    }

    pub fn is_ecmascript(self) -> bool {
        matches!(self, Self::TypeScript | Self::JavaScript)
    }

    pub fn is_c_family(self) -> bool {
        matches!(self, Self::C | Self::Cpp)
    }

    /// Whether callers choose among functions of one name by their parameter types.
    pub fn has_overloads(self) -> bool {
        matches!(self, Self::CSharp | Self::Cpp | Self::Java | Self::Other { overloads: true, .. })
    }

    /// Whether a key can have parts in several files.
    pub fn has_packages(self) -> bool {
        matches!(self, Self::Go | Self::CSharp)
    }

    pub fn line_comment(self) -> &'static str {
        match self {
            Self::Python | Self::Other { comment: LineComment::Hash, .. } => "#",
            Self::Other { comment: LineComment::Dashes, .. } => "--",
            _ => "//",
        }
    }

    pub fn has_block_comments(self) -> bool {
        self.line_comment() == "//"
    }
}
