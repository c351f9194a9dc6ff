//! Whether the name of a removed declaration still leads somewhere: through an import, to a base, or to another block.

use super::publicity::is_marked;
use super::sides::Sides;
use crate::broker::{Document, Part};
use crate::changes::{Entry, compare_headers};
use crate::lang::review::{Breaks, Finding, Openness, Typing};
use crate::lang::{LanguageDef, Subtyping};
use crate::model::{Declaration, Kind, Span, base_name, occurrences, words_of};

/// `None` where it does not.
pub fn as_it_survives(sides: Sides<'_>, old: &Part) -> Option<Finding> {
    let (own, language) = (old.declaration(), &old.document.file.language);
    if !language.has_grammar || own.is_local() {
        return None;
    }
    let ways = [in_another_block, in_its_module, as_exported];
    let found = ways.iter().filter_map(|way| way(sides, old)).min_by_key(|finding| finding.breaks);
    found.or_else(|| in_its_heirs(sides, old))
}

/// The public knew a member of a hidden class through that class's heirs.
fn in_its_heirs(sides: Sides<'_>, old: &Part) -> Option<Finding> {
    let owner = old.document.part(old.declaration().parent().filter(|owner| owner.kind == Kind::Class)?);
    (sides.before.is_public(old) && !sides.before.is_public(&owner)).then_some(())?;
    let name = *steps_to(sides, old)?.last()?;
    let in_heir = |heir: &Part| {
        let path = sides.other_path(0, &heir.document.file.path)?;
        let later = sides.after.world(&heir.document.file.language).document(path)?.parts_of(&heir.key(), "").pop()?;
        by_lookup(sides, old, (path, Some(later.declaration().name_span)), &[name])
    };
    let heirs = sides.before.heirs_of(owner);
    let public = Vec::from_iter(heirs.iter().filter(|heir| sides.before.is_public(heir)));
    let finding = |heir: &&Part| match heir.declaration().children().any(|own| own.name() == name) {
        true => Some(Breaks::No.because(format!("`{}` has its own", heir.declaration().name()))),
        false => in_heir(heir),
    };
    let findings = public.iter().map(finding).collect::<Option<Vec<_>>>()?;
    findings.into_iter().max_by_key(|one| one.breaks).map(for_the_public)
}

fn for_the_public(finding: Finding) -> Finding {
    match finding.breaks {
        Breaks::No => Breaks::Maybe.because(format!("only for code in its own package, as {}", finding.because)),
        _ => finding,
    }
}

fn is_in_block(own: Declaration<'_>) -> bool {
    own.kind == Kind::Impl || own.parent().is_some_and(|owner| owner.kind == Kind::Impl)
}

/// By its own name, where it was imported as another.
fn trait_of(part: &Part) -> Option<String> {
    let (text, name) = (part.document.text.as_str(), part.declaration().implemented()?);
    let imported =
        occurrences(text, &name).find_map(|word| words_of(text[..word.start()].strip_suffix(" as ")?).last());
    Some(imported.unwrap_or(&name).to_owned())
}

/// No use names the block, or the file, that gives a type a member.
fn in_another_block(sides: Sides<'_>, old: &Part) -> Option<Finding> {
    let own = Some(old.declaration()).filter(|own| is_in_block(*own))?;
    let steps = |one: Declaration<'_>| {
        let last = one.name_path().into_iter().rev().take(1 + usize::from(one.kind != Kind::Impl));
        Vec::from_iter(last.map(|step| base_name(&step).to_owned()))
    };
    let is_alike = |entry: &&Entry| entry.before.is_none() && entry.kind == own.kind;
    let added = sides.set.entries.iter().filter(is_alike).filter_map(|entry| sides.set.parts(entry)[1].take());
    let is_it = |new: &Part| trait_of(new) == trait_of(old) && steps(new.declaration()) == steps(own);
    added.filter(is_it).map(|new| compare(sides, old, &new)).min_by_key(|finding| finding.breaks)
}

