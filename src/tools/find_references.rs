use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::page::{Extent, Page};
use super::pen::Pen;
use super::places::{Place, render_places};
use super::reply::Output;
use super::{PageArgs, Request, Selection, Tool};
use crate::broker::{Relation, related_to, select_symbol};
use crate::model::Result;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    #[serde(flatten)]
    pub selection: Selection,
    #[serde(default)]
    pub relation: Relation,
    #[serde(flatten)]
    pub page: PageArgs,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct References {
    symbol_key: String,
    references: Page<Place>,
}

pub struct FindReferences;

impl Tool for FindReferences {
    const NAME: &str = "find_references";
    const DESCRIPTION: &str = "List the uses of a symbol, selected as in get_source, each with the declaration around it. Exact ones \
        come from a language server; the rest share its name and may be it. callees and implementations list declarations.";
    type Args = Args;
    type Output = References;

    fn run(args: &Args, request @ Request { snapshot, backends, .. }: &Request<'_>) -> Result<References> {
        let symbol = select_symbol(snapshot, backends, &args.selection.selector(snapshot.broker)?)?;
        let found = related_to(snapshot, backends, &symbol, args.relation)?;
        let references = Page::new(request, args.page.range(50), found.len(), |index| Place::from(&found[index]));
        Ok(References { symbol_key: symbol.key, references })
    }
}

impl Output for References {
    const IS_SEARCH: bool = true;

    fn render(&self, pen: &mut Pen) {
        render_places(pen, self.references.iter());
    }

    fn extent(&mut self) -> Option<&mut Extent> {
        Some(&mut self.references.extent)
    }
}
