//! Whether a change can break the code that used a declaration. `no` is a promise, so every doubt ends in `maybe`.

mod headers;
mod parameters;
mod types;
mod values;

use super::entry::{Caveat, Class, Reason, Verdict};
use super::pairing::{Id, Pairing, Which};
use super::side::Version;
use crate::lang::LanguageDef;
use crate::lang::review::Breaks::{Maybe, No, Yes};
use crate::lang::review::{Breaks, Finding, Signature, Typing};
use crate::model::{Declaration, Kind, Span, Takes, occurrences};

pub use headers::compare_headers;

/// The first of the worst. A certain one comes before one that hinges on something.
fn worst(findings: impl IntoIterator<Item = Finding>) -> Option<Finding> {
    findings.into_iter().min_by_key(|one| (std::cmp::Reverse(one.breaks), !one.unless_aliases.is_empty()))
}

/// `id` is the entry's newest side.
pub(super) fn judge(pairing: &Pairing<'_>, id: Id, verdict: Verdict) -> Finding {
    let own = pairing.version(id);
    let other_owner = pairing.owner(id).and_then(|owner| pairing.partner(owner)).map(|owner| pairing.version(owner));
    match (pairing.partner(id), id.which) {
        _ if own.declaration().is_anonymous() => No.because("no other code can name it"),
        _ if verdict.reason == Some(Reason::SyntaxError) => doubt(Reason::SyntaxError),
        (None, Which::Before) if other_owner.is_some_and(|owner| may_hide(owner, own.declaration().name())) => {
            doubt(Reason::SyntaxError)
        }
        (Some(earlier), _) => changed(pairing.version(earlier), own, other_owner, verdict),
        (None, which) => {
            let is_namesake = |one: &Version<'_>| {
                let (one, own) = (one.declaration(), own.declaration());
                one.name() == own.name() && !one.is_local() && one.owners() == own.owners()
            };
            let others = which.other().of(&pairing.files[id.file]).into_iter().flat_map(|side| side.versions());
            let namesakes: Vec<Signature<'_>> = others.filter(is_namesake).map(Version::signature).collect();
            let judge = if which == Which::After { added } else { removed };
            let (signature, language) = (own.signature(), &own.side.definition);
            let later = pairing.files[id.file].after.as_ref().map_or("", |side| side.text.as_str());
            let special =
                (which == Which::Before).then(|| (language.review.breaks.removal)(&signature, later)).flatten();
            special.unwrap_or_else(|| {
                judge(&signature, other_owner.map(Version::signature).as_ref(), &namesakes, language)
            })
        }
    }
}

/// Whether a type that did not parse still spells the name.
fn may_hide(owner: Version<'_>, name: &str) -> bool {
    let span = owner.declaration().span;
    owner.side.outline.has_problem_in(span) && occurrences(owner.slice(span), name).next().is_some()
}

pub(super) fn doubt(reason: Reason) -> Finding {
    Maybe.because(match reason {
        Reason::MissingBefore | Reason::RangeOutOfBounds => "its earlier text is not known",
        Reason::SyntaxError => "a syntax error touches it",
        Reason::MacroBody => "what a macro makes of it may have changed",
        Reason::NoBodyBoundary => "it gained or lost its body",
        Reason::MembersReordered => "the order of its members changed",
        Reason::ValueAffectsTypes | Reason::SharedValue => "the compiler evaluates its value",
        Reason::Generator => "it became a generator, or ceased to be one",
        Reason::InferredType => "its type is inferred from what changed",
        Reason::ContainerCode => "code that decides its members changed",
        Reason::ConditionChanged => "the builds that have it changed",
        Reason::OwnerChanged => "the bounds of its block changed",
        _ => "something that its header takes from elsewhere changed",
    })
}

