//! What a function calls.

use std::collections::HashSet;

use super::super::Backend;
use super::Reference;
use crate::broker::call::Need;
use crate::broker::{Call, Symbol};
use crate::model::{Result, Span, Use};
use crate::servers::Lookup;
use crate::syntax::may_be_keyword;

const MAX_GUESSES_PER_NAME: usize = 5;

impl Call<'_> {
    /// The declarations that the symbol's code calls.
    pub(super) fn callees(&self, symbol: &Symbol) -> Result<Vec<Reference>> {
        let mut callees = Vec::new();
        for part in &symbol.parts {
            let (document, declaration) = (&part.document, part.declaration());
            let (text, facts) = (&document.text, self.facts_of(document)?);
            let body = declaration.body.unwrap_or(declaration.span);
            let is_callee =
                |one: &&Use| one.call.is_some() && (one.receiver.is_some() || !may_be_keyword(text.slice(one.name)));
            let words: Vec<Span> = facts.uses_within(body).filter(is_callee).map(|one| one.name).collect();
            self.note_problems(document, body);

            let offsets: Vec<usize> = words.iter().map(|word| word.start()).collect();
            let answers = self.look_up(Lookup::Definition, document, &offsets, Need::Answer)?.unwrap_or_default();
            let mut guessed = HashSet::new();
            for (index, &word) in words.iter().enumerate().take_while(|_| self.has_time_to_search()) {
                let mut targets = self.targets(document, answers.get(index).map_or(&[], Vec::as_slice));
                if targets.is_empty() && self.backend != Backend::Lsp && guessed.insert(text.slice(word)) {
                    targets = self.best_guesses(document, &facts, word, MAX_GUESSES_PER_NAME)?;
                }
                callees.extend(targets.into_iter().filter(|target| !target.is_local).map(Reference::from));
            }
        }
        Ok(callees)
    }
}
