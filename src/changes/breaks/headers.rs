//! Two headers of one declaration, part by part.

use super::parameters::compare_parameters;
use super::types::compare_types;
use super::worst;
use crate::lang::LanguageDef;
use crate::lang::review::Breaks::{Maybe, No, Yes};
use crate::lang::review::{BreakRules, Breaks, Finding, Flow, Signature, Tokens, Typing, pieces};
use crate::model::{Kind, is_word_character};

/// `None` where they are the same to all who use them.
pub fn compare_headers<'a>(mut old: Signature<'a>, mut new: Signature<'a>, language: &LanguageDef) -> Option<Finding> {
    let (rules, was, is) = (&language.review.breaks, old.declaration.kind, new.declaration.kind);
    if was != is && !(was.is_callable() && is.is_callable()) {
        let is_sure =
            rules.typing == Typing::Exact && ![was, is].iter().any(|kind| matches!(kind, Kind::Type | Kind::Variable));
        return Some(Breaks::yes_if(is_sure, Maybe).because(format!("it was a {}", was.name())));
    }
    if old.depends_on_build || new.depends_on_build {
        let [was, is] = [old, new].map(|side| side.text.slice(side.declaration.header));
        return (was != is).then(|| Maybe.because("its header differs between builds"));
    }
    let is_overridable = (rules.is_overridable)(&old);
    let mut findings = (rules.change)(&mut old, &mut new);
    match new.visibility.cmp(&old.visibility) {
        std::cmp::Ordering::Less => findings.push(Yes.because("it is less visible")),
        std::cmp::Ordering::Greater
            if is.is_callable() && language.review.headers.visibilities[old.visibility].contains("protected") =>
        {
            findings.push(Maybe.because("an override may be less visible than it"));
        }
        _ => {}
    }
    let mut fits_overrides = compare_parameters(&old, &new, rules);
    if rules.may_be_given_arguments(&new, Some(&old)) {
        for sure in fits_overrides.iter_mut().filter(|one| one.breaks == Yes) {
            *sure = Maybe.because(format!("{}, unless its new decorator sees to that", sure.because));
        }
    }
    fits_overrides.extend(stated(&old, &new, language));
    if rules.typing != Typing::Unchecked {
        fits_overrides.extend(generics(&old, &new, rules).into_iter().chain(constraints(&old, &new)));
    }
    if is_overridable && let Some(any) = fits_overrides.first() {
        let is_abstract = new.declaration.body.is_none() || rules.typing == Typing::Exact;
        let is_sure = is_abstract && any.breaks == No;
        fits_overrides
            .push(Breaks::yes_if(is_sure, Maybe).because(format!("{}, which its overrides must follow", any.because)));
    }
    let words = |side: &Signature<'a>| side.modifiers.iter().map(|&word| (word, vec![word])).collect();
    findings.extend(fits_overrides.into_iter().chain(marks(words(&old), words(&new), rules.modifiers)));
    let mut by_annotations = marks(annotations(&old), annotations(&new), rules.annotations);
    // A decorator that is not known may do what the one that it replaces did.
    let may_be_replaced =
        rules.typing == Typing::Unchecked && !old.annotations.is_empty() && !new.annotations.is_empty();
    if may_be_replaced && by_annotations.iter().any(|one| one.breaks == Maybe) {
        by_annotations.retain(|one| one.breaks == Maybe);
    }
    findings.extend(by_annotations);
    worst(findings)
}

/// Each with its name.
fn annotations<'a>(signature: &Signature<'a>) -> Vec<(&'a str, Tokens<'a>)> {
    let named = |tokens: &Tokens<'a>| {
        let path = tokens.iter().take_while(|token| !matches!(**token, "(" | "=" | "::"));
        (*path.filter(|token| token.starts_with(is_word_character)).last().unwrap_or(&""), tokens.clone())
    };
    signature.annotations.iter().map(named).collect()
}

