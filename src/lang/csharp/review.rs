//! What breaks a user of a C# declaration.

use crate::lang::review::Breaks::{Maybe, No, Yes};
use crate::lang::review::{BreakRules, Finding, HeaderRules, Parameter, ReviewRules, Signature, pieces};
use crate::model::{Kind, words_of};
use crate::syntax::{compiled, length_past_brackets};

pub const RULES: ReviewRules = ReviewRules {
    headers: HeaderRules {
        annotation_length,
        visibilities: &["private|", "private protected", "internal", "protected", "protected internal", "public"],
        modifiers: "static sealed abstract virtual override new async readonly const partial unsafe extern volatile required",
        introducers: "class struct interface enum record namespace",
        clauses: &["where"],
        has_primary_constructors: true,
        parameters: Some(parameters),
        implied_parameters: |class| class.default_constructor(),
        amend: |signature| {
            let own = signature.declaration;
            if signature.visibility == 0 && own.parent().is_some_and(|owner| owner.kind == Kind::Interface) {
                signature.visibility = 5;
            }
            // A property's accessors are judged apart, and a constructor's call of another is its own affair.
            let is_initialiser = own.kind == Kind::Method && matches!(signature.tail.first(), Some(&("base" | "this")));
            if own.kind == Kind::Property || is_initialiser {
                signature.tail.clear();
            }
        },
        ..HeaderRules::PLAIN
    },
    breaks: BreakRules {
        primitives: &["char byte sbyte short ushort int uint long ulong float double decimal", "bool", "string"],
        top_types: "object",
        types: |old, new, _| {
            let is_by_reference = |stated: &[&str]| matches!(stated.first(), Some(&("ref" | "out")));
            ((is_by_reference(old) || is_by_reference(new)) && old.first() != new.first()).then_some(Yes)
        },
        modifiers: &[
            ("async partial unsafe extern volatile new override", No, No),
            ("sealed readonly required", Yes, No),
            ("abstract", Yes, Maybe),
            ("virtual", No, Yes),
            ("const", Maybe, Yes),
            ("static", Yes, Yes),
        ],
        annotations: &[
            ("Serializable MethodImpl DebuggerStepThrough Pure Fact Theory InlineData Flags", No, No),
            ("Obsolete", Yes, No),
        ],
        new_variant: No,
        is_overridable: |member| {
            let is_in_interface = member.declaration.parent().is_some_and(|owner| owner.kind == Kind::Interface);
            is_in_interface || ["virtual", "abstract", "override"].iter().any(|word| member.has(word))
        },
        is_required: |member, owner| {
            let is_bare_property =
                member.declaration.kind == Kind::Property && !member.text.slice(member.declaration.span).contains("=>");
            (BreakRules::PLAIN.is_required)(member, owner)
                || (owner.declaration.kind == Kind::Interface && is_bare_property)
        },
        addition: |member, _| member.has("required").then(|| Yes.because("each construction must set it")),
        change,
        ..BreakRules::PLAIN
    },
    tests: super::testing::RULES,
    ..ReviewRules::PLAIN
};

fn annotation_length(tokens: &[&str]) -> usize {
    let is_attribute = matches!(tokens, ["[", next, ..] if !matches!(*next, "]" | ","));
    if is_attribute { length_past_brackets(tokens, 0) } else { 0 }
}

fn parameters<'a>(list: &[&'a str], signature: &mut Signature<'a>) -> Vec<Parameter<'a>> {
    let mut all = Vec::new();
    for tokens in pieces(list, ",") {
        let tokens = &tokens[annotation_length(tokens)..];
        let (mark, rest) = tokens.split_at(usize::from(matches!(tokens.first(), Some(&("this" | "params")))));
        signature.receiver.extend(mark.iter().filter(|mark| **mark == "this"));
        let one = Parameter::type_first(rest, |_| false).nameable();
        all.push(Parameter { label: one.label, ..one.taking_the_rest_if(mark == ["params"]) });
    }
    all
}

fn change<'a>(old: &mut Signature<'a>, new: &mut Signature<'a>) -> Vec<Finding> {
    let accessors = |side: &Signature<'a>| -> Vec<&'a str> {
        let source = side.text.slice(side.declaration.span);
        let accessor = compiled(r"\b(?:(private|internal|protected)\s+)?(get|set|init)\s*(?:[;{]|=>)");
        let all = accessor.captures_iter(source);
        let open = all.filter(|found| found.get(1).is_none()).filter_map(|found| Some(found.get(2)?.as_str()));
        open.chain(source.contains("=>").then_some("get")).filter(|_| side.declaration.kind == Kind::Property).collect()
    };
    let (was, is) = (accessors(old), accessors(new));
    let is_lost = |one: &&&str| !(is.contains(one) || (**one == "init" && is.contains(&"set")));
    let mut findings: Vec<Finding> =
        was.iter().filter(is_lost).map(|lost| Yes.because(format!("it no longer has a public `{lost}`"))).collect();
    if let Some(gained) = is.iter().find(|one| !was.contains(one)) {
        findings.push(match (RULES.breaks.is_overridable)(new) {
            true => Maybe.because(format!("its implementations lack the new `{gained}`")),
            false => No.because(format!("it gained a `{gained}`")),
        });
    }
    if !old.receiver.is_empty() && new.receiver.is_empty() {
        findings.push(Yes.because("it is no longer an extension"));
    }
    let count = |side: &Signature<'_>| side.parameters.as_ref().map(Vec::len);
    if old.lead.contains(&"delegate") && count(old) != count(new) {
        findings.push(Yes.because("its lambdas have other parameters"));
    }
    // Only as an error does it stop a build.
    [&mut *old, &mut *new]
        .iter_mut()
        .for_each(|side| side.annotations.retain(|one| !one.contains(&"Obsolete") || one.contains(&"true")));
    let is_record = |side: &Signature<'_>| words_of(side.declaration.signature()).any(|word| word == "record");
    if is_record(old) && old.declaration.kind.is_type() && (!is_record(new) || count(old) != count(new)) {
        findings.push(Yes.because("it no longer deconstructs as it did"));
    }
    findings
}