/// The steps from its module to it, each as the earlier text spells it.
fn steps_to<'a>(sides: Sides<'a>, old: &Part) -> Option<Vec<&'a str>> {
    let text = sides.set.before(&old.document.file.path)?.text.as_str();
    let spelled = |name: String| occurrences(text, &name).next().map(|word| word.of(text));
    old.declaration().name_path().into_iter().map(spelled).collect()
}

fn in_its_module(sides: Sides<'_>, old: &Part) -> Option<Finding> {
    let (own, file) = (old.declaration(), &old.document.file);
    let (language, definition) = (&file.language, &file.language.definition);
    let path = sides.same_module(0, &file.path, definition).filter(|_| own.kind != Kind::Impl)?;
    let later = sides.set.after(path)?;
    let kept =
        |one: Declaration<'_>| later.outline().iter().find(|other| other.descriptors_hash == one.descriptors_hash);
    // Its file has another extension now, or stands for its folder.
    if let Some(same) = kept(own).filter(|_| *path != file.path) {
        return Some(compare(sides, old, &later.part(same)));
    }
    let mut steps = steps_to(sides, old).filter(|_| !definition.members.is_constructor(own))?;
    let kept_owner = own
        .ancestors()
        .enumerate()
        .filter(|(_, one)| one.kind != Kind::Impl)
        .find_map(|(at, one)| Some((at, kept(one)?)));
    steps.drain(..kept_owner.map_or(0, |(at, _)| steps.len().saturating_sub(at + 1)));
    let (owner, first) = (kept_owner.map(|(_, owner)| owner), *steps.first()?);
    let source = may_have(later, owner, first).then(|| sides.after.sources(language).get(path))??;
    let resolver = sides.after.resolver(language);
    // Where the language checks it, an import that is no export serves only its own file.
    let is_offered = owner.is_some()
        || own.kind == Kind::Method
        || definition.review.breaks.typing == Typing::Unchecked
        || !is_marked(sides.backends, old)
        || resolver.exports(source, false).iter().any(|export| export.name == first);
    is_offered.then(|| by_lookup(sides, old, (path, owner.map(|owner| owner.name_span)), &steps))?
}

/// By the text alone, so that most removals need no other file.
fn may_have(document: &Document, owner: Option<Declaration<'_>>, name: &str) -> bool {
    let (text, definition) = (document.text.as_str(), &document.file.language.definition);
    if definition.members.subtyping == Subtyping::ByMethods {
        return owner.is_some() || document.outline().iter().any(|one| one.kind.is_type() && one.name() == name);
    }
    if let Some(owner) = owner.filter(|owner| owner.kind != Kind::Module) {
        return owner.bases().next().is_some()
            || occurrences(owner.span.of(text), name).next().is_some()
            || (definition.resolution.universal_type.is_some() && is_standard(definition, name));
    }
    let is_outside = |offset: usize| document.outline().around(offset).all(|one| one.kind == Kind::Module);
    let mut marks = occurrences(text, name).chain(occurrences(text, "*"));
    definition.review.exports.names_by_place && marks.any(|mark| is_outside(mark.start()))
}

fn is_standard(language: &LanguageDef, name: &str) -> bool {
    language.resolution.standard.is_some_and(|(table, _)| occurrences(table, name).next().is_some())
}

