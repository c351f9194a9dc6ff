//! The arguments that every edit takes.

use std::path::Path;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Outcome;
use crate::broker::editing::{Guards, Plan, carry_out};
use crate::broker::{Repo, Selector, Snapshot, Symbol, select_symbol};
use crate::model::Result;
use crate::tools::{Request, Selection};

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Target {
    #[serde(flatten)]
    pub selection: Selection,
    pub declaration_index: Option<usize>,
    #[schemars(extend("as" = "content"))]
    pub expected_text: Option<String>,
    pub expected_hash: Option<String>,
    /// false previews
    pub apply_changes: Option<bool>,
}

impl Target {
    pub(super) fn guards(&self) -> Guards<'_> {
        Guards {
            declaration_index: self.declaration_index,
            expected_text: self.expected_text.as_deref().filter(|text| !text.is_empty()),
            expected_hash: self.expected_hash.as_deref(),
        }
    }

    /// The symbol is selected to learn its root, and again once that is locked.
    pub(super) fn edit_symbol(
        &self,
        request @ Request { snapshot, backends, .. }: &Request<'_>,
        plan: impl FnOnce(&Snapshot<'_>, &Selector<'_>, Symbol) -> Result<Plan>,
    ) -> Result<Outcome> {
        let selector = self.selection.selector(snapshot.broker)?;
        let home = select_symbol(snapshot, &backends.aside(backends.choice), &selector)?.parts[0].document.repo.clone();
        self.edit_in(request, &home, |snapshot| {
            plan(snapshot, &selector, select_symbol(snapshot, backends, &selector)?)
        })
    }

    pub(super) fn edit_in(
        &self,
        request @ Request { snapshot, backends, .. }: &Request<'_>,
        home: &Arc<Repo>,
        plan: impl FnOnce(&Snapshot<'_>) -> Result<Plan>,
    ) -> Result<Outcome> {
        let Selection { repo, file_path, .. } = &self.selection;
        if repo.is_none() && !file_path.as_deref().is_some_and(|path| Path::new(path.trim()).is_absolute()) {
            snapshot.broker.check_not_in_doubt(home)?;
        }
        snapshot.broker.note_worktree(&backends.ledger, home);
        let applies = self.apply_changes.unwrap_or(true);
        Ok(Outcome::of(request, home, &carry_out(snapshot, backends, home, applies, plan)?, applies))
    }
}
