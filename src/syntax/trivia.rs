//! The comments and literals of a parsed file.

use tree_sitter::Node;

use super::recovery::Parsed;
use super::walk::{Clues, NodeExt};
use crate::model::Span;
use crate::model::lexer::{Class, Token};

/// Every comment and literal of every grammar holds one of these, or stands in a node that does.
const CLUES: [&str; 5] = ["\"", "'", "`", "/", "#"];

pub fn collect(parsed: &Parsed, source: &str) -> Vec<Token> {
    let clues = Clues::find(source, &CLUES);
    let mut found = Vec::new();
    let mut pending: Vec<Node<'_>> = parsed.trees.iter().map(|tree| tree.root_node()).collect();
    let Some(mut cursor) = pending.first().map(Node::walk) else { return found };
    let mut push = |span: Span, class: Class| {
        if !span.of(source).is_empty() {
            found.push(Token { span, class });
        }
    };
    while let Some(node) = pending.pop() {
        match node.kind() {
            // A long run of Python's is parsed as one.
            "comment" if node.span().of(source).starts_with('#') => {
                let mut start = node.start_byte();
                for line in node.span().of(source).split_inclusive(['\r', '\n']) {
                    push(
                        Span::new(start + line.len() - line.trim_start().len(), start + line.trim_end().len()),
                        Class::Comment,
                    );
                    start += line.len();
                }
            }
            "comment" | "line_comment" | "block_comment" | "html_comment" => {
                let length = node.span().of(source).trim_end().len();
                push(Span::new(node.start_byte(), node.start_byte() + length), Class::Comment);
            }
            "string" | "template_string" | "template_literal_type" | "interpolated_string_expression" => {
                let mut start = node.start_byte();
                for hole in node.named_children(&mut cursor).filter(|child| is_code_in_a_string(child.kind())) {
                    push(Span::new(start, hole.start_byte()), Class::Literal);
                    pending.push(hole);
                    start = hole.end_byte();
                }
                push(Span::new(start, node.end_byte()), Class::Literal);
            }
            "regex"
            | "jsx_text"
            | "string_literal"
            | "raw_string_literal"
            | "verbatim_string_literal"
            | "interpreted_string_literal"
            | "char_literal"
            | "character_literal"
            | "rune_literal" => {
                push(node.span(), Class::Literal);
            }
            "jsx_element" => pending.extend(node.named_children(&mut cursor)),
            _ => pending.extend(node.named_children(&mut cursor).filter(|child| clues.any_in(child.span()))),
        }
    }
    found.sort_by_key(|token| token.span);
    found
}

fn is_code_in_a_string(kind: &str) -> bool {
    matches!(kind, "interpolation" | "template_substitution" | "template_type")
}
