//! The arguments that name one symbol.

use serde::Deserialize;

use super::arguments::{Parameter, Type};
use crate::broker::{Broker, Selector};
use crate::model::Result;

pub const SYMBOL_KEY: Parameter = Parameter::new("symbolKey", Type::Word);
pub const NAME: Parameter = Parameter::new("name", Type::Word);
pub const FILE_PATH: Parameter = Parameter::new("filePath", Type::Text);
pub const LINE: Parameter = Parameter::new("line", Type::AtLeast(1));

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Selection {
    pub symbol_key: Option<String>,
    name: Option<String>,
    file_path: Option<String>,
    line: Option<usize>,
    repo: Option<String>,
}

impl Selection {
    pub fn selector(&self, broker: &Broker) -> Result<Selector<'_>> {
        let repo = self.repo.as_deref();
        let file = self.file_path.as_deref().map(|path| broker.locate(repo, path));
        Ok(Selector {
            key: self.symbol_key.as_deref(),
            name: self.name.as_deref(),
            line: self.line,
            repo,
            file: file.transpose().map_err(|error| error.about("filePath"))?,
        })
    }
}
