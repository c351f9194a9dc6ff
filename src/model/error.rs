use serde::{Deserialize, Serialize};

use super::Excerpt;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum ErrorCode {
    AmbiguousSymbolKey,
    BackendUnavailable,
    Cancelled,
    EditConflict,
    FileNotFound,
    FileTooLarge,
    FileUnreadable,
    FileUnwritable,
    GitFailed,
    InternalError,
    InvalidArguments,
    InvalidCode,
    InvalidConfiguration,
    InvalidSymbolKey,
    NameConflict,
    PathOutsideRoot,
    ReadOnly,
    RenameIncomplete,
    RepoNotFound,
    SourceUnavailable,
    SymbolInUse,
    SymbolNotFound,
    UnsupportedLanguage,
    UnsupportedSymbol,
    WrongSymbolKind,
}

impl ErrorCode {
    /// What to do next, where the error has no better idea of its own.
    pub fn general_advice(self) -> &'static str {
        match self {
            Self::AmbiguousSymbolKey => "Pass the symbolKey of the one that you mean.",
            Self::BackendUnavailable => "Run `symbroker doctor`, or pass backend \"syntax\".",
            Self::Cancelled => "Send the call again.",
            Self::EditConflict => "Read it again with get_source, and edit what is there now.",
            Self::FileUnwritable => "Remove the cause and call again. No file was changed.",
            Self::InvalidCode => {
                "Correct the code and call again. If it is valid, the grammar lacks it: use another tool."
            }
            Self::NameConflict => "Choose another name.",
            Self::ReadOnly => "Whoever starts symbroker can allow edits with --write.",
            Self::RenameIncomplete => "Look at each place, then call again with unsettled \"skip\" or \"include\".",
            Self::SymbolInUse => "Change those uses first, or pass force.",
            Self::FileNotFound => "Check the path, or find the file with search_symbol.",
            Self::FileTooLarge | Self::FileUnreadable => "Read the file with another tool.",
            Self::GitFailed => "Check that `git status` works in the root, or pass `diff` or `hunks`.",
            Self::InternalError => "This is a bug in symbroker: please report it with the call that caused it.",
            Self::InvalidArguments => "Correct the argument and call again.",
            Self::InvalidConfiguration => "See docs/servers.md for the keys of servers.toml.",
            Self::InvalidSymbolKey => "Pass a symbolKey exactly as a tool returned it, or pass `name` instead.",
            Self::PathOutsideRoot => "Pass a path inside a root, or start symbroker with another --root.",
            Self::RepoNotFound => "Call status to list the repos.",
            Self::SourceUnavailable => "Look for its name with search_text.",
            Self::SymbolNotFound => "Search for it again with search_symbol.",
            Self::UnsupportedLanguage => "Add the language to servers.toml, or use search_text.",
            Self::UnsupportedSymbol => "Read the declaration around it: get_source takes filePath and line.",
            Self::WrongSymbolKind => "Call again without bodyOnly.",
        }
    }
}

/// Why a call has no answer, in words for whoever made it.
#[derive(Clone, Debug, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub code: ErrorCode,
    pub message: String,
    pub parameter: Option<String>,
    pub suggestions: Vec<String>,
    /// What stands in an edit's way.
    pub places: Vec<Excerpt>,
}

impl Error {
    pub fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), parameter: None, suggestions: Vec::new(), places: Vec::new() }
    }

    pub fn invalid(parameter: &str, message: impl Into<String>) -> Self {
        Self::new(ErrorCode::InvalidArguments, message).about(parameter)
    }

    /// Names the argument at fault, unless one is named already.
    pub fn about(mut self, parameter: &str) -> Self {
        self.parameter.get_or_insert_with(|| parameter.to_owned());
        self
    }

    /// Ends the message with the first of the places.
    pub fn at(mut self, places: Vec<Excerpt>) -> Self {
        if let Some(Excerpt { path, line, column, .. }) = places.first() {
            let others = if places.len() > 1 { format!(" and {} more", places.len() - 1) } else { String::new() };
            self.message += &format!(", at {path}:{line}:{column}{others}");
        }
        Self { places, ..self }
    }

    pub fn suggest(mut self, suggestion: impl Into<String>) -> Self {
        self.suggestions.push(suggestion.into());
        self
    }
}
