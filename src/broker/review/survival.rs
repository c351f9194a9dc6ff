//! Whether the name of a removed declaration still leads somewhere: through an import, or to a base.

use super::publicity::is_declared_public;
use super::sides::Sides;
use crate::broker::{Document, Part};
use crate::changes::{Entry, compare_headers};
use crate::lang::LanguageDef;
use crate::lang::review::{Breaks, Finding, Typing};
use crate::model::{Declaration, Kind, occurrences, words_of};

/// `None` where it does not.
pub fn as_it_survives(sides: Sides<'_>, old: &Part) -> Option<Finding> {
    let (own, file) = (old.declaration(), &old.document.file);
    let (language, definition) = (&file.language, &file.language.definition);
    let chain: Vec<Declaration<'_>> = std::iter::once(own).chain(own.ancestors()).collect();
    if chain.iter().any(|one| one.kind == Kind::Impl) {
        return in_another_block(sides, old);
    }
    let path = sides.same_module(0, &file.path, definition).filter(|_| !own.is_local())?;
    let later = sides.set.after(path).filter(|_| language.has_grammar && !definition.members.is_constructor(own))?;
    let kept = |at: usize| later.outline().iter().find(|other| other.descriptors_hash == chain[at].descriptors_hash);
    let (gone, owner) = (1..chain.len()).find_map(|at| Some((at, Some(kept(at)?)))).unwrap_or((chain.len(), None));
    let outermost = chain[gone - 1];
    let source = may_have(later, owner, outermost.name()).then(|| sides.after.sources(language).get(path))??;

    let resolver = sides.after.resolver(language);
    let earlier = sides.set.before(&file.path)?.outline();
    let steps: Vec<&str> = chain[..gone].iter().rev().map(|one| earlier.get(one.index).name()).collect();
    // Where the language checks it, an import that is no export serves only its own file.
    let is_offered = owner.is_some()
        || definition.review.breaks.typing == Typing::Unchecked
        || !is_declared_public(sides.backends, &old.document, outermost)
        || resolver.exports(source, false).iter().any(|export| export.name == outermost.name());
    let answer = is_offered.then(|| resolver.member_at(source, owner.map(|owner| owner.name_span), &steps))?;
    let heirs: Vec<Part> = answer.destinations.iter().filter_map(|&one| sides.after.part_at(language, one)).collect();
    if heirs.iter().any(|heir| heir.document.file.path == *path && heir.declaration().owners() == own.owners()) {
        return None;
    }
    // A library's base may have any member, but seldom has one that does not look like an override.
    let looks_inherited =
        words_of(old.source()).any(|word| ["override", "super", "base"].contains(&&*word.to_lowercase()));
    let is_in_doubt = answer.is_open && (owner.is_none() || looks_inherited || is_standard(definition, own.name()));
    let doubt = || is_in_doubt.then(|| Breaks::Maybe.because("it was removed, and its name may lead to a library's"));
    heirs.iter().map(|heir| compare(sides, old, heir)).min_by_key(|finding| finding.breaks).or_else(doubt)
}

/// No use names the block, or the file, that gives a type a member.
fn in_another_block(sides: Sides<'_>, old: &Part) -> Option<Finding> {
    let is_namesake =
        |entry: &&Entry| entry.before.is_none() && entry.name.as_deref() == Some(old.declaration().name());
    let added = sides.set.entries.iter().filter(is_namesake).filter_map(|entry| sides.set.parts(entry)[1].take());
    let is_it = |new: &Part| {
        new.declaration().own_descriptors() == old.declaration().own_descriptors()
            && new.declaration().implemented() == old.declaration().implemented()
            && new.declaration().name_path().iter().rev().take(2).eq(old.declaration().name_path().iter().rev().take(2))
    };
    added.filter(is_it).map(|new| compare(sides, old, &new)).min_by_key(|finding| finding.breaks)
}

fn is_standard(language: &LanguageDef, name: &str) -> bool {
    language.resolution.standard.is_some_and(|(table, _)| occurrences(table, name).next().is_some())
}

/// By the text alone, so that most removals need no other file.
fn may_have(document: &Document, owner: Option<Declaration<'_>>, name: &str) -> bool {
    let (text, definition) = (document.text.as_str(), &document.file.language.definition);
    if let Some(owner) = owner.filter(|owner| owner.kind != Kind::Module) {
        return owner.bases().next().is_some()
            || (definition.resolution.universal_type.is_some() && is_standard(definition, name));
    }
    let is_outside = |offset: usize| document.outline().around(offset).all(|one| one.kind == Kind::Module);
    let mut marks = occurrences(text, name).chain(occurrences(text, "*"));
    definition.review.exports.names_by_place && marks.any(|mark| is_outside(mark.start()))
}

fn compare(sides: Sides<'_>, old: &Part, heir: &Part) -> Finding {
    let (own, theirs, definition) = (old.declaration(), heir.declaration(), &old.document.file.language.definition);
    let is_marked = |part: &Part| is_declared_public(sides.backends, &part.document, part.declaration());
    let [was, is] = [old, heir].map(|part| definition.signature(part.declaration(), &part.document.text));
    let finding = compare_headers(was, is, definition).unwrap_or_else(|| Breaks::No.because(""));
    let is_sure = own.kind == Kind::Impl || (own.kind.is_callable() && theirs.body.is_some());
    let leads = format!("its name now leads to `{}` in `{}`", theirs.qualified_name(), heir.document.file.path);
    match finding.breaks {
        _ if is_marked(old) && !is_marked(heir) => Breaks::Yes.because("it was removed"),
        Breaks::No if is_sure || old.source() == heir.source() => Breaks::No.because(leads),
        Breaks::No => Breaks::Maybe.because(format!("{leads}, which differs")),
        breaks => breaks.because(format!("{leads}, and {}", finding.because)),
    }
}
