//! The comments that belong to a declaration although they stand outside its span.

use super::lexer::comment_length;
use super::{Dialect, Span};

fn is_doc(comment: &str, dialect: Dialect) -> bool {
    match dialect {
        Dialect::TypeScript | Dialect::JavaScript | Dialect::Java => comment.starts_with("/**"),
        Dialect::Rust | Dialect::CSharp => {
            comment.starts_with("/**") || (comment.starts_with("///") && !comment.starts_with("////"))
        }
        _ => !comment.starts_with("#!"),
    }
}

/// The comment that ends just before `offset`, with no blank line in between.
fn comment_before(text: &str, offset: usize, dialect: Dialect) -> Option<Span> {
    let before = text.get(..offset)?.trim_end();
    let gap = &text[before.len()..offset];
    let line_ends = gap.matches('\n').count().max(gap.matches('\r').count());
    if line_ends > 1 {
        return None;
    }
    if line_ends == 1 {
        let line = before.rsplit(['\r', '\n']).next()?.trim_start();
        // In Python, a comment that is indented further belongs to the block above.
        let indentation = before.rsplit(['\r', '\n']).next()?.len() - line.len();
        let is_in_block = dialect == Dialect::Python && indentation > gap.rsplit(['\r', '\n']).next()?.len();
        if line.starts_with(dialect.line_comment()) && !is_in_block {
            return Some(Span::new(before.len() - line.len(), before.len()));
        }
    }
    let inside = before.strip_suffix("*/").filter(|_| dialect.has_block_comments())?;
    // A glob such as `src/*` in the comment's text is not its start.
    let opens = |&at: &usize| inside[..at].chars().next_back().is_none_or(|c| c.is_whitespace() || "{;,".contains(c));
    let start = inside.rmatch_indices("/*").map(|(at, _)| at).take(16).find(opens)?;
    let lead = inside[..start].trim_end_matches([' ', '\t']);
    let follows_code = !lead.is_empty() && !lead.ends_with(['\r', '\n']);
    (!inside[start..].contains("*/") && (line_ends == 0 || !follows_code)).then(|| Span::new(start, before.len()))
}

/// The doc comment directly above the declaration that starts at `start`.
pub fn doc_comment(text: &str, start: usize, dialect: Dialect) -> Option<Span> {
    let mut doc: Option<Span> = None;
    let mut at = start;
    while let Some(comment) = comment_before(text, at, dialect) {
        at = comment.start();
        if is_doc(comment.of(text), dialect) {
            doc = Some(doc.map_or(comment, |below| below.cover(comment)));
        } else if doc.is_some() {
            break;
        }
    }
    doc
}

/// The comment that closes the line on which a declaration ends at `end`.
pub fn trailing_comment(text: &str, end: usize, dialect: Dialect) -> Option<Span> {
    let rest = text.get(end..)?.trim_start_matches([' ', '\t', ',', ';']);
    let length = comment_length(rest, dialect)?;
    let after = rest[length..].trim_start_matches([' ', '\t']);
    let start = text.len() - rest.len();
    (after.is_empty() || after.starts_with(['\r', '\n'])).then(|| Span::new(start, start + length))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn doc(text: &str, dialect: Dialect) -> Option<&str> {
        doc_comment(text, text.find('@').unwrap(), dialect).map(|span| span.of(text))
    }

    #[test]
    fn only_what_is_adjacent_and_a_doc_counts() {
        assert_eq!(doc("// far\r\n\r\n// one\r\n// two\r\n@", Dialect::Go), Some("// one\r\n// two"));
        assert_eq!(doc("// plain\n/// doc\n@", Dialect::Rust), Some("/// doc"));
        assert_eq!(doc("/** src/*.ts */\n// lint-ignore\n@", Dialect::TypeScript), Some("/** src/*.ts */"));
        assert_eq!(doc("x = 1  # about x\n@", Dialect::Python), None);
        assert_eq!(doc("def f():\n    pass\n    # about f\n@", Dialect::Python), None);
        assert_eq!(doc("int x; /* about x */\n@", Dialect::C), None);
    }
}
