//! What imports say about names, read from the text alone.

use crate::model::{Text, is_word_character, occurrences, word_at, words_of};

const LONGEST_IMPORT_LINES: usize = 60;
/// Imports are looked for this far into a file.
const OPENING_LINES: usize = 400;

/// Whether `offset` is in a statement that brings names in from elsewhere.
pub fn is_in_import(text: &Text, offset: usize) -> bool {
    let opens = |line: &str| {
        let mut words = words_of(line).skip_while(|word| matches!(*word, "pub" | "crate" | "super" | "global"));
        matches!(words.next(), Some("import" | "from" | "use" | "using" | "include")) || line.starts_with("export {")
    };
    let continues = |line: &str| line.trim_end().ends_with([',', '(', '{']);
    let lines =
        (0..=text.line_of(offset)).rev().take(LONGEST_IMPORT_LINES).map(|line| text.slice(text.line_span(line)));
    let start = lines.enumerate().find(|(back, line)| opens(line) || (*back > 0 && !continues(line)));
    start.is_some_and(|(back, line)| opens(line) && (back == 0 || continues(line)))
}

/// Each `b` in an import's `name as b`.
pub fn aliases_of<'a>(text: &'a Text, name: &'a str) -> impl Iterator<Item = &'a str> {
    occurrences(text.as_str(), name).filter_map(|word| {
        let rest = text.as_str()[word.end()..].strip_prefix(" as ").filter(|_| is_in_import(text, word.start()))?;
        words_of(rest).next()
    })
}

/// The `a` in an import's `a as name`, or else `name`.
pub fn original_of<'a>(text: &'a Text, name: &'a str) -> &'a str {
    let original = occurrences(text.as_str(), name).find_map(|word| {
        let lead = text.as_str()[..word.start()].strip_suffix(" as ").filter(|_| is_in_import(text, word.start()))?;
        word_at(lead, lead.len()).map(|original| original.of(lead))
    });
    original.unwrap_or(name)
}

/// What imports call a file: its stem, or its folder's name where it stands for that.
pub fn module_name(path: &str) -> &str {
    let mut stems = path.rsplit('/').map(|component| component.split('.').next().unwrap_or(component));
    let own = stems.clone().next().unwrap_or_default();
    stems.find(|stem| !matches!(*stem, "" | "__init__" | "mod" | "lib" | "index")).unwrap_or(own)
}

/// Each `a` in `import a from "…/module"`.
pub fn default_imports<'a>(text: &'a Text, module: &'a str) -> impl Iterator<Item = &'a str> {
    text.lines().take(OPENING_LINES).filter_map(move |line| {
        let (bound, from) = line.strip_prefix("import ")?.rsplit_once(" from ")?;
        let is_default =
            bound.starts_with(is_word_character) && module_name(from.trim_matches(['"', '\'', ';', ' '])) == module;
        words_of(bound).find(|word| *word != "type").filter(|_| is_default)
    })
}

/// The words of the imports that name `name`, or if none does, of all imports.
pub fn imported_words<'a>(text: &'a Text, name: &'a str) -> Vec<&'a str> {
    let is_import = |line: &usize| !text.line_span(*line).is_empty() && is_in_import(text, text.line_start(*line));
    let lines: Vec<&str> = (0..text.line_count().min(OPENING_LINES))
        .filter(is_import)
        .map(|line| text.slice(text.line_span(line)))
        .collect();
    let is_whole = |line: &&str| occurrences(line, name).next().is_some() && words_of(line).count() > 2;
    let naming: Vec<&str> = lines.iter().copied().filter(is_whole).collect();
    if naming.is_empty() { lines } else { naming }.into_iter().flat_map(words_of).collect()
}
