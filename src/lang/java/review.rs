//! What breaks a user of a Java declaration.

use serde_json::Value;

use crate::lang::jvm;
use crate::lang::resolution::Files;
use crate::lang::review::Breaks::{Maybe, No, Yes};
use crate::lang::review::{
    BreakRules, Breaks, ExportRules, Finding, HeaderRules, Openness, Parameter, ReviewRules, Signature, is_aside,
    pieces,
};
use crate::model::{Declaration, Kind, Outline};
use crate::syntax::compiled;
use crate::workspace::{folders_above, joined};

pub const RULES: ReviewRules = ReviewRules {
    headers: HeaderRules {
        visibilities: &["private", "", "protected", "public"],
        modifiers: "static final abstract default sealed non - synchronized native strictfp transient volatile",
        introducers: "class interface enum record @",
        clauses: &["extends", "implements", "permits", "throws"],
        has_primary_constructors: true,
        parameters: Some(|list, _| pieces(list, ",").into_iter().map(parameter).collect()),
        implied_parameters: |class| class.default_constructor(),
        amend: |signature| {
            if signature.declaration.parent().is_some_and(|owner| owner.kind == Kind::Interface) {
                signature.visibility = if signature.visibility == 0 { 0 } else { 3 };
                signature.modifiers.retain(|word| *word != "abstract");
            }
        },
        ..HeaderRules::PLAIN
    },
    breaks: BreakRules {
        primitives: &["byte short char int long float double", "boolean", "String"],
        top_types: "Object",
        modifiers: &[
            ("synchronized native strictfp transient volatile default", No, No),
            ("final abstract sealed", Yes, No),
            ("static", Maybe, Yes),
        ],
        annotations: &[(
            "Override Deprecated SuppressWarnings SafeVarargs FunctionalInterface Nullable NonNull Nonnull NotNull Test",
            No,
            No,
        )],
        is_overridable,
        is_required: |member, owner| {
            let has_default = member.text.slice(member.declaration.span).contains(") default ");
            let is_of_object =
                matches!(member.declaration.name(), "equals" | "hashCode" | "toString") && !member.has("abstract");
            (BreakRules::PLAIN.is_required)(member, owner) && !owner.has("sealed") && !has_default && !is_of_object
        },
        change,
        ..BreakRules::PLAIN
    },
    exports: ExportRules { openness, ..ExportRules::PLAIN },
    tests: jvm::testing::RULES,
};

/// In a module, only the packages that it exports to all.
fn openness(files: &dyn Files, path: &str, outline: &Outline) -> Openness {
    let exported = |source: &str| {
        let directives = compiled(r"(?s)//[^\n]*|/\*.*?\*/|\bexports\s+([\w.]+)\s*;");
        Some(directives.captures_iter(source).filter_map(|one| Some(Value::from(one.get(1)?.as_str()))).collect())
    };
    let module =
        || folders_above(path).find_map(|folder| files.manifest(&joined(folder, "module-info.java"), exported));
    let lacks_it = |all: &Vec<Value>| all.iter().all(|package| *package != *outline.package);
    Openness::unless(is_aside(path) || module().is_some_and(|module| module.as_array().is_some_and(lacks_it)))
}

fn parameter<'a>(mut tokens: &[&'a str]) -> Parameter<'a> {
    while let length @ 1.. = crate::syntax::decorator_length(tokens).max(usize::from(tokens.first() == Some(&"final")))
    {
        tokens = &tokens[length..];
    }
    Parameter::type_first(tokens, |_| false)
}

fn is_overridable(member: &Signature<'_>) -> bool {
    let (own, Some(owner)) = (member.declaration, member.declaration.parent()) else { return false };
    let is_closed = crate::model::words_of(owner.signature()).any(|word| matches!(word, "final" | "record" | "enum"));
    own.kind == Kind::Method
        && own.name() != owner.name()
        && member.visibility > 0
        && !(is_closed || member.has("final") || member.has("static"))
}

fn change<'a>(old: &mut Signature<'a>, new: &mut Signature<'a>) -> Vec<Finding> {
    let mut findings = Vec::new();
    // What could not be overridden loses nothing by saying so.
    let mut constructors = old.declaration.children().filter(|one| one.name() == old.declaration.name()).peekable();
    let has_no_heirs = constructors.peek().is_some() && constructors.all(|one| one.signature().starts_with("private"));
    if has_no_heirs || (new.declaration.kind == Kind::Method && !is_overridable(old)) {
        [&mut *old, &mut *new].iter_mut().for_each(|side| side.modifiers.retain(|word| *word != "final"));
    }
    let is_abstract = |one: &Declaration<'_>| one.kind == Kind::Method && one.body.is_none();
    let interface = old.declaration.parent().filter(|owner| owner.kind == Kind::Interface);
    let was_functional = interface.is_some_and(|owner| owner.children().filter(is_abstract).count() == 1);
    if was_functional && is_abstract(&old.declaration) && !is_abstract(&new.declaration) {
        findings.push(Yes.because("no lambda can implement its interface now"));
    }
    let [was, is] =
        [old, new].map(|side| side.clauses.extract_if(.., |one| one[0] == "throws").flatten().collect::<Vec<_>>());
    for (one, other, verb) in [(&is, &was, "now"), (&was, &is, "no longer")] {
        for thrown in one.iter().filter(|word| word.starts_with(char::is_uppercase) && !other.contains(word)) {
            let is_checked =
                matches!(*thrown, "IOException" | "InterruptedException" | "SQLException" | "TimeoutException")
                    || (matches!(*thrown, "Exception" | "Throwable") && verb == "now");
            let is_unchecked = ["Runtime", "Illegal", "NullPointer"].iter().any(|start| thrown.starts_with(start));
            let breaks = if is_unchecked { No } else { Breaks::yes_if(is_checked && other.is_empty(), Maybe) };
            findings.push(breaks.because(format!("it {verb} throws `{thrown}`")));
        }
    }
    findings
}
