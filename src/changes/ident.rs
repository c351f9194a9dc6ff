//! `$Id$`, which git can expand in a working file.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{NoExpand, Regex};

static IDENT: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\$Id(?::[^$\n]*)?\$").expect("the pattern is valid"));

/// The first in `text`, expanded or not.
pub fn ident_in(text: &str) -> Option<&str> {
    IDENT.find(text).map(|found| found.as_str())
}

pub fn with_ident<'a>(text: &'a str, ident: &str) -> Cow<'a, str> {
    IDENT.replace_all(text, NoExpand(ident))
}
