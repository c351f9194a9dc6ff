//! How a declaration changed. `body-only` is a promise, so every doubt ends in `unknown`.

use std::borrow::Cow;

use super::conditions;
use super::entry::{Caveat, Class, Reason, Verdict};
use super::pairing::{Id, Pairing, Which};
use super::side::Version;
use super::tokens::{Words, with_plain_line_ends};
use crate::model::{Declaration, Kind, Outline, Span, TokenKind, Traits, words_of};

/// `None` where it is not to be listed.
pub fn unpaired(pairing: &Pairing<'_>, id: Id) -> Option<Verdict> {
    let version = pairing.version(id);
    let declaration = version.declaration();
    if declaration.is_local() && pairing.owner(id).is_some_and(|owner| pairing.partner(owner).is_none()) {
        return None;
    }
    // A syntax error can hide a declaration, or move it into another.
    if let Some(other) = id.which.other().of(&pairing.files[id.file]) {
        let is_shaken =
            !other.outline.problems.is_empty() || (!version.side.outline.problems.is_empty() && declaration.is_local());
        let is_hidden = || words_of(&other.outline.doubtful_words).any(|word| word == declaration.name());
        let is_displaced = || {
            other.versions().any(|there| {
                there.declaration().name() == declaration.name()
                    && pairing.partner(Id { which: id.which.other(), index: there.index, ..id }).is_none()
            })
        };
        if is_shaken && (is_hidden() || is_displaced()) {
            let is_intact = other.text.as_str().contains(version.slice(declaration.span));
            return (!is_intact).then(|| Verdict::unknown(Reason::SyntaxError));
        }
    }
    let (class, as_part) = if id.which == Which::After {
        (Class::Added, Reason::PartAdded)
    } else {
        (Class::Removed, Reason::PartRemoved)
    };
    if !declaration.is_local() && declaration.kind != Kind::Module && pairing.other_side_has_key_of(id) {
        return Some(Verdict::of(Class::SignatureChanged).because(as_part));
    }
    Some(Verdict::of(class))
}

/// A version with the text that it owns.
struct Own<'a> {
    version: Version<'a>,
    pieces: Vec<Span>,
}

impl<'a> Own<'a> {
    fn source(&self) -> &'a str {
        self.version.side.text.as_str()
    }

    fn has_same_text_as(&self, other: &Self) -> bool {
        let texts = |own: &Self| {
            own.pieces.iter().map(|&piece| with_plain_line_ends(own.version.slice(piece))).collect::<Vec<_>>()
        };
        texts(self) == texts(other)
    }

    fn words(&self, pieces: &[Span], wanted: impl Fn(TokenKind) -> bool) -> Words<'a> {
        self.version.side.tokens().words(self.source(), pieces, wanted)
    }

    fn header(&self) -> Words<'a> {
        let mut words = self.words(&[self.version.declaration().header], |kind| kind != TokenKind::Comment);
        while words.pop_if(|last| matches!(&**last, ";" | "," | "=>")).is_some() {}
        words
    }

    /// Up to its last token, since a header can run on to the first statement.
    fn header_text(&self) -> Cow<'a, str> {
        let header = self.version.declaration().header;
        with_plain_line_ends(self.version.slice(Span::new(header.start(), self.version.side.tokens().code_end(header))))
    }

    fn below_header(&self) -> Vec<Span> {
        let header_end = self.version.declaration().header.end();
        self.pieces.iter().map(|piece| Span::new(piece.start().max(header_end), piece.end())).collect()
    }

    fn body(&self) -> (u16, Words<'a>) {
        let (tokens, declaration) = (self.version.side.tokens(), self.version.declaration());
        let mut words = tokens.statements(self.source(), &self.below_header(), declaration.body.map_or(0, Span::start));
        words.pop_if(|last| last == ";");
        (tokens.depth_at(declaration.span), words)
    }

    fn comments(&self) -> Words<'a> {
        self.words(&self.pieces, |kind| kind == TokenKind::Comment)
    }

    fn has_problem(&self) -> bool {
        self.pieces.iter().any(|&piece| self.version.side.outline.has_problem_in(piece))
    }
}

/// `None` where nothing of its own changed.
pub fn paired(pairing: &Pairing<'_>, before: Id, after: Id) -> Option<Verdict> {
    let [old, new] =
        [before, after].map(|id| pairing.version(id)).map(|version| Own { pieces: version.own_pieces(), version });
    let (was, is) = (old.version.declaration(), new.version.declaration());
    let has_same_text = old.has_same_text_as(&new);
    if !has_same_text && (old.has_problem() || new.has_problem()) {
        return Some(Verdict::unknown(Reason::SyntaxError));
    }
    let signature_changed = Verdict::of(Class::SignatureChanged);
    if was.kind != is.kind || (!has_same_text && old.header() != new.header()) {
        // A server gave no body, so the whole text passes for the header.
        let is_all_header = is.kind.is_callable()
            && is.body.is_none()
            && new.version.side.definition.served.may_miss_bodies
            && new.version.side.outline.origin != Outline::SYNTAX;
        let is_below_first_line = is_all_header && old.header_text().lines().next() == new.header_text().lines().next();
        return Some(if is_below_first_line { Verdict::unknown(Reason::NoBodyBoundary) } else { signature_changed });
    }
    let namespace = |own: &Own<'_>| (own.version.side.definition.resolution.namespace_of)(own.version.declaration());
    let has_moved = was.parent().is_none()
        && is.parent().is_none()
        && is.kind != Kind::Module
        && namespace(&old) != namespace(&new);
    if was.shared_header != is.shared_header || has_moved || (was.traits ^ is.traits).contains(Traits::PRIVATE) {
        return Some(signature_changed.because(has_same_text.then_some(Reason::SharedHeader)));
    }
    if has_other_impl(pairing, before, after) {
        return Some(signature_changed.because(Reason::OwnerChanged));
    }
    if !is.is_local()
        && is.kind != Kind::Module
        && conditions::has_moved(old.version, new.version, before.file != after.file)
    {
        return Some(Verdict::unknown(Reason::ConditionChanged));
    }
    if has_reordered_members(pairing, after) {
        return Some(Verdict::unknown(Reason::MembersReordered));
    }
    if was.shared_value != is.shared_value || (!has_same_text && old.body() != new.body()) {
        let verdict = if is.kind.is_container() { changed_container(&old, &new) } else { changed_body(&old, &new) };
        return Some(verdict.because(verdict.reason.or(has_same_text.then_some(Reason::SharedValue))));
    }
    // The space around members, and around locals that come and go, is nobody's.
    let owns_its_layout = !is.kind.is_container() && old.pieces.len() == new.pieces.len();
    let is_cosmetic = !has_same_text
        && (owns_its_layout || old.header_text() != new.header_text() || old.comments() != new.comments());
    is_cosmetic.then_some(Verdict { cosmetic: true, ..Verdict::of(Class::BodyOnly) })
}

