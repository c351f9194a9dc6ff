//! Names in plain text.

use super::Span;

pub fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_' || character == '$'
}

pub fn words_of(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character| !is_word_character(character)).filter(|word| !word.is_empty())
}

/// Where `word` stands in `text` as a whole word. A dollar may be part of a name or start one, as in `"a$b"`, so it ends
/// a word here, and a file's facts say which it is.
pub fn occurrences<'a>(text: &'a str, word: &'a str) -> impl Iterator<Item = Span> + 'a {
    let goes_on = |character: char| is_word_character(character) && character != '$';
    let (opens, closes) = (word.starts_with(goes_on), word.ends_with(goes_on));
    memchr::memmem::find_iter(text.as_bytes(), word)
        .filter(move |_| !word.is_empty())
        .map(move |at| Span::new(at, at + word.len()))
        .filter(move |span| !(opens && text[..span.start()].ends_with(goes_on)))
        .filter(move |span| !(closes && text[span.end()..].starts_with(goes_on)))
}

/// The word that holds `offset` or ends there.
pub fn word_at(text: &str, offset: usize) -> Option<Span> {
    let (before, after) = text.split_at_checked(offset)?;
    let start = before.trim_end_matches(is_word_character).len();
    let end = text.len() - after.trim_start_matches(is_word_character).len();
    (start < end).then(|| Span::new(start, end))
}

/// The name that people call a type by: `Vec` for `&mut std::vec::Vec<u8>`.
pub fn base_name(spelled: &str) -> &str {
    words_of(spelled.split(['<', '(']).next().unwrap_or(spelled)).last().unwrap_or(spelled)
}

/// Backticks make a keyword, or any text, a name. They are no part of it.
pub fn without_backticks(name: Span, text: &str) -> Span {
    let is_quoted = text
        .get(name.range())
        .is_some_and(|spelled| spelled.len() > 2 && spelled.starts_with('`') && spelled.ends_with('`'));
    if is_quoted { Span::new(name.start() + 1, name.end() - 1) } else { name }
}

/// `words` has spaces between them.
pub fn is_among(words: &str, word: &str) -> bool {
    words.split_whitespace().any(|listed| listed == word)
}
