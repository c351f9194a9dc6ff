//! What the grammar misreads.

use crate::model::{Span, is_word_character};
use crate::syntax::{Attempt, Lexicon, Mask, Repair, TokenList, compiled, fill};

pub const ALL: &[Repair] = &[
    Repair::rewriting(end_last_members),
    // An annotation on an accessor passes for the next member's.
    Repair::masking(&[Mask::blank(r"(@\w+)\s+(?:get|set)\(")]),
    // Soft keywords, where what follows shows them to be names.
    Repair::masking(&[Mask::as_name(
        r"(?x) \b(dynamic|actual|expect|data|value|open|inner|operator|infix|inline|external|annotation|enum|sealed|const
        |lateinit|override|final|abstract|suspend|tailrec|vararg|out|where|by|init|import|companion) (?:\s*[,;)\]=.?:]|!!)
        | (?m:^[\ \t]*(set|get)\s*[=.\[]) | \b(open|data|value|inner|expect|actual|final|enum|override) \(",
    )]),
    // Guards, context parameters, strings with several dollars, and a type after a lambda's destructured parameter.
    Repair::masking(&[Mask::blank(
        r#"\bis [\w.]+( if [^\n]*?) ->|(?m:^[ \t]*(context\([^()]*\)))|(\$\$+)"|[{,] \([\w, ]+\)(: [\w.<>, ?]+) ->"#,
    )]),
];

pub fn prepare(source: &str, bytes: &mut [u8]) {
    // The scanner takes these for `!is`, `!in` and `in`.
    Mask::blank(r"(!)i[sn]\w").apply(source, bytes);
    Mask::as_name(r"\b(i)[sn][0-9_]").apply(source, bytes);
    attach_annotations(source, bytes);
    list_delegates(source, bytes);
    mark_type_arguments(source, bytes);
}

/// At the end of its line, an annotation passes for a statement, and what it annotates is left without it.
fn attach_annotations(source: &str, bytes: &mut [u8]) {
    if !source.contains('@') {
        return;
    }
    let tokens = TokenList::new(source, Lexicon::WITH_CHARACTERS.tokens(source, Span::new(0, source.len())));
    let mut annotations_end = usize::MAX;
    for at in
        tokens.within(Span::new(0, source.len())).filter(|&at| tokens.text(at) == "@" && tokens.text(at + 1) != "file")
    {
        if !tokens.starts_line(at) && at != annotations_end {
            continue;
        }
        let name_end = (at + 2..).step_by(2).find(|&next| !matches!(tokens.text(next), "." | ":")).unwrap_or(at);
        let has_arguments = tokens.text(name_end) == "(" && !tokens.starts_line(name_end);
        annotations_end = if has_arguments { tokens.partner(name_end).max(name_end) + 1 } else { name_end };
        let next = tokens.span(annotations_end..annotations_end + 1);
        let end = tokens.span(at..annotations_end).end();
        if end < next.start() {
            bytes[end..next.start()].fill(b' ');
        }
        // So does a declaration that is only words, which can be an infix call with the arguments before it.
        let line_end = (annotations_end + 1..)
            .find(|&next| tokens.text(next).is_empty() || tokens.starts_line(next))
            .unwrap_or(at);
        let (mut words, end) =
            ((annotations_end..line_end).map(|index| tokens.text(index)), tokens.span(at..line_end).end());
        let is_bare = words.all(|word| word.starts_with(char::is_alphabetic)) && tokens.before(line_end - 1) == "class";
        let later = (line_end..line_end + 24).map(|index| tokens.text(index));
        let is_followed =
            later.take_while(|word| !matches!(*word, "class" | "fun" | "}")).any(|word| word == "constructor");
        if is_bare && !is_followed && !matches!(tokens.text(line_end), ":" | "(" | "{" | "where") {
            bytes.get_mut(end).into_iter().for_each(|byte| *byte = b';');
            fill(bytes, tokens.span(name_end..annotations_end), b' ');
            if (line_end - annotations_end) % 2 == 1 {
                fill(bytes, next, b' ');
            }
        }
    }
}

/// In `class A : B by c { … }` the body passes for a lambda that is handed to `c`. So `c` is shown as one more base.
fn list_delegates(source: &str, bytes: &mut [u8]) {
    const DELEGATE: &str = r"(?m)(?:(?:\)|\b(?:class|object)\b[^\n=(]*?)\s*:[^\n={]*?|^\s*[A-Z][\w.<>, ?]*) (by) [\w.]+(?:\([^()\n]*\))? \{";
    if source.contains(" by ") {
        let keywords = compiled(DELEGATE)
            .captures_iter(source)
            .filter_map(|found| Some(found.get(1)?.range()))
            .collect::<Vec<_>>();
        keywords.into_iter().for_each(|keyword| bytes[keyword].copy_from_slice(b", "));
    }
}

/// `f<A>(b)` passes for two comparisons. With a `?` for its last letter, `A` can only be a type.
fn mark_type_arguments(source: &str, bytes: &mut [u8]) {
    for found in compiled(r"<[A-Z][A-Za-z0-9_.]*>(?:\(| ?\{)").find_iter(source) {
        let (before, close) = (&source[..found.start()], found.start() + found.as_str().find('>').unwrap_or_default());
        let lead = before.trim_end_matches(is_word_character);
        // A single letter would be lost, so that is left where a type is expected anyway.
        let is_declared = ["class ", "interface "].iter().any(|keyword| lead.ends_with(keyword))
            || (close == found.start() + 2 && [": ", ", ", "-> "].iter().any(|mark| lead.ends_with(mark)));
        if lead.len() < before.len() && !is_declared && !before.ends_with("fun") && bytes[close - 2] != b'.' {
            bytes[close - 1] = if close == found.start() + 2 { b'*' } else { b'?' };
        }
    }
}

/// The grammar wants a member to end before the brace that closes its type.
fn end_last_members(attempt: &Attempt<'_>, bytes: &mut [u8]) -> Vec<Span> {
    for pair in attempt.code().windows(2) {
        let (last, brace) = (pair[0].span, pair[1].span);
        let is_on_one_line = Span::new(last.end(), brace.start()).of(attempt.source) == " ";
        if brace.of(attempt.source) == "}"
            && is_on_one_line
            && !matches!(last.of(attempt.source), "{" | ";" | "," | "->")
        {
            bytes[last.end()] = b'\n';
        }
    }
    Vec::new()
}
