//! Imports and exports.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::captured::{Captured, CapturedImport};
use crate::model::{Export, ExportedAs, FileFacts, Import, Span};

pub fn add(facts: &mut FileFacts, captured: &Captured<'_>, source: &str) {
    let unquoted = |span: Span| {
        let is_quoted = span.len() > 1
            && span.of(source).starts_with(['"', '\'', '`'])
            && span.of(source).ends_with(['"', '\'', '`']);
        if is_quoted { Span::new(span.start() + 1, span.end() - 1) } else { span }
    };
    let (mut statements, mut modules) = (captured.import_statements.clone(), captured.modules.clone());
    statements.sort();
    modules.sort_by_key(|(from, _)| (from.start(), Reverse(from.end())));
    let reexports: FxHashSet<Span> = captured.reexports.iter().copied().collect();
    facts.exports.extend(captured.exports.iter().map(|export| Export { item: unquoted(export.item), ..*export }));
    for &CapturedImport { kind, item, alias } in &captured.imports {
        let last_started =
            statements[..statements.partition_point(|statement| statement.start() <= item.start())].last();
        let Some(&statement) = last_started.filter(|statement| statement.contains(item)) else { continue };
        let own = modules[modules.partition_point(|(from, _)| from.start() < statement.start())..].iter();
        let around = own.take_while(|(from, _)| from.start() <= item.start()).filter(|(from, _)| from.contains(item));
        let (module, item) = (around.map(|(_, path)| unquoted(*path)).collect(), unquoted(item));
        facts.imports.push(Import { statement, module, kind, item, alias });
        if reexports.contains(&statement) {
            facts.exports.push(Export { item, exported_as: alias.map_or(ExportedAs::Itself, ExportedAs::Alias) });
        }
    }
    facts.imports.sort_by_key(|import| (import.item, import.alias.is_none()));
    facts.imports.dedup_by_key(|import| import.item);
    facts.exports.sort_by_key(|export| (export.item, export.exported_as == ExportedAs::Itself));
    facts.exports.dedup_by_key(|export| export.item);
}
