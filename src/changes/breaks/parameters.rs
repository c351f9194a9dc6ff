//! Whether every call that fitted one list of parameters fits another.

use super::types::compare_types;
use crate::lang::review::Breaks::{Maybe, No, Yes};
use crate::lang::review::{BreakRules, Breaks, Finding, Flow, Parameter, Signature, Typing};
use crate::model::Takes;

fn called(parameter: &Parameter<'_>) -> String {
    if parameter.name.is_empty() { "a parameter".to_owned() } else { format!("the parameter `{}`", parameter.name) }
}

/// Nothing where the two are the same to every caller and every override.
pub fn compare_parameters(old: &Signature<'_>, new: &Signature<'_>, rules: &BreakRules) -> Vec<Finding> {
    let (was, is) = match (&old.parameters, &new.parameters) {
        (None, None) => return Vec::new(),
        (Some(was), Some(is)) => (&was[..], &is[..]),
        (None, Some(_)) if old.declaration.children().any(|member| member.name() == old.declaration.name()) => {
            return vec![Maybe.because("its constructor is now in its header")];
        }
        (was, is)
            if new.declaration.kind.is_type() && ![old, new].iter().any(|side| side.tail.contains(&"constructor")) =>
        {
            (was.as_deref().unwrap_or_default(), is.as_deref().unwrap_or_default())
        }
        _ => return vec![Maybe.because("its parameters could not be compared")],
    };
    let by_position = |all: &[Parameter<'_>]| -> Vec<usize> {
        (0..all.len()).filter(|&at| all[at].is_positional && all[at].takes != Takes::Rest).collect()
    };
    let (old_places, new_places) = (by_position(was), by_position(is));
    let rest =
        |is_positional: bool| is.iter().position(|one| one.takes == Takes::Rest && one.is_positional == is_positional);
    let (mut findings, mut kept) = (Vec::new(), Vec::new());
    for (index, one) in was.iter().enumerate() {
        let by_label = one.label.and_then(|label| is.iter().position(|other| other.label == Some(label)));
        let heir = match old_places.iter().position(|&at| at == index) {
            _ if one.takes == Takes::Rest => rest(one.is_positional),
            Some(place) => new_places.get(place).copied().or(rest(true)),
            None => by_label.or(rest(false)),
        };
        let is_gone = is.iter().all(|other| other.name != one.name);
        let Some(heir) = heir.filter(|_| {
            !(is_gone
                && is.len() < was.len()
                && !one.name.is_empty()
                && one.takes != Takes::Rest
                && rest(one.is_positional).is_none())
        }) else {
            findings.push(match by_label {
                Some(_) if one.takes != Takes::Rest => {
                    Yes.because(format!("{} can no longer be passed by position", called(one)))
                }
                _ if one.takes == Takes::Rest => {
                    rules.extra_arguments.because(format!("{} no longer takes the rest", called(one)))
                }
                _ if one.label.is_some() => Yes.because(format!("{} was removed", called(one))),
                _ if was[index..].iter().any(|later| is.iter().any(|other| other.name == later.name)) => {
                    Yes.because(format!("{} was removed, and those after it moved", called(one)))
                }
                _ => rules.extra_arguments.because(format!("{} was removed", called(one))),
            });
            continue;
        };
        kept.push(heir);
        let other = &is[heir];
        let has_moved = !one.name.is_empty() && other.name != one.name && !is_gone && one.takes != Takes::Rest;
        if one.label.is_some() && by_label != Some(heir) {
            findings.push(match by_label {
                Some(_) => Yes.because(format!("{} moved", called(one))),
                None if other.takes != Takes::One && rest(false).is_some() => {
                    Maybe.because(format!("{}, passed by name, is now one of the rest", called(one)))
                }
                None if other.name == one.name => {
                    Yes.because(format!("{} can no longer be passed by that name", called(one)))
                }
                None => Yes.because(format!("{} is now `{}`", called(one), other.name)),
            });
        } else if has_moved && rules.typing == Typing::Unchecked {
            findings.push(Yes.because(format!("{} moved", called(one))));
        } else if one.label.is_none() && other.label.is_some() && rest(false).is_some() {
            findings
                .push(Maybe.because(format!("{} now takes a named argument that was one of the rest", called(other))));
        }
        let is_inferred = rules.typing != Typing::Unchecked && other.stated.is_empty() && one.default != other.default;
        if one.marks != other.marks || is_inferred {
            findings.push(Maybe.because(format!("{} is declared otherwise", called(other))));
        }
        match (one.takes, other.takes) {
            (Takes::OneOrNone, Takes::One) => findings.push(Yes.because(format!("{} is now required", called(other)))),
            (Takes::One | Takes::OneOrNone, Takes::Rest) => {
                findings.push(
                    Breaks::yes_if(rules.typing == Typing::Exact, Maybe)
                        .because(format!("{} now takes the rest", called(other))),
                );
            }
            _ => {}
        }
        findings.extend(compare_types(
            &one.stated,
            &other.stated,
            Flow::In,
            rules,
            &format!("the type of {}", called(other)),
        ));
    }
    let had_rest = was.iter().any(|one| one.takes == Takes::Rest && one.is_positional);
    let added = is.iter().enumerate().filter(|(index, _)| !kept.contains(index)).map(|(_, one)| match one.takes {
        _ if was.iter().any(|other| other.name == one.name && !one.name.is_empty()) => {
            No.because(format!("{} moved", called(one)))
        }
        Takes::One => Yes.because(format!("{} is new, and required", called(one))),
        _ if rules.typing == Typing::Exact => Yes.because("it is no longer a function of the same type"),
        Takes::Rest if one.name.is_empty() && rules.typing == Typing::Converting => {
            Maybe.because("it is no longer a function of the same type")
        }
        _ if had_rest && one.is_positional => {
            Maybe.because(format!("{} takes what was the first of the rest", called(one)))
        }
        _ => No.because(format!("{} is new, and optional", called(one))),
    });
    // A new required parameter explains the shifts that follow it.
    let required = |all: &[Parameter<'_>]| all.iter().filter(|one| one.takes == Takes::One).count();
    let newcomer = is.iter().find(|one| one.takes == Takes::One && was.iter().all(|other| other.name != one.name));
    let cause = newcomer.filter(|_| required(is) > required(was) && is.len() > was.len());
    let cause = cause.map(|one| Yes.because(format!("{} is new, and required", called(one))));
    let count = (required(is) > required(was)).then(|| Yes.because("it requires more arguments"));
    cause.into_iter().chain(findings).chain(added).chain(count).collect()
}