fn changed(old: Version<'_>, new: Version<'_>, old_owner: Option<Version<'_>>, verdict: Verdict) -> Finding {
    let (language, own) = (&new.side.definition, new.declaration());
    let rules = &language.review.breaks;
    if verdict.cosmetic {
        return No.because("only comments or layout differ");
    }
    if own.implemented().is_some() && own.kind.is_callable() && rules.typing == Typing::Exact {
        return No.because("callers go by its trait's declaration");
    }
    let (was, is) = (old.signature(), new.signature());
    let is_required = |member: &Signature<'_>, owner: Option<Version<'_>>| {
        owner.is_some_and(|owner| (rules.is_required)(member, &owner.signature()))
    };
    let (was_required, is_required) = (is_required(&was, old.owner()), is_required(&is, old_owner));
    let by_class = match (verdict.reason, verdict.caveat) {
        _ if is_required && !was_required => Some(Yes.because("each implementation must now have it")),
        _ if !package_of(old).is_empty() && package_of(old) != package_of(new) && own.parent().is_none() => {
            Some(Yes.because("it is in another package"))
        }
        (Some(Reason::NoBodyBoundary), _) if was_required && own.body.is_some() => {
            Some(No.because("it gained a default"))
        }
        (Some(reason), _) if verdict.change != Class::BodyOnly => Some(doubt(reason)),
        (_, Some(Caveat::AutoTraits)) => Some(Maybe.because("its body decides whether its result is Send and Sync")),
        (_, Some(Caveat::ConstEval)) => Some(Maybe.because("the compiler may evaluate its body")),
        _ if verdict.change == Class::BodyOnly => Some(No.because("its header is the same")),
        _ => None,
    };
    // What no rule has read can hide behind a header that looks the same.
    let is_unread = old.declaration().shared_header != own.shared_header
        || old.declaration().bases().ne(own.bases())
        || header_of(old) == header_of(new);
    let mut by_header = compare_headers(was, is, language).unwrap_or_else(|| match is_unread && by_class.is_none() {
        true => Maybe.because("something beside its header changed that callers may depend on"),
        false => No.because("nothing that a caller writes depends on what changed"),
    });
    // A call that fits it no more may fit an overload that came with the change.
    let takes_its_calls = |other: Declaration<'_>| {
        let is_alike =
            |one: Declaration<'_>| one.name() == own.name() && one.owners() == own.owners() && !one.is_local();
        let was_there = |one: Declaration<'_>| is_alike(one) && one.signature() == other.signature();
        other.index != own.index
            && is_alike(other)
            && !old.declaration().outline().iter().any(|one| one.index != old.declaration().index && was_there(one))
            && takes_as_many(&old.signature(), &language.signature(other, &new.side.text))
    };
    if by_header.breaks == Yes && own.kind.is_callable() && own.outline().iter().any(takes_its_calls) {
        by_header = Maybe.because(format!("{}, unless its calls fit a new overload", by_header.because));
    }
    // Callers see the other parts, and this one only runs them.
    let is_announcement =
        |other: Declaration<'_>| other.descriptors_hash == own.descriptors_hash && other.body.is_none();
    let is_behind_overloads = own.kind.is_callable()
        && language.members.has_type_literals
        && own.body.is_some()
        && own.outline().iter().any(is_announcement);
    if is_behind_overloads {
        by_header.breaks = by_header.breaks.min(Maybe);
    }
    let by_value = (rules.typing == Typing::Unchecked).then(|| values::compare_values(old, new)).flatten();
    worst(by_class.into_iter().chain([by_header]).chain(by_value)).unwrap_or_default()
}

fn package_of(version: Version<'_>) -> &str {
    &version.side.outline.package
}

fn header_of(version: Version<'_>) -> String {
    let own = version.declaration();
    version.side.one_line(Span::new(own.statement.start().min(own.span.start()), own.header.end()))
}

fn takes_as_many(a: &Signature<'_>, b: &Signature<'_>) -> bool {
    let counts = |one: &Signature<'_>| {
        let all = one.parameters.as_deref()?;
        let most = if all.iter().any(|one| one.takes == Takes::Rest) { usize::MAX } else { all.len() };
        Some((all.iter().filter(|one| one.takes == Takes::One).count(), most))
    };
    counts(a).zip(counts(b)).is_none_or(|(a, b)| a.0 <= b.1 && b.0 <= a.1)
}