fn marks(old: Vec<(&str, Tokens<'_>)>, new: Vec<(&str, Tokens<'_>)>, table: &[(&str, Breaks, Breaks)]) -> Vec<Finding> {
    let effects = |name: &str| {
        let row = table.iter().find(|(names, ..)| names.split_whitespace().any(|listed| listed == name));
        row.map_or((Maybe, Maybe), |&(_, added, removed)| (added, removed))
    };
    let only_in = |one: &[(&str, Tokens<'_>)], other: &[(&str, Tokens<'_>)]| -> Vec<String> {
        one.iter()
            .filter(|(_, own)| other.iter().all(|(_, theirs)| theirs != own))
            .map(|(name, _)| (*name).to_owned())
            .collect()
    };
    let (gained, lost) = (only_in(&new, &old), only_in(&old, &new));
    let gain = |name: &String| match (effects(name), lost.contains(name)) {
        ((added, removed), true) => added.max(removed).min(Maybe).because(format!("its `{name}` changed")),
        ((added, _), false) => added.because(format!("it gained `{name}`")),
    };
    let loss = |name: &String| effects(name).1.because(format!("it lost `{name}`"));
    gained.iter().map(gain).chain(lost.iter().filter(|name| !gained.contains(name)).map(loss)).collect()
}

/// A result, a type, or a type's bases.
fn stated(old: &Signature<'_>, new: &Signature<'_>, language: &LanguageDef) -> Option<Finding> {
    let (rules, kind) = (&language.review.breaks, new.declaration.kind);
    let (was, is) = (old.stated_type(), new.stated_type());
    match kind {
        Kind::Class | Kind::Struct | Kind::Interface | Kind::Enum if old.lead == new.lead => bases(old, new, language),
        _ if was == is => None,
        _ if kind.is_callable() && old.parameters.is_some() && new.parameters.is_some() => {
            compare_types(&was, &is, Flow::Out, rules, "its result")
        }
        // Few users list all of a union's members.
        Kind::Type if rules.has_unions => compare_types(&was, &is, Flow::In, rules, "its type")
            .map(|finding| Finding { breaks: finding.breaks.max(Maybe), ..finding }),
        Kind::Field | Kind::Property | Kind::Variable | Kind::Type => {
            compare_types(&was, &is, Flow::Both, rules, "its type")
        }
        _ => Some(Maybe.because("its header changed")),
    }
}

fn bases(old: &Signature<'_>, new: &Signature<'_>, language: &LanguageDef) -> Option<Finding> {
    let all = |side: &Signature<'_>| -> Vec<String> {
        let clauses = side.clauses.iter().filter(|clause| clause[0] != "where").map(|clause| &clause[1..]);
        let lists = std::iter::once(&side.tail[..]).chain(clauses).flat_map(|list| pieces(list, ","));
        lists.flat_map(|one| pieces(one, "+")).map(<[_]>::concat).collect()
    };
    let (was, is, own) = (all(old), all(new), new.declaration);
    let [lost, gained] = [(&was, &is), (&is, &was)].map(|(one, other)| one.iter().find(|base| !other.contains(base)));
    let inherits_constructor =
        language.members.inherits_constructors && !own.children().any(|one| language.members.is_constructor(one));
    let is_checked = language.review.breaks.typing != Typing::Unchecked;
    match (lost, gained) {
        (Some(lost), _) => {
            let is_sure = is_checked
                && is.is_empty()
                && !(language.members.has_type_literals && old.clauses.iter().all(|one| one[0] == "implements"));
            Some(Breaks::yes_if(is_sure, Maybe).because(format!("it no longer has the base `{lost}`")))
        }
        (None, Some(gained)) => {
            let is_implemented = new.clauses.iter().all(|clause| clause[0] == "implements") && new.tail.is_empty();
            let breaks = match own.kind {
                Kind::Interface => Breaks::yes_if(language.review.breaks.typing == Typing::Exact, Maybe),
                Kind::Enum if !new.tail.is_empty() => Maybe,
                _ if new.has("abstract") || (inherits_constructor && !is_implemented) => Maybe,
                _ => No,
            };
            Some(breaks.because(format!("it gained the base `{gained}`")))
        }
        (None, None) => (was != is && inherits_constructor).then(|| Maybe.because("its bases changed order")),
    }
}

