//! A variable's two values, where no type says what it holds. It may hold a function, a class or an object.

use crate::changes::side::Version;
use crate::lang::review::Breaks::Maybe;
use crate::lang::review::Finding;
use crate::model::{Kind, TokenKind};
use crate::syntax::compiled;

fn is_data(word: &str) -> bool {
    compiled(r"\A(?:\d|(?i:none|null|nil|undefined|true|false)\z)").is_match(word)
}

/// `None` where only data differs.
pub fn compare_values(old: Version<'_>, new: Version<'_>) -> Option<Finding> {
    let value = old.declaration().body.filter(|_| matches!(old.declaration().kind, Kind::Variable | Kind::Field))?;
    let value = old.slice(value);
    let tokens = |wanted: &dyn Fn(TokenKind) -> bool| {
        [old, new].map(|one| {
            let mut all = one.side.tokens().words(one.side.text.as_str(), one.declaration().body.as_slice(), wanted);
            all.retain(|word| !is_data(word));
            all
        })
    };
    if value.starts_with('{') {
        let [was, is] = tokens(&|kind| kind == TokenKind::Word);
        let lost = was.iter().find(|name| !is.contains(name))?;
        return Some(Maybe.because(format!("its value no longer has `{lost}`")));
    }
    let is_name_or_call = !is_data(value) && compiled(r"\A(?:new\s+)?[\w$][\w$.:]*\s*(?:\(|\z)").is_match(value);
    // These make a type's members from strings.
    let makes_type = compiled(r"\A[\w.]*(?i:namedtuple|enum|flag|typeddict|make_dataclass)\s*\(").is_match(value);
    let [was, is] = tokens(&|kind| kind != TokenKind::Comment && (makes_type || kind != TokenKind::Literal));
    (is_name_or_call && was != is).then(|| Maybe.because("its value may be called, and is another now"))
}
