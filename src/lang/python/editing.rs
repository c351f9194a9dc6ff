//! What an edit must keep to in Python.

use crate::lang::editing::{EditRules, NameReach, Namesake};
use crate::model::Declaration;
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
    may_name,
    override_marks: &["override"],
    empty_block: Some("pass"),
    faults: super::faults::misplaced_statements,
    can_hold: super::coding::can_hold,
    is_public: |exposure| {
        let name = exposure.declaration.name();
        let before = &exposure.text.as_str()[..exposure.declaration.statement.start()];
        let opener = || before.lines().rfind(|line| line.starts_with(|first: char| first.is_alphabetic()));
        let is_in_script =
            before.ends_with([' ', '\t']) && opener().is_some_and(|line| line.starts_with("if __name__"));
        !is_in_script && (!name.starts_with('_') || (name.starts_with("__") && name.ends_with("__")))
    },
    ..EditRules::PLAIN
};

/// A field for a copy to differ in, or one that reaches its constructor in a dictionary.
fn may_name(declaration: Declaration<'_>, &Namesake { before, after, is_of_member, .. }: &Namesake<'_>) -> bool {
    let near = &before[before.floor_char_boundary(before.len().saturating_sub(1000))..];
    is_of_member
        && !declaration.kind.is_callable()
        && after.trim_start().starts_with('=')
        && compiled(r"(?:replace|evolve|\*\*dict)\((?:(?:[^()]|\([^()]*\))*,)?\s*\z").is_match(near)
}
