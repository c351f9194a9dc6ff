//! Gives an outline what the grammar was not shown, and what only the whole file says.

use rustc_hash::FxHashSet;

use super::defines;
use super::directives::LEXICON;
use super::masks::{Masked, Masks};
use crate::model::key::Suffix;
use crate::model::{Draft, Drafts, Kind, Span, Traits, fingerprint};

pub fn complete(source: &str, drafts: &mut Drafts) {
    let Masks { preprocessed, masked, .. } = Masks::find(source);
    drafts.declarations.iter_mut().for_each(|draft| take_in_macros(draft, &masked, source));
    for hidden in &preprocessed.hidden {
        let Some(choice) = hidden.choice else { continue };
        // Another build's header for a function stands in its body, as the grammar sees that.
        let is_split = |draft: &&mut Draft| draft.span.overlaps(hidden.span) && choice < draft.header.end();
        let words = fingerprint(LEXICON.tokens(source, hidden.span).iter().map(|token| token.span.of(source)));
        drafts.declarations.iter_mut().filter(is_split).for_each(|draft| draft.shared_header ^= words);
        drafts.problems.extend(hidden.may_declare.then_some(hidden.span));
    }
    tell_types_from_namespaces(&mut drafts.declarations);
    drafts.invocations.extend(masked.iter().filter(|(_, masked)| *masked == Masked::Invocation).map(|(span, _)| *span));
    drafts.conditions.extend(preprocessed.conditions);
    defines::add(&preprocessed.directives, source, drafts);
}

/// Those that stand directly before it are its attributes, or else all its header.
fn take_in_macros(draft: &mut Draft, masked: &[(Span, Masked)], source: &str) {
    let whole = draft.statement.unwrap_or(draft.span);
    let mut start = whole.start();
    for (span, masked) in masked[..masked.partition_point(|(span, _)| span.end() <= start)].iter().rev() {
        let gap = Span::new(span.end(), start).of(source);
        let is_its_header = draft.name.is_empty() && start == whole.start();
        if gap.len() > 256
            || !gap.trim().is_empty()
            || gap.matches('\n').count() > 1
            || (*masked == Masked::Invocation && !is_its_header && gap.contains('\n'))
        {
            break;
        }
        start = span.start();
    }
    match &mut draft.statement {
        Some(statement) => *statement = Span::new(start, whole.end()),
        None => (draft.span, draft.header) = (Span::new(start, whole.end()), Span::new(start, draft.header.end())),
    }
    let lead = Span::new(start, draft.name_span.start().max(start)).of(source);
    if lead.contains("CONSTEXPR") || lead.contains("CONSTEVAL") {
        draft.traits |= if draft.kind.is_callable() { Traits::INSTANTIATED } else { Traits::CONSTANT };
    }
    if draft.name.is_empty() {
        draft.name_span = Span::at(start);
    }
}

/// Whether `a` in `a::b` is a class is said in another file. It is taken for one unless this file has it for a namespace,
/// or it is spelled like one.
fn tell_types_from_namespaces(declarations: &mut [Draft]) {
    let named = |is_it: fn(Kind) -> bool| -> FxHashSet<String> {
        declarations.iter().filter(|draft| is_it(draft.kind)).map(|draft| draft.name.clone()).collect()
    };
    if declarations.iter().all(|draft| draft.owners.is_empty()) {
        return;
    }
    let (mut types, namespaces) = (named(Kind::is_type), named(|kind| kind == Kind::Module));
    let declared_types = types.clone();
    let constructed = declarations
        .iter()
        .filter_map(|draft| draft.owners.last().filter(|owner| owner.name == draft.name.trim_start_matches('~')));
    types.extend(constructed.map(|owner| owner.name.clone()));
    for draft in declarations.iter_mut().filter(|draft| !draft.owners.is_empty()) {
        let last = draft.owners.len() - 1;
        for (index, owner) in draft.owners.iter_mut().enumerate() {
            let is_class = owner.suffix == Suffix::Type
                || types.contains(&owner.name)
                || (!namespaces.contains(&owner.name) && owner.name.starts_with(char::is_uppercase));
            let is_type = declared_types.contains(&owner.name) || (is_class && index == last && !draft.kind.is_type());
            owner.suffix = if is_type { Suffix::Type } else { Suffix::Namespace };
        }
        draft.kind = match draft.kind {
            Kind::Function if draft.owners[last].suffix == Suffix::Type => Kind::Method,
            Kind::Variable if draft.owners[last].suffix == Suffix::Type => Kind::Field,
            kind => kind,
        };
    }
}
