use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::source::{Source, is_on_line, source_of};
use super::{Request, Selection, SourceOptions, Tool};
use crate::broker::select_symbol;
use crate::model::{Error, ErrorCode, Result};

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    #[serde(flatten)]
    pub selection: Selection,
    /// git revision to read from
    #[serde(rename = "ref")]
    pub revision: Option<String>,
    #[serde(flatten)]
    pub options: SourceOptions,
}

pub struct GetSource;

impl Tool for GetSource {
    const NAME: &str = "get_source";
    const DESCRIPTION: &str = "Read exactly one declaration, never stale. Select it by symbolKey, by name (plain or qualified; \
        filePath narrows it), or by filePath and line. Cuts at maxLines 200 and maxChars 20000 (0 lifts them).";
    type Args = Args;
    type Output = Source;

    fn run(args: &Args, request @ Request { snapshot, backends, .. }: &Request<'_>) -> Result<Source> {
        args.options.check()?;
        let selector = args.selection.selector(snapshot.broker)?;
        let symbol = select_symbol(snapshot, backends, &selector)?;
        let wanted = selector.file.map(|(repo, path)| repo.root.absolute(&path));
        let is_selected = |index: &usize| {
            let part = &symbol.parts[*index];
            wanted.as_ref().is_none_or(|path| part.document.absolute_path() == *path)
                && selector.line.is_none_or(|line| is_on_line(part, part.declaration().span, line))
        };
        let selected: Vec<usize> = (0..symbol.parts.len()).filter(is_selected).collect();
        if selected.is_empty() {
            let error = Error::new(ErrorCode::SymbolNotFound, "the symbol has no part in that file").about("filePath");
            return Err(
                error.suggest(format!("Leave filePath out: it is declared in {}.", symbol.parts[0].document.file.path))
            );
        }
        source_of(request, &args.options, &symbol, selected)
    }

    fn revision(args: &Args) -> Option<&str> {
        args.revision.as_deref()
    }
}
