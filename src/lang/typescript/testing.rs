//! Tests as Jest and Vitest name them: by their titles, as a pattern for `-t`.

use crate::lang::review::{TestFile, TestPart, TestRole, TestRules};
use crate::model::{Declaration, Span};
use crate::syntax::compiled;

pub const RULES: TestRules = TestRules { runner: "jest", parts, ..TestRules::PLAIN };

/// The call that a function is an argument of.
struct Call<'a> {
    callee: &'a str,
    /// From the callee to the function's end.
    span: Span,
    title: Option<Span>,
    is_table: bool,
}

fn call_around<'a>(file: &TestFile<'a>, function: Declaration<'_>) -> Option<Call<'a>> {
    const LONGEST_OPENING: usize = 4000;
    let (source, start) = (file.text.as_str(), function.span.start());
    let from = source.floor_char_boundary(start.saturating_sub(LONGEST_OPENING));
    let callees = compiled(
        r"(?m)(?:^|[\s;({])([fx]?(?:it|test|describe)|suite|(?:before|after)(?:Each|All)?)((?:\.\w+)*)\s*[(`<]",
    );
    let around = function.parent().map_or(from, |outer| outer.span.start().max(from));
    let found = callees.captures_iter(&source[around..start]).last()?;
    let (callee, opened) = (found.get(1)?, around + found.get(0)?.end() - 1);
    let arguments = &source[opened..start];
    let is_table = found[2].contains("each") || found[2].contains("for");
    let titled =
        r#"\(\s*('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|`[^`]*`|[\w.]+)\s*,\s*(?:\{[^{}]*\}\s*,\s*)?(?:\w+\(\s*)?\z"#;
    let title =
        compiled(titled).captures(arguments).filter(|title| !found[2].is_empty() || title.get_match().start() == 0);
    let title =
        title.and_then(|title| title.get(1)).map(|title| Span::new(opened + title.start(), opened + title.end()));
    let span = Span::new(around + callee.start(), function.span.end());
    (title.is_some() || arguments.trim() == "(").then_some(Call { callee: callee.as_str(), span, title, is_table })
}

/// What the source does not spell out stands as `.*`.
fn pattern_of(title: &str, is_table: bool) -> String {
    let Some(inside) = title.strip_prefix(['\'', '"', '`']).map(|rest| &rest[..rest.len() - 1]) else {
        return ".*".to_owned();
    };
    let holes = compiled(if is_table { r"\$\{[^}]*\}|%[a-z#$]|\$[\w.]+" } else { r"\$\{[^}]*\}" });
    let literal = |piece: &str| {
        let plain = compiled(r#"\\(['"`\\])"#).replace_all(piece, "$1");
        compiled(r"[\\^$.*+?()\[\]{}|]").replace_all(&plain, r"\$0").replace('\n', r"\n")
    };
    holes.split(inside).map(literal).collect::<Vec<_>>().join(".*")
}

fn parts(file: &TestFile<'_>) -> Vec<TestPart> {
    if !compiled(r"(?:^|/)(?:__tests__|tests?|specs?)/|[.\-_/](?:test|spec)\.").is_match(file.path) {
        return Vec::new();
    }
    let (mut parts, mut suites) = (Vec::<TestPart>::new(), Vec::<(Span, String)>::new());
    for function in file.outline.iter().filter(|one| one.is_local() && one.kind.is_callable()) {
        let is_in_last = parts.last().is_some_and(|last| last.span.contains(function.span));
        let Some(call) = (!is_in_last).then(|| call_around(file, function)).flatten() else { continue };
        while suites.pop_if(|(outer, _)| !outer.contains(call.span)).is_some() {}
        let role = match call.title.map(|title| pattern_of(file.text.slice(title), call.is_table)) {
            Some(title) if call.callee.ends_with("describe") || call.callee == "suite" => {
                suites.push((call.span, title + " "));
                continue;
            }
            Some(title) => TestRole::Test(suites.iter().map(|(_, outer)| outer.as_str()).collect::<String>() + &title),
            None => TestRole::Setup(suites.last().map_or(Span::new(0, file.text.len()), |(span, _)| *span)),
        };
        let name = call.title.unwrap_or(Span::at(call.span.start()));
        parts.push(TestPart { span: call.span, name, role, requests: Vec::new() });
    }
    parts
}
