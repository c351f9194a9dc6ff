//! What an edit must keep to in Python.

use crate::lang::editing::{EditRules, NameReach};
use crate::model::{Kind, Span, Token, TokenKind, nesting};
use crate::syntax::compiled;

pub const RULES: EditRules = EditRules {
    keywords: "False None True and as assert async await break class continue def del elif else except finally for \
        from global if import in is lambda nonlocal not or pass raise return try while with yield",
    required_members: "
        *: __*__
        .: __*__
        Enum IntEnum StrEnum Flag IntFlag: _missing_ _generate_next_value_ _ignore_
        Exception ValueError TypeError RuntimeError KeyError LookupError: args add_note with_traceback
        NamedTuple TypedDict tuple Iterable Iterator ContextManager: count index
        Formatter: format formatTime formatException formatMessage formatStack converter
        HTMLParser: handle_* close feed reset unknown_decl
        BaseHTTPRequestHandler: do_* log_* send_* handle handle_one_request protocol_version server_version
        Handler StreamHandler: acquire close createLock emit filter flush format handle handleError release
        IO TextIO BinaryIO IOBase RawIOBase TextIOBase: close closed detach encoding fileno flush isatty mode name \
            read readable readall readinto readline readlines seek seekable tell truncate writable write writelines
        JSONEncoder: default encode iterencode
        NodeTransformer NodeVisitor: visit visit_* generic_visit
        TestCase: setUp tearDown setUpClass tearDownClass run runTest maxDiff longMessage
        Thread Process: daemon is_alive join name run start",
    reach_of: |name, is_member| match is_member && name.starts_with("__") && !name.ends_with("__") {
        true => NameReach::Type,
        false => NameReach::Anywhere,
    },
    may_name_member,
    override_marks: &["override"],
    empty_block: Some("pass"),
    faults: Some(misplaced_statements),
    is_public: |exposure| {
        let name = exposure.declaration.name();
        !name.starts_with('_') || (name.starts_with("__") && name.ends_with("__"))
    },
    ..EditRules::PLAIN
};

/// A field for a copy to differ in.
fn may_name_member(kind: Kind, before: &str, after: &str) -> bool {
    let near = &before[before.floor_char_boundary(before.len().saturating_sub(1000))..];
    !kind.is_callable()
        && after.trim_start().starts_with('=')
        && compiled(r"(?:replace|evolve)\((?:(?:[^()]|\([^()]*\))*,)?\s*\z").is_match(near)
}

/// The grammar takes any indentation, and a block with nothing in it.
fn misplaced_statements(source: &str, tokens: &[Token]) -> Vec<Span> {
    let (mut faults, mut levels, mut depth, mut last) = (Vec::new(), vec![[0, 0]], 0, None::<Span>);
    for &Token { span, kind } in tokens.iter().filter(|token| token.kind != TokenKind::Comment) {
        let gap = &source[last.map_or(0, Span::end).min(span.start())..span.start()];
        let before = last.map_or("", |last| last.of(source));
        let starts_line = last.is_none() || (gap.contains(['\n', '\r']) && before != "\\");
        if starts_line && depth <= 0 {
            let own = widths(gap.rsplit(['\n', '\r', '\u{c}']).next().unwrap_or_default());
            let is_deeper = |outer: &[usize; 2]| own[0] > outer[0] && own[1] > outer[1];
            let fits = if before == ":" { levels.last().is_some_and(is_deeper) } else { levels.contains(&own) };
            faults.extend((!fits).then_some(span));
            levels.retain(is_deeper);
            levels.push(own);
        }
        depth += if kind == TokenKind::Punctuation { nesting(span.of(source), false) } else { 0 };
        last = Some(span);
    }
    faults.extend(last.filter(|last| last.of(source) == ":"));
    faults
}

/// With a tab as one column and as up to eight. Python wants both to agree.
fn widths(indentation: &str) -> [usize; 2] {
    let wide = indentation.chars().fold(0, |column, one| if one == '\t' { column / 8 * 8 + 8 } else { column + 1 });
    [indentation.len(), wide]
}