/// Whether a method moved to an `impl` block with other bounds or another `cfg`.
fn has_other_impl(pairing: &Pairing<'_>, before: Id, after: Id) -> bool {
    let header = |id: Id| Own { version: pairing.version(id), pieces: Vec::new() }.header();
    pairing.owner(before).zip(pairing.owner(after)).is_some_and(|(old, new)| {
        pairing.version(new).declaration().kind == Kind::Impl
            && pairing.partner(old) != Some(new)
            && header(old) != header(new)
    })
}

/// Positional literals, dataclasses, layouts and implicit discriminants all depend on the order.
fn has_reordered_members(pairing: &Pairing<'_>, after: Id) -> bool {
    let declaration = pairing.version(after).declaration();
    if !matches!(declaration.kind, Kind::Struct | Kind::Class | Kind::Enum) {
        return false;
    }
    let ordered = declaration.children().filter(|member| matches!(member.kind, Kind::Field | Kind::Variant));
    !ordered
        .filter_map(|member| pairing.partner(Id { index: member.index, ..after }))
        .is_sorted_by_key(|earlier| earlier.index)
}

fn changed_body(old: &Own<'_>, new: &Own<'_>) -> Verdict {
    let (was, is) = (old.version.declaration(), new.version.declaration());
    let either = was.traits | is.traits;
    // A local is compiled as part of what it stands in.
    let surrounding = is.ancestors().filter(|_| is.is_local()).fold(either, |traits, outer| traits | outer.traits);
    let is_untyped_field = |member: Declaration<'_>| member.traits.contains(Traits::INFERRED) && member.body.is_none();
    let types_fields = new.version.side.definition.members.is_constructor(is)
        && is.parent().is_some_and(|kind| kind.children().any(is_untyped_field));
    let doubts = [
        (Reason::MacroBody, either.contains(Traits::EXPANDED)),
        (Reason::ValueAffectsTypes, either.contains(Traits::CONSTANT)),
        (Reason::NoBodyBoundary, is.kind.is_callable() && (was.body.is_none() || is.body.is_none())),
        (Reason::Generator, (was.traits ^ is.traits).contains(Traits::GENERATOR)),
        (
            Reason::InferredType,
            either.contains(Traits::INFERRED) || surrounding.contains(Traits::INSTANTIATED) || types_fields,
        ),
    ];
    if let Some((reason, _)) = doubts.into_iter().find(|(_, applies)| *applies) {
        return Verdict::unknown(reason);
    }
    let caveats = [(Traits::LEAKS_AUTO_TRAITS, Caveat::AutoTraits), (Traits::CONST_EVALUATED, Caveat::ConstEval)];
    let caveat = caveats.into_iter().find(|(traits, _)| surrounding.contains(*traits)).map(|(_, caveat)| caveat);
    Verdict { caveat, ..Verdict::of(Class::BodyOnly) }
}

/// Its own lines hold something that is no declaration, and that changed.
fn changed_container(old: &Own<'_>, new: &Own<'_>) -> Verdict {
    let invocations = |own: &Own<'_>| {
        let all = own.version.side.outline.invocations.iter();
        let own_ones: Vec<Span> =
            all.copied().filter(|span| own.pieces.iter().any(|piece| piece.holds(span.start()))).collect();
        own.words(&own_ones, |kind| kind != TokenKind::Comment).concat()
    };
    let binding_statements = |own: &Own<'_>, keywords: &[&str]| {
        let words = own.body().1;
        let statements = words.split(|word| word.starts_with('\n') || word == ";");
        statements
            .filter(|words| words.first().is_some_and(|first| keywords.contains(&&**first)))
            .map(|words| words.join(" "))
            .collect::<Vec<_>>()
    };
    let has_same_members = |keywords| binding_statements(old, keywords) == binding_statements(new, keywords);
    match new.version.declaration().kind {
        _ if invocations(old) != invocations(new) => Verdict::unknown(Reason::MacroBody),
        _ if new.version.side.definition.changes.binding_statements.is_some_and(has_same_members) => {
            Verdict::of(Class::BodyOnly)
        }
        // A call signature, an index signature or an embedded interface.
        Kind::Interface => Verdict::of(Class::SignatureChanged),
        _ => Verdict::unknown(Reason::ContainerCode),
    }
}
