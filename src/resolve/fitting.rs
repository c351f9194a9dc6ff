//! What a call passes, beside the headers of all that it may run.

use super::meaning::Meaning;
use super::members::MAX_DEREFERENCES;
use super::sources::At;
use super::types::Type;
use super::{Resolver, Source};
use crate::lang::review::{Arguments, Signature};
use crate::model::{Argument, Binding, BindingId, Role, Span, Term, UseForm, UseId, Word};

/// Where a name leads.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lead {
    Project,
    /// To a library, or to what is not known.
    Elsewhere,
    /// To an import that leads out of the project, with its name and the step that does.
    DeadImport([Span; 2]),
    /// Only code that runs could still supply it.
    Unseen,
    Nowhere,
}

pub struct ResolvedCall<'w> {
    pub arguments: Arguments,
    /// Its last argument is a call, which in some languages gives several.
    pub ends_with_call: bool,
    /// Each has its parameters. There is at least one.
    pub callees: Vec<Signature<'w>>,
}

impl<'w> Resolver<'w> {
    /// The file, with its facts about `word`.
    pub fn source_at(&self, path: &str, word: Span) -> Option<&'w Source> {
        self.sources.at(path, &[word])
    }

    /// `None` unless the name at `word` is called, and all that it may run is known.
    pub fn call_at(&self, source: &'w Source, word: Span) -> Option<ResolvedCall<'w>> {
        let used = source.uses_at(word).find(|used| used.call.is_some())?;
        self.bounded(|| self.resolved_call(used))?
    }

    fn resolved_call(&self, used: At<'w, UseId>) -> Option<ResolvedCall<'w>> {
        let site = used.to(used.call?);
        let constructors = Some(self.constructor_called_by(used)).filter(|all| all.targets().next().is_some());
        let meaning: Meaning<'w> = constructors.into_iter().chain([self.meaning_of(used)]).collect();
        // In a checked language, what fits no overload is doubted for that alone.
        if (meaning.is_open && self.rules.is_dynamic) || meaning.library.is_some() {
            return None;
        }
        let (mut callees, mut for_receiver) = (Vec::new(), 0);
        for found in &meaning.found {
            let binding = found.binding().filter(|_| found.is_target())?;
            let Some(declaration) = binding.declaration() else { continue };
            let mut signature = binding.source.definition().signature(declaration, &binding.source.text);
            let implied = binding.source.definition().review.headers.implied_parameters;
            signature.parameters = signature.parameters.take().or_else(|| implied(&signature));
            if let (Type::Callable(callable), Some(parameters)) = (self.type_of_found(found), &signature.parameters) {
                // An extension lists its receiver among its parameters.
                let is_listed =
                    callable.function.receiver.is_some() && parameters.len() > callable.function.parameters.len();
                for_receiver = isize::from(is_listed) - isize::from(callable.takes_receiver);
            }
            match signature.parameters {
                Some(_) => callees.push(signature),
                None if declaration.kind.is_type() => {}
                None => return None,
            }
        }
        let all = site.arguments();
        // A named argument that others follow stands in its own place.
        let is_plain = |one: &Argument| one.label.is_none() && !one.is_spread && !one.is_trailing;
        let (placed, named) = all.split_at(all.iter().rposition(is_plain).map_or(0, |last| last + 1));
        let may_mix = !self.rules.is_dynamic
            && callees.iter().flat_map(|one| one.parameters.iter().flatten()).all(|one| one.is_positional);
        let positional = placed.iter().filter(|one| is_plain(one) || (may_mix && one.label.is_some())).count();
        let arguments = Arguments {
            positional: positional.saturating_add_signed(for_receiver),
            labels: if may_mix { named } else { all }.iter().filter_map(|one| one.label).collect(),
            has_trailing: all.iter().any(|one| one.is_trailing),
            has_spread: all.iter().any(|one| one.is_spread),
        };
        let ends_with_call = all.last().is_some_and(|last| site.to(last.value).call().is_some());
        (!callees.is_empty()).then_some(ResolvedCall { arguments, ends_with_call, callees })
    }

    pub fn lead_of(&self, source: &'w Source, word: Span) -> Lead {
        let leads = source.uses_at(word).map(|used| self.bounded(|| self.lead_of_use(used)).unwrap_or(Lead::Elsewhere));
        leads.min().unwrap_or(Lead::Elsewhere)
    }

    /// Whether the name at `word` leads nowhere, and not for an import of its own that does.
    pub fn is_stranded(&self, source: &'w Source, word: Span) -> bool {
        let is_imported = |used: At<'w, UseId>| {
            let is_its = |one: &Binding| one.role == Role::Import && one.word == Word::of(used.spelling());
            used.form == UseForm::Bare && source.facts.bindings.iter().any(is_its)
        };
        self.lead_of(source, word) >= Lead::Unseen && !source.uses_at(word).any(is_imported)
    }

    fn lead_of_use(&self, used: At<'w, UseId>) -> Lead {
        let meaning = self.meaning_of(used);
        let dead_import = |import: At<'w, BindingId>| Some(Lead::DeadImport([import.name, self.dead_end_of(import)?]));
        match used.form {
            _ if meaning.targets().next().is_some() => Lead::Project,
            _ if meaning.is_absent() => Lead::Nowhere,
            UseForm::Member(receiver) => match (self.type_of(used.to(receiver)), used.to(receiver).get()) {
                (holder, _) if self.seems_to_lack(&holder, &meaning) => Lead::Unseen,
                (_, &Term::Use(outer)) => Some(self.lead_of_use(used.to(outer)))
                    .filter(|lead| *lead > Lead::Elsewhere)
                    .unwrap_or(Lead::Elsewhere),
                (Type::Unknown | Type::Foreign(..), Term::Module(_)) => {
                    Lead::DeadImport([used.name, self.place_of(used.to(receiver)).unwrap_or(used.name)])
                }
                _ => Lead::Elsewhere,
            },
            UseForm::Means(module) if matches!(used.to(module).get(), Term::Module(_)) => {
                Lead::DeadImport([used.name; 2])
            }
            UseForm::Label(owner) if !self.seems_to_lack(&self.type_of(used.to(owner)), &meaning) => Lead::Elsewhere,
            _ if let Some(import) = meaning.via => dead_import(import).unwrap_or(Lead::Elsewhere),
            _ if meaning.found.is_empty() => Lead::Unseen,
            _ => Lead::Elsewhere,
        }
    }

    /// Whether the name at `word` has no receiver, or one whose type has this name or is an heir of that.
    pub fn may_be_asked_of(&self, source: &'w Source, word: Span, owner: &str) -> bool {
        let is_it = |one: &Type<'w>| {
            one.class().and_then(|class| class.shape.declared()).is_some_and(|own| own.name() == owner)
        };
        source.uses_at(word).any(|used| match used.form {
            UseForm::Member(holder) | UseForm::Label(holder) => {
                let ancestry = self.bounded(|| self.ancestry(&self.type_of(used.to(holder)))).flatten();
                ancestry.is_some_and(|all| all.iter().any(is_it))
            }
            _ => true,
        })
    }

    /// For a type or a value of one: that type, what it dereferences to, and their ancestors.
    pub(super) fn ancestry(&self, holder: &Type<'w>) -> Option<Vec<Type<'w>>> {
        let value = if let Type::Of(value) = holder { value } else { holder };
        let lenders = std::iter::successors(Some(value.clone()), |lender| self.dereferenced(lender));
        let lines = lenders.take(MAX_DEREFERENCES).map(|lender| Some(self.open_lineage(lender.class()?.shape)));
        Some(lines.collect::<Option<Vec<_>>>()?.concat())
    }

    /// Whether a type has no such member, unless a library's base of one of the project's own has.
    pub(super) fn seems_to_lack(&self, holder: &Type<'w>, member: &Meaning<'w>) -> bool {
        // An object can stand in a module's place.
        let holder =
            if let [Type::Module(_), whole] | [whole, Type::Module(_)] = holder.parts() { whole } else { holder };
        let is_own = |own: &Type<'w>| own.class().is_some_and(|class| !class.shape.source.is_standard());
        let ancestry = self.ancestry(holder).filter(|all| member.found.is_empty() && !all.contains(&Type::Unknown));
        ancestry.is_some_and(|all| member.library.is_none() || all.iter().any(is_own))
    }
}
