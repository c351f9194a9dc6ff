//! How a file's facts refer to one another.

use serde::{Deserialize, Serialize};

macro_rules! ids {
    ($($id:ident),*) => {$(
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub struct $id(pub(super) u32);

        impl From<usize> for $id {
            fn from(index: usize) -> Self {
                Self(index as u32)
            }
        }
    )*};
}

ids!(ScopeId, BindingId, UseId, TermId, FunctionId, ShapeId);

impl ScopeId {
    pub const FILE: Self = Self(0);
}

impl TermId {
    pub const UNKNOWN: Self = Self(0);
    pub const NOTHING: Self = Self(1);
}

/// A spelling, by its hash.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Word(u64);

impl Word {
    pub fn of(spelled: &str) -> Self {
        Self(xxhash_rust::xxh3::xxh3_64(spelled.as_bytes()))
    }
}