/// `owner` and `namesakes` are those of the earlier side.
fn added(
    own: &Signature<'_>,
    owner: Option<&Signature<'_>>,
    namesakes: &[Signature<'_>],
    language: &LanguageDef,
) -> Finding {
    let (rules, declaration) = (&language.review.breaks, own.declaration);
    let as_member = |owner: &Signature<'_>| match (rules.addition)(own, owner) {
        Some(finding) => Some(finding),
        None if declaration.is_local() => None,
        None if namesakes.iter().any(|other| other.declaration.kind != declaration.kind) => {
            Some(Maybe.because("it is another kind of member than the one of its name was"))
        }
        None if (rules.is_required)(own, owner) => Some(Yes.because("each implementation must now have it")),
        None if declaration.kind == Kind::Variant && rules.new_variant != No => {
            Some(rules.new_variant.because("a match that lists every variant lacks it"))
        }
        None if language.members.is_constructor(declaration)
            && !owner.declaration.children().any(|one| language.members.is_constructor(one))
            && owner.parameters.is_none() =>
        {
            let stands_in = |one: &Signature<'_>| {
                let needs_arguments = one.parameters.iter().flatten().any(|one| one.takes == Takes::One);
                !needs_arguments && one.visibility >= owner.visibility && one.clauses.is_empty()
            };
            let members = declaration.parent().into_iter().flat_map(Declaration::children);
            let mut constructors = members.filter(|one| language.members.is_constructor(*one));
            let inherited_one = language.members.inherits_constructors && owner.declaration.bases().next().is_some();
            (inherited_one || !constructors.any(|one| stands_in(&language.signature(one, own.text)))).then(|| {
                Breaks::yes_if(!inherited_one && owner.annotations.is_empty(), Maybe)
                    .because("it replaces the constructor that the type had without it")
            })
        }
        None => None,
    };
    let is_rival = |other: &Signature<'_>| !declaration.kind.is_container() && takes_as_many(own, other);
    let as_overload =
        || namesakes.iter().any(is_rival).then(|| Maybe.because("a call may now fit it, or two overloads"));
    owner
        .and_then(as_member)
        .or_else(|| (rules.arrival)(own))
        .or_else(as_overload)
        .unwrap_or_else(|| No.because("it is new"))
}

/// `owner` and `namesakes` are those of the later side.
fn removed(
    own: &Signature<'_>,
    owner: Option<&Signature<'_>>,
    namesakes: &[Signature<'_>],
    language: &LanguageDef,
) -> Finding {
    let declaration = own.declaration;
    let is_of_trait = declaration.implemented().is_some();
    let is_namespace = !language.review.exports.names_by_place && declaration.signature().starts_with("namespace");
    match declaration.kind {
        Kind::Impl if !is_of_trait => No.because("only its members can be named"),
        Kind::Impl => Yes.because("the type no longer implements the trait"),
        _ if is_of_trait && owner.is_some() && language.review.breaks.typing == Typing::Exact => {
            No.because("its trait has a default")
        }
        Kind::Module if is_namespace || !namesakes.is_empty() => No.because("only its members can be used"),
        _ if !is_of_trait && namesakes.iter().any(|other| takes_as_many(own, other)) => {
            Maybe.because("another declaration of the name may take its uses")
        }
        _ if owner.is_some() && namesakes.is_empty() && language.members.is_constructor(declaration) => {
            let has_parameters = own.parameters.as_ref().is_none_or(|all| !all.is_empty());
            let may_inherit = language.members.inherits_constructors
                && owner
                    .is_some_and(|owner| owner.declaration.bases().next().is_some() || !owner.annotations.is_empty());
            let is_in_header = owner.is_some_and(|owner| owner.parameters.is_some());
            Breaks::yes_if(has_parameters && !may_inherit && !is_in_header, Maybe)
                .because("the type is constructed otherwise now")
        }
        _ => Yes.because("it was removed"),
    }
}
