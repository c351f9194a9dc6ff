//! What an edit must keep to in Ruby.

use crate::lang::editing::{EditRules, Exposure, Namesake, Pun};
use crate::lang::resolution::line_before;
use crate::model::Span;
use crate::syntax::compiled;

pub const RULES: EditRules = EditRules {
    keywords: "BEGIN END alias and begin break case class def defined? do else elsif end ensure false for if in \
        module next nil not or redo rescue retry return self super then true undef unless until when while \
        yield",
    required_members: "
        *: initialize initialize_copy method_missing respond_to_missing? to_s inspect hash eql? coerce
        Enumerable: each",
    name_marks: ["", "", "?!="],
    // The variable behind an attribute, or a symbol.
    may_name: |declaration, &Namesake { before, is_of_member, .. }| {
        let is_variable = before.ends_with('@') && !declaration.kind.is_callable();
        is_of_member && (is_variable || (before.ends_with(':') && !before.ends_with("::")))
    },
    pun_at,
    outer_modifiers: &[
        "private",
        "protected",
        "public",
        "private_class_method",
        "public_class_method",
        "module_function",
        "ruby2_keywords",
        "helper_method",
        "memoize",
    ],
    trailer_end,
    code_end: |source| compiled(r"(?m)^__END__\r?$").find(source).map(|mark| mark.start()),
    is_public,
    ..EditRules::PLAIN
};

/// `{ a: }`, which as a parameter has no value.
fn pun_at(source: &str, word: Span) -> Option<Pun> {
    let line = line_before(&source[..word.start()]);
    let is_pun = compiled(r"\A:[ \t]*[,})\]\r\n]").is_match(&source[word.end()..])
        && !compiled(r"\bdef\b[^;=]*\z").is_match(line);
    is_pun.then(|| Pun { span: Span::new(word.start(), word.end() + ":".len()), marks: [": ", ""] })
}

fn is_public(exposure @ Exposure { declaration, text, .. }: &Exposure<'_>) -> bool {
    let is_open = |line: &str| ["public", "protected", "private"].contains(&line).then(|| line != "private");
    let is_listed = |line: &str| {
        line.trim()
            .strip_prefix("private ")
            .is_some_and(|names| names.split(',').any(|name| name.trim().strip_prefix(':') == Some(declaration.name())))
    };
    let is_of_values = !exposure.leads_with_any(&["self", "class", "module"]);
    !exposure.leads_with_any(&["private"])
        && !declaration.parent().is_some_and(|owner| text.slice(owner.span).lines().any(is_listed))
        && (!is_of_values || exposure.section(is_open).unwrap_or(true))
}

fn trailer_end(source: &str, declaration: Span) -> Option<usize> {
    let last_line = declaration.of(source).lines().next_back()?;
    let opener = compiled(r#"<<[-~]?["'`]?([A-Z_][A-Z_\d]*)\b"#).captures_iter(last_line).last()?;
    let terminator = regex::Regex::new(&format!(r"(?m)^[ \t]*({})\r?$", &opener[1])).ok()?;
    Some(terminator.captures_at(source, declaration.end())?.get(1)?.end())
}
