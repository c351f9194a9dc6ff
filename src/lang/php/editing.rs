//! What an edit must keep to in PHP.

use crate::lang::editing::EditRules;
use crate::model::{Span, TokenKind};

pub const RULES: EditRules = EditRules {
    keywords: "abstract and array as break callable case catch class clone const continue declare default do echo \
        else elseif empty eval exit extends final finally fn for foreach function global goto if implements \
        include instanceof insteadof interface isset list match namespace new or print private protected \
        public readonly require return static switch throw trait try unset use var while xor yield",
    required_members: "
        *: __*
        ArrayAccess: offsetExists offsetGet offsetSet offsetUnset
        Countable: count
        Iterator: current key next rewind valid
        IteratorAggregate: getIterator
        JsonSerializable: jsonSerialize",
    members_may_be_keywords: true,
    override_marks: &["Override"],
    // Autoloaders find a type by its file's name.
    names_its_file: |one| one.kind.is_type(),
    code_opener: "<?",
    code_end,
    ..EditRules::PLAIN
};

/// The end of the last block of code, unless that runs to the end of the file.
fn code_end(source: &str) -> Option<usize> {
    let start = source.rfind("<?php").or_else(|| source.rfind("<?"))?;
    let tokens = super::SPELLING.lexicon.tokens(source, Span::new(start, source.len()));
    let code = tokens.iter().filter(|token| token.kind == TokenKind::Punctuation);
    code.map(|token| token.span.start()).find(|&at| source[at..].starts_with("?>"))
}