/// What `new` asks of a type beside what `old` did, where each is a list of bounds.
fn compare_bounds(old: &[&[&str]], new: &[&[&str]]) -> Option<Breaks> {
    let [lost, gained] = [(old, new), (new, old)]
        .map(|(one, other)| one.iter().filter(|bound| !other.contains(bound)).collect::<Vec<_>>());
    // `?Sized` lifts a bound.
    let lifts = |bound: &&&[&str]| bound.contains(&"?");
    let (is_tighter, is_looser) = (
        gained.iter().any(|one| !lifts(one)) || lost.iter().any(lifts),
        lost.iter().any(|one| !lifts(one)) || gained.iter().any(lifts),
    );
    match (is_tighter, is_looser) {
        (true, true) => Some(Maybe),
        (true, false) => Some(Yes),
        (false, true) => Some(No),
        (false, false) => None,
    }
}

/// Each bound with the type that it is on, from the type parameters and the `where` clauses.
fn bounds_of<'a>(signature: &Signature<'a>) -> Vec<Tokens<'a>> {
    let clauses = signature.clauses.iter().filter(|clause| clause[0] == "where");
    let declared = signature.generics.iter().filter_map(|one| pieces(one, "=").first().copied());
    let mut all = Vec::new();
    let mut subject: Tokens<'a> = Vec::new();
    for list in declared.map(|one| vec![one]).chain(clauses.map(|clause| pieces(&clause[1..], ","))) {
        for (index, one) in list.into_iter().enumerate() {
            let split = one.iter().position(|token| matches!(*token, ":" | "extends"));
            let bounds = match split {
                Some(at) => (subject = one[..at].to_vec(), &one[at + 1..]).1,
                // `where T : A, B` goes on with the same type.
                None if index > 0 => one,
                None => (subject = one[..1].to_vec(), &one[1..]).1,
            };
            let each = pieces(bounds, "+").into_iter().flat_map(|bound| pieces(bound, "&"));
            all.extend(each.filter(|bound| *bound != ["any"]).map(|bound| [&subject[..], bound].concat()));
        }
    }
    all
}

fn constraints(old: &Signature<'_>, new: &Signature<'_>) -> Option<Finding> {
    let (was, is) = (bounds_of(old), bounds_of(new));
    let breaks =
        compare_bounds(&Vec::from_iter(was.iter().map(Vec::as_slice)), &Vec::from_iter(is.iter().map(Vec::as_slice)))?;
    // The bounds of a new type parameter are on what it stands for.
    let breaks = if new.generics.len() > old.generics.len() { breaks.min(Maybe) } else { breaks };
    Some(breaks.because(if breaks == No { "a bound was lifted" } else { "its bounds are tighter" }))
}

fn generics(old: &Signature<'_>, new: &Signature<'_>, rules: &BreakRules) -> Option<Finding> {
    let default_of = |one: &Tokens<'_>| pieces(one, "=").get(1).map(|default| default.concat());
    let is_callable = new.declaration.kind.is_callable() || new.declaration.kind == Kind::Impl;
    let are_lifetimes = |all: &[Tokens<'_>]| is_callable && all.iter().all(|one| one[0] == "'");
    if let Some(lost @ [_, ..]) = old.generics.get(new.generics.len()..) {
        let is_sure =
            !are_lifetimes(&old.generics) && !are_lifetimes(lost) && (!is_callable || rules.typing == Typing::Exact);
        return Some(Breaks::yes_if(is_sure, Maybe).because("it lost a type parameter"));
    }
    let gained = &new.generics[old.generics.len()..];
    if gained.iter().any(|one| default_of(one).is_none()) {
        let may_be_inferred =
            is_callable && (are_lifetimes(&old.generics) || new.generics.iter().any(|one| one[0] == "'"));
        let may_be_raw = old.generics.is_empty() && rules.typing == Typing::Converting && !rules.has_unions;
        return Some(Breaks::yes_if(!may_be_inferred && !may_be_raw, Maybe).because("it gained a type parameter"));
    }
    let defaults = old.generics.iter().zip(&new.generics).map(|(was, is)| match (default_of(was), default_of(is)) {
        _ if was.first() != is.first() => Some(Maybe.because("a type parameter is declared otherwise")),
        (Some(_), None) => Some(Yes.because("a type parameter lost its default")),
        (Some(was), Some(is)) if was != is => Some(Maybe.because("a type parameter's default changed")),
        _ => None,
    });
    worst(defaults.flatten())
}
