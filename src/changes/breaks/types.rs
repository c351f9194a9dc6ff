//! Two types, by their tokens alone.

use crate::lang::review::Breaks::{Maybe, No, Yes};
use crate::lang::review::{BreakRules, Breaks, Finding, Flow, Signature, Typing, pieces};
use crate::model::{is_among, is_word_character};

/// `None` where no user can tell them apart. `what` is what has the type.
pub fn compare_types(old: &[&str], new: &[&str], flow: Flow, rules: &BreakRules, what: &str) -> Option<Finding> {
    let is_none = |stated: &[&str]| matches!(stated, [only] if is_among(rules.no_results, only));
    let breaks = match (rules.types)(old, new, flow) {
        _ if old == new || rules.typing == Typing::Unchecked => return None,
        Some(No) => return None,
        Some(breaks) => breaks,
        None if rules.typing == Typing::Exact => return Some(exactly(old, new, flow, what)),
        None if flow == Flow::Out && is_none(old) && !new.is_empty() => No,
        None if flow == Flow::Out && is_none(new) && !old.is_empty() => Yes,
        None if flow == Flow::In && matches!(new, [only] if is_among(rules.top_types, only)) => No,
        None if old.is_empty() || new.is_empty() => Maybe,
        None => by_arms(&arms(old, rules), &arms(new, rules), flow, rules)?,
    };
    Some(breaks.because(format!("{what} {}", if breaks == No && flow == Flow::In { "is wider" } else { "changed" })))
}

fn exactly(old: &[&str], new: &[&str], flow: Flow, what: &str) -> Finding {
    let is_inferred = flow == Flow::Both && (old.is_empty() || new.is_empty());
    let is_doubtful = is_inferred
        || Signature::unqualified(old) == Signature::unqualified(new)
        || (Signature::is_generic(new) && !Signature::is_generic(old));
    let only_in = |one: &[&str], other: &[&str]| -> Vec<String> {
        let names = one.iter().filter(|token| token.starts_with(is_word_character) && !other.contains(token));
        names.map(|name| (*name).to_owned()).collect()
    };
    let unless_aliases = [only_in(old, new), only_in(new, old)].concat();
    Finding { unless_aliases, ..Breaks::yes_if(!is_doubtful, Maybe).because(format!("{what} changed")) }
}

/// The alternatives of a union, among which `null` stands for a `?`.
fn arms(stated: &[&str], rules: &BreakRules) -> Vec<String> {
    match stated {
        _ if !rules.has_unions || stated.iter().any(|token| matches!(*token, "=>" | "->" | "extends")) => {
            vec![stated.join(" ")]
        }
        ["?", rest @ ..] | [rest @ .., "?"] => vec![rest.join(" "), "null".to_owned()],
        _ => pieces(stated, "|").into_iter().map(|arm| arm.join(" ")).collect(),
    }
}

fn by_arms(old: &[String], new: &[String], flow: Flow, rules: &BreakRules) -> Option<Breaks> {
    let is_literal = |arm: &str| arm.starts_with(['"', '\'']) || arm.starts_with(|first: char| first.is_ascii_digit());
    let family = |arm: &str| match arm.chars().next() {
        Some('"' | '\'') => Some("string"),
        Some('0'..='9') => Some("number"),
        _ if arm == "null" => Some("null"),
        _ => rules.primitives.iter().copied().find(|family| is_among(family, arm)),
    };
    // Whether each value of one is a value of the other.
    let passes = |from: &[String], to: &[String]| {
        let each = from.iter().filter(|arm| !to.contains(arm)).map(|arm| {
            let is_its_base = |other: &String| is_literal(arm) && family(arm) == Some(other);
            let is_apart = |other: &String| match (family(arm), family(other)) {
                (Some(own), Some(theirs)) => {
                    let place = |name: &str| own.split(' ').position(|listed| listed == name);
                    own != theirs || is_literal(other) || (!is_literal(arm) && place(other) < place(arm))
                }
                (Some("null" | "undefined"), None) => from.contains(other),
                _ => false,
            };
            if to.iter().any(is_its_base) { No } else { Breaks::yes_if(to.iter().all(is_apart), Maybe) }
        });
        each.max()
    };
    let (inward, outward) = (passes(old, new), passes(new, old));
    inward.or(outward)?;
    Some(match flow {
        Flow::In => inward.unwrap_or(No),
        // A variable that takes its type from the result may be given the old one later.
        Flow::Out => outward.unwrap_or(No).max(Maybe),
        Flow::Both => inward.max(outward).unwrap_or(No).max(Maybe),
    })
}
