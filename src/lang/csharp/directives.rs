//! `#if` and its branches.

use tree_sitter::Node;

use crate::model::{Span, fingerprint, nesting};
use crate::syntax::{Attempt, compiled, fill};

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

/// The grammar reads the first branch of an `#if`, and takes all later ones for a single token. This blanks the
/// directive of each that holds whole members or statements, so that it is read too.
pub fn open_later_branches(attempt: &Attempt<'_>, bytes: &mut [u8]) -> Vec<Span> {
    let (mut open, mut hidden) = (Vec::<Vec<Span>>::new(), Vec::new());
    for captures in compiled(DIRECTIVE).captures_iter(attempt.source) {
        open.extend((&captures[1] == "if").then(Vec::new));
        let line = captures.get_match();
        open.last_mut()
            .into_iter()
            .for_each(|group| group.push(Span::new(line.end() - line.as_str().trim_start().len(), line.end())));
        if let Some(group) = open.pop_if(|_| &captures[1] == "endif") {
            hidden.extend(open_group(attempt, &group, bytes));
        }
    }
    hidden
}

/// `directives` are the lines from an `#if` to its `#endif`. Returns a branch that cannot be opened and holds members.
fn open_group(attempt: &Attempt<'_>, directives: &[Span], bytes: &mut [u8]) -> Option<Span> {
    const LEAD_BYTES: usize = 1000;
    const LISTS: [&str; 4] =
        ["compilation_unit", "file_scoped_namespace_declaration", "declaration_list", "extension_body"];
    let node_at = |line: Span| attempt.root.named_descendant_for_byte_range(line.start(), line.start() + 1);
    let unread = directives.iter().position(|line| node_at(*line).is_some_and(|node| node.kind() == "preproc_else"))?;
    let node = node_at(directives[unread]).filter(|node| node.start_byte() > directives[0].start())?;
    let (list, mut previous) = (node.parent()?, code_between(attempt, directives[0], directives[unread]));
    let (has_members, is_enum) = (LISTS.contains(&list.kind()), list.kind() == "enum_member_declaration_list");
    // As in `int Size => #if A 1; #else 2; #endif`, where each branch ends what was begun before it.
    let lead = Span::at(attempt.source.floor_char_boundary(directives[0].start().saturating_sub(LEAD_BYTES)));
    let is_continuation = code_between(attempt, lead, directives[0])
        .last()
        .is_some_and(|last| !matches!(*last, ";" | "{" | "}" | "]" | ","));
    for pair in directives[unread..].windows(2) {
        let branch = code_between(attempt, pair[0], pair[1]);
        let depths: Vec<i32> = branch
            .iter()
            .scan(0, |depth, word| {
                *depth += nesting(word, false);
                Some(*depth)
            })
            .collect();
        let is_whole = depths.iter().all(|depth| *depth >= 0)
            && depths
                .last()
                .is_none_or(|depth| *depth == 0 && (is_enum || matches!(branch.last(), Some(&(";" | "}")))));
        // A file has one such namespace, whichever branch names it.
        let names_namespace = branch.contains(&"namespace") && !branch.contains(&"{");
        if !is_whole
            || (is_continuation && !is_enum)
            || names_namespace
            || !(has_members || is_enum || matches!(list.kind(), "block" | "accessor_list"))
        {
            let ends_member = |index: &usize| {
                depths[*index] <= 0 && matches!(branch[*index], ";" | "}") && branch.get(index + 1) != Some(&";")
            };
            let has_whole_member = (0..branch.len()).filter(ends_member).count() > usize::from(is_continuation);
            let mut around = std::iter::successors(node_at(directives[0]), Node::parent).map(|node| node.kind());
            let is_in_code = around.any(|kind| matches!(kind, "block" | "initializer_expression"));
            return (has_whole_member && !is_in_code && !branch.contains(&"namespace"))
                .then(|| Span::new(pair[0].start(), pair[1].start()));
        }
        fill(bytes, pair[0], b' ');
        if is_enum && !branch.is_empty() && previous.last().is_some_and(|last| *last != ",") {
            bytes[pair[0].start()] = b',';
        }
        previous.extend(branch);
    }
    None
}

/// Without the lines of other directives.
fn code_between<'a>(attempt: &Attempt<'a>, first: Span, last: Span) -> Vec<&'a str> {
    let (source, mut directive_end) = (attempt.source, 0);
    let mut tokens = attempt.code_in(Span::new(first.end(), last.start()));
    tokens.retain(|token| {
        if token.span.of(source).starts_with('#') {
            directive_end = token.span.start() + source[token.span.start()..].find('\n').unwrap_or(source.len());
        }
        token.span.start() >= directive_end
    });
    tokens.iter().map(|token| token.span.of(source)).collect()
}
