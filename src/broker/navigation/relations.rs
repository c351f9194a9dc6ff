//! What stands in a relation to a symbol, at any depth, kept for the pages that follow the first.

use std::collections::BTreeSet;
use std::sync::Arc;

use parking_lot::Mutex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::callees::calls_in;
use super::implementations::implementations_of;
use super::mentions::mentions_of;
use super::{Mentions, Reference, ReferenceQuery, in_order, references_of};
use crate::broker::doubts::has_time_to_search;
use crate::broker::{Backend, Backends, Coverage, Part, Snapshot, Symbol, count};
use crate::index::Moment;
use crate::model::{Declaration, Kind, Result};
use crate::resolve::Basis;
use crate::workspace::RootId;

const SEARCHES_KEPT: usize = 4;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Relation {
    #[default]
    References,
    Callers,
    Callees,
    Implementations,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct RelationQuery {
    pub relation: Relation,
    /// More than 1 only for callers and callees.
    pub depth: usize,
    pub with_mentions: bool,
}

pub struct Related {
    /// In the order in which they are listed.
    pub references: Vec<Reference>,
    pub mentions: Option<Mentions>,
    coverage: Coverage,
}

/// All that an answer depends on. Each root has a new moment after any write.
type Question = (String, RelationQuery, Backend, Vec<(RootId, Moment)>);

/// The latest first.
#[derive(Default)]
pub struct Searches(Mutex<Vec<(Question, Arc<Related>)>>);

/// Only a later page `may_reuse` an answer: a first one may find that a server has become ready.
pub fn related_to(
    snapshot: &Snapshot<'_>,
    backends: &Backends<'_>,
    symbol: &Symbol,
    query: RelationQuery,
    may_reuse: bool,
) -> Result<Arc<Related>> {
    let repos = backends.broker.repos_with(&symbol.parts[0].document.repo);
    let moments = repos.iter().map(|repo| (repo.root.id, snapshot.refresh(repo))).collect();
    let (question, Searches(kept)) =
        ((symbol.key.clone(), query, backends.choice, moments), &backends.broker.shared.searches);
    if let Some((_, related)) = kept.lock().iter().find(|(known, _)| may_reuse && *known == question) {
        backends.ledger.count(|effort| &effort.cache_hits);
        backends.ledger.take_on(&related.coverage);
        return Ok(related.clone());
    }
    let references = in_order(to_depth(snapshot, backends, symbol, query)?);
    let has_mentions = query.with_mentions && matches!(query.relation, Relation::References | Relation::Callers);
    let mentions = has_mentions.then(|| mentions_of(snapshot, backends, &symbol.parts[0], &references));
    backends.caller.check_cancelled()?;
    let related = Arc::new(Related { references, mentions, coverage: backends.ledger.coverage() });
    let mut kept = kept.lock();
    let is_outdated =
        |(root, moment): &(RootId, Moment)| question.3.iter().any(|now| now.0 == *root && now.1 > *moment);
    kept.retain(|(known, _)| *known != question && !known.3.iter().any(is_outdated));
    kept.insert(0, (question, related.clone()));
    kept.truncate(SEARCHES_KEPT);
    Ok(related)
}

fn directly(
    snapshot: &Snapshot<'_>,
    backends: &Backends<'_>,
    symbol: &Symbol,
    relation: Relation,
) -> Result<Vec<Reference>> {
    match relation {
        Relation::References => references_of(snapshot, backends, ReferenceQuery::of(&symbol.parts, false)),
        Relation::Callers => references_of(snapshot, backends, ReferenceQuery::of(&symbol.parts, true)),
        Relation::Callees => {
            Ok(calls_in(snapshot, backends, symbol)?.into_iter().map(|(_, callee)| callee.into()).collect())
        }
        Relation::Implementations => implementations_of(snapshot, backends, symbol),
    }
}

/// What is reached through a `dispatch` is no surer than that. Nothing is reached through a mere name.
fn to_depth(
    snapshot: &Snapshot<'_>,
    backends: &Backends<'_>,
    symbol: &Symbol,
    query: RelationQuery,
) -> Result<Vec<Reference>> {
    let (mut found, mut followed) =
        (directly(snapshot, backends, symbol, query.relation)?, BTreeSet::from([symbol.key.clone()]));
    for depth in 1..query.depth {
        let last = in_order(found.iter().filter(|reference| reference.depth == depth).cloned().collect());
        for link in last.iter().filter(|link| link.basis != Basis::Name && !link.place.is_external()) {
            for next in led_to(link, query.relation).into_iter().filter(|next| followed.insert(next.key.clone())) {
                if !has_time_to_search(backends) {
                    return Ok(found);
                }
                let way = if link.basis == Basis::Dispatch { Basis::Dispatch } else { Basis::Server };
                let further = directly(snapshot, backends, &next, query.relation)?.into_iter();
                found.extend(further.map(|one| Reference { depth: depth + 1, basis: one.basis.max(way), ..one }));
            }
        }
    }
    let ends = found.iter().filter(|reference| reference.basis == Basis::Name && reference.depth < query.depth);
    if let ends @ 1.. = ends.map(|reference| reference.place.identity()).collect::<BTreeSet<_>>().len() {
        backends.ledger.gap(format!("The search went no deeper from {} known only by name.", count(ends, "place")));
    }
    Ok(found)
}

/// The function that a call stands in, or those that a callee runs.
fn led_to(link: &Reference, relation: Relation) -> Vec<Symbol> {
    let Some(document) = &link.place.document else { return Vec::new() };
    let mut around = document.outline().around(link.place.span.start()).filter(|one| !one.is_anonymous());
    let is_run = |one: &Declaration<'_>| one.kind.is_callable() || one.kind == Kind::Macro;
    let functions: Vec<Declaration<'_>> = match (relation, around.next()) {
        (Relation::Callees, Some(callee)) if callee.kind.is_type() => callee
            .children()
            .filter(|member| document.file.language.definition.members.is_constructor(*member))
            .collect(),
        (Relation::Callees, callee) => callee.into_iter().filter(is_run).collect(),
        (_, innermost) => innermost.into_iter().chain(around).find(is_run).into_iter().collect(),
    };
    let symbol = |function: Declaration<'_>| {
        let key = document.key_of(function);
        let parts: Vec<Part> = document.parts_of(&key, "");
        Symbol { key, parts }
    };
    functions.into_iter().map(symbol).collect()
}
