//! What a call passes, beside the headers of all that it may run.

use super::meaning::Meaning;
use super::sources::At;
use super::types::Type;
use super::{Resolver, Source};
use crate::lang::review::{Arguments, Signature};
use crate::model::{Span, UseId};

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
        let meaning: Meaning<'w> = [self.meaning_of(used), self.constructor_called_by(used)].into_iter().collect();
        // In a checked language, what fits no overload is doubted for that alone.
        if (meaning.is_open && self.rules.is_dynamic) || meaning.library.is_some() {
            return None;
        }
        let (mut callees, mut for_receiver) = (Vec::new(), 0);
        for found in &meaning.found {
            let binding = found.binding().filter(|_| found.is_target())?;
            let Some(declaration) = binding.declaration() else { continue };
            let signature = binding.source.definition().signature(declaration, &binding.source.text);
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
        let positional = all.iter().filter(|one| one.label.is_none() && !one.is_spread && !one.is_trailing).count();
        let arguments = Arguments {
            positional: positional.saturating_add_signed(for_receiver),
            labels: all.iter().filter_map(|one| one.label).collect(),
            has_trailing: all.iter().any(|one| one.is_trailing),
            has_spread: all.iter().any(|one| one.is_spread),
        };
        let ends_with_call = all.last().is_some_and(|last| site.to(last.value).call().is_some());
        (!callees.is_empty()).then_some(ResolvedCall { arguments, ends_with_call, callees })
    }

    /// Whether the name at `word` means something of the project's, or `None` if it may mean anything else.
    pub fn has_target(&self, source: &'w Source, word: Span) -> Option<bool> {
        let meaning: Meaning<'w> = self.bounded(|| source.uses_at(word).map(|used| self.meaning_of(used)).collect())?;
        let has_any = meaning.targets().next().is_some();
        (has_any || meaning.is_absent()).then_some(has_any)
    }
}
