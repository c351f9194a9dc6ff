use serde::de::value::StrDeserializer;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Function,
    Method,
    Class,
    Struct,
    Enum,
    Interface,
    Module,
    Variable,
    Type,
    Field,
    Property,
    Variant,
    Macro,
    Impl,
}

impl Kind {
    /// In the order of the variants, after the filter that admits them all.
    pub const FILTERS: [&str; 15] = [
        "any",
        "function",
        "method",
        "class",
        "struct",
        "enum",
        "interface",
        "module",
        "variable",
        "type",
        "field",
        "property",
        "variant",
        "macro",
        "impl",
    ];

    pub fn name(self) -> &'static str {
        Self::FILTERS[self as usize + 1]
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::deserialize(StrDeserializer::<serde::de::value::Error>::new(name)).ok()
    }

    pub fn is_callable(self) -> bool {
        matches!(self, Self::Function | Self::Method)
    }

    pub fn is_type(self) -> bool {
        matches!(self, Self::Class | Self::Struct | Self::Enum | Self::Interface | Self::Type)
    }

    /// Whether a function directly inside it is a method.
    pub fn has_methods(self) -> bool {
        self.is_type() || self == Self::Impl
    }

    /// Whether its body is a list of members, not code or a value.
    pub fn is_container(self) -> bool {
        self.has_methods() || self == Self::Module
    }
}