/// By what `steps` name on the later side, from a file or from a declaration in it.
fn by_lookup<'a>(
    sides: Sides<'a>,
    old: &Part,
    (path, start): (&str, Option<Span>),
    steps: &[&'a str],
) -> Option<Finding> {
    let (own, language) = (old.declaration(), &old.document.file.language);
    let answer = sides.after.resolver(language).member_at(sides.after.sources(language).get(path)?, start, steps);
    let heirs: Vec<Part> = answer.destinations.iter().filter_map(|&one| sides.after.part_at(language, one)).collect();
    let is_overload = |heir: &Part| {
        heir.document.file.path == old.document.file.path && heir.declaration().name_path() == own.name_path()
    };
    // A library's base may have any member, but seldom has one that does not look like an override.
    let is_telling = |word: &str| ["override", "super", "base"].contains(&&*word.to_lowercase());
    let may_be_inherited = !answer.destinations.is_empty()
        || language.definition.members.subtyping == Subtyping::ByMethods
        || words_of(old.source()).any(is_telling)
        || is_standard(&language.definition, own.name());
    let is_in_doubt = answer.is_open && (may_be_inherited || (start.is_none() && !is_in_block(own)));
    let doubt =
        || is_in_doubt.then(|| Breaks::Maybe.because("it was removed, and its name may lead to something else"));
    let findings = heirs.iter().map(|heir| compare(sides, old, heir));
    findings.min_by_key(|finding| finding.breaks).or_else(doubt).filter(|_| !heirs.iter().any(is_overload))
}

/// Where each name by which the public knew it now leads to another declaration. Its own package may not use those.
fn as_exported(sides: Sides<'_>, old: &Part) -> Option<Finding> {
    let (own, file) = (old.declaration(), &old.document.file);
    let steps = steps_to(sides, old).filter(|_| file.language.definition.review.exports.names_by_place)?;
    let top = old
        .document
        .outline()
        .iter()
        .find(|one| one.kind != Kind::Module && steps.contains(&one.name()) && one.container().is_none())?;
    let is_top =
        |entry: &&Entry| entry.before.as_ref().is_some_and(|site| site.path == file.path && site.index == top.index);
    let has_heir =
        |entry: &Entry| entry.after.is_some() && entry.before.is_none() && entry.name.as_deref() == Some(top.name());
    let is_nameless = occurrences(old.document.text.slice(top.header), "default").next().is_some();
    let entry =
        sides.set.entries.iter().find(is_top).filter(|entry| entry.after.is_none() && own.kind != Kind::Impl)?;
    (is_nameless || entry.counterpart.is_some() || sides.set.entries.iter().any(has_heir)).then_some(())?;

    let entries = match sides.before.openness(&old.document) {
        Openness::Open => vec![file.path.to_string()],
        Openness::Through(entries) => entries,
    };
    let [was, is] = [sides.before, sides.after].map(|view| view.surface(&file.language, &entries));
    let place = (file.path.to_string(), top.short_name_offset());
    let by_name = |name| {
        let (path, offset) = is.names.get(name)?.1.first()?;
        let start = sides.after.world(&file.language).document(path)?.outline().named_at(*offset)?.name_span;
        by_lookup(sides, old, (path, Some(start)), &steps[1..])
    };
    let names = was.names.iter().filter(|(_, (_, targets))| targets.contains(&place));
    let worst =
        names.map(|(name, _)| by_name(name)).collect::<Option<Vec<_>>>()?.into_iter().max_by_key(|one| one.breaks)?;
    Some(for_the_public(worst))
}

fn compare(sides: Sides<'_>, old: &Part, heir: &Part) -> Finding {
    let (own, theirs, definition) = (old.declaration(), heir.declaration(), &old.document.file.language.definition);
    let [was, is] = [old, heir].map(Part::signature);
    let is_required = |owner| (definition.review.breaks.is_required)(&is, &heir.document.part(owner).signature());
    let has_body = theirs.body.is_some() && !theirs.parent().is_some_and(is_required);
    let finding = compare_headers(was, is, definition).unwrap_or_else(|| Breaks::No.because(""));
    let is_sure = own.kind == Kind::Impl || (own.kind.is_callable() && has_body);
    let leads = format!("its name now leads to `{}` in `{}`", theirs.qualified_name(), heir.document.file.path);
    match finding.breaks {
        _ if is_marked(sides.backends, old) && !is_marked(sides.backends, heir) => {
            Breaks::Yes.because("it was removed")
        }
        Breaks::No if is_sure || old.source() == heir.source() => Breaks::No.because(leads),
        Breaks::No => Breaks::Maybe.because(format!("{leads}, which differs")),
        breaks => breaks.because(format!("{leads}, and {}", finding.because)),
    }
}
