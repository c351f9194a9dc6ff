//! `#if` and its branches.

use crate::model::{Span, fingerprint};
use crate::syntax::compiled;

const DIRECTIVE: &str = r"(?m)^[ \t]*#[ \t]*(if|elif|else|endif)\b.*";

/// The grammar takes directives for comments, so their extents are read from the text.
pub fn conditions(source: &str) -> Vec<(Span, u32)> {
    let (mut found, mut open) = (Vec::new(), Vec::<(usize, u32)>::new());
    for captures in compiled(DIRECTIVE).captures_iter(source) {
        let line = captures.get_match();
        let closed = if &captures[1] == "if" { None } else { open.pop() };
        found.extend(closed.map(|(start, condition)| (Span::new(start, line.start()), condition)));
        let earlier = closed.map_or(0, |(_, condition)| condition.rotate_left(7));
        open.extend((&captures[1] != "endif").then(|| (line.end(), earlier ^ fingerprint([line.as_str()]))));
    }
    found
}
