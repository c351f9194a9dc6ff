use tree_sitter::Node;

use crate::model::{Span, nesting};
use crate::syntax::{Attempt, NodeExt, fill};

/// The grammar wants a type there. But `new` takes an expression since Go 1.26, and a package can declare either name.
pub fn call_new_and_make_with_values(attempt: &Attempt<'_>, bytes: &mut [u8]) -> Vec<Span> {
    let (spans, words) = attempt.words();
    for index in (0..words.len()).filter(|&index| matches!(words[index..], ["new" | "make", "(", ..])) {
        let mut depth = 0;
        let argument = words[index + 2..].iter().copied().skip_while(|word| *word == "*").take_while(|word| {
            depth += nesting(word, false);
            depth > 0 || (depth == 0 && *word != ",")
        });
        if !is_type_literal(&argument.collect::<Vec<_>>()) {
            fill(bytes, spans[index], b'x');
        }
    }
    Vec::new()
}

/// Any other type is a valid expression too.
fn is_type_literal(words: &[&str]) -> bool {
    let outermost_brace = words.iter().position(|word| *word == "{");
    let is_value =
        outermost_brace.is_some_and(|brace| brace == 0 || !matches!(words[brace - 1], "struct" | "interface"));
    matches!(words.first(), Some(&("[" | "map" | "chan" | "<-" | "func" | "struct" | "interface"))) && !is_value
}

/// The grammar wants a terminator even before the parenthesis that closes a group, and invents one.
pub fn is_group_closed_on_its_last_line(node: Node<'_>, source: &str) -> bool {
    let is_apart = |pair: &[Node<'_>]| source[pair[0].end_byte()..pair[1].start_byte()].contains(['\n', '\r', ';']);
    matches!(node.kind(), "const_declaration" | "var_spec_list" | "type_declaration")
        && node.parts().windows(2).all(is_apart)
}
