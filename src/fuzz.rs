//! What must hold for any bytes. The fuzz targets and the tests below run the same checks.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::changes::{self, Class, Comparison, Extent, FilePair, Side, patch};
use crate::lang::LANGUAGES;
use crate::model::Text;
use crate::model::key::{self, Key};
use crate::servers::framing::{Deframer, well_formed};
use crate::syntax;
use crate::workspace::decode;

/// A key that parses is spelled again as a key that means the same.
pub fn keys(bytes: &[u8]) {
    if let Ok(Key::InRoot { slug, descriptors }) = Key::parse(&String::from_utf8_lossy(bytes)) {
        let spelled = key::in_root(&slug, "", &key::spell(&descriptors));
        assert_eq!(Key::parse(&spelled).ok(), Some(Key::InRoot { slug, descriptors }));
    }
}

/// A diff, a NUL, and the text to undo it on.
pub fn diffs(bytes: &[u8]) {
    let (diff, after) = bytes.split_at(memchr::memchr(0, bytes).unwrap_or(bytes.len()));
    let after = String::from_utf8_lossy(after.get(1..).unwrap_or_default());
    let reading = patch::Reading { removed: encoding_rs::UTF_8, others: encoding_rs::UTF_8 };
    for undone in patch::parse(diff).unwrap_or_default().iter().flat_map(|file| file.undo(&after, reading)) {
        assert!(undone.text.len() <= after.len() + String::from_utf8_lossy(diff).len() + 1);
    }
}

/// However the stream is cut, whatever comes out is a JSON-RPC message.
pub fn framing(bytes: &[u8]) {
    let Some((chunk, stream)) = bytes.split_first() else { return };
    let mut deframer = Deframer::default();
    for piece in stream.chunks(usize::from(*chunk) + 1) {
        deframer.push(piece);
        while let Ok(Some(body)) = deframer.next_body() {
            assert!(well_formed(body).is_none_or(|message| message["method"].is_string() || !message["id"].is_null()));
        }
    }
}

/// The first byte picks the language. Spans nest and fall on characters, keys parse, a text equals itself, and what a
/// change adds is what its reverse removes.
pub fn outlines(bytes: &[u8]) {
    let Some((pick, source)) = bytes.split_first() else { return };
    let embedded: Vec<_> = LANGUAGES.iter().filter_map(|definition| Some((definition, definition.grammar?))).collect();
    let (definition, choose) = embedded[usize::from(*pick / 2) % embedded.len()];
    let path = ["a", "a.tsx"][usize::from(*pick % 2)];
    let Ok(text) = decode(path, source.to_vec(), Some(definition.files.stated_encoding), None) else { return };
    let side = |text: &Arc<Text>| {
        let (outline, tokens) = syntax::outline_and_tokens(text, choose(path, text.as_str()));
        let mut gaps = tokens
            .iter()
            .scan(0, |at, token| Some(&text.as_str()[std::mem::replace(at, token.span.end())..token.span.start()]));
        assert!(gaps.all(|gap| gap.trim().is_empty()), "some text is in no token");
        Side::new(path.into(), text.clone(), Arc::new(outline), tokens, *definition, String::new())
    };
    let text = Arc::new(text);
    let whole = side(&text);
    for declaration in whole.outline.iter() {
        let spans = [declaration.span, declaration.name_span, declaration.header, declaration.statement];
        assert!(spans.into_iter().chain(declaration.body).all(|span| text.as_str().get(span.range()).is_some()));
        assert!(declaration.parent().is_none_or(|parent| parent.span.contains(declaration.span)));
        assert!(declaration.is_anonymous() || Key::parse(&key::in_root("r", "", &declaration.descriptors())).is_ok());
        assert!(declaration.doc.is_none_or(|doc| doc.end() <= declaration.span.start()));
    }
    if let Some(facts) = syntax::facts(&text, choose(path, text.as_str()), None) {
        let mut names = facts.uses.iter().map(|used| used.name).chain(facts.bindings.iter().map(|bound| bound.name));
        assert!(names.all(|name| text.as_str().get(name.range()).is_some()));
    }
    let compare = |before: Option<&Arc<Text>>, after: Option<&Arc<Text>>| {
        changes::compare(&[FilePair { before: before.map(side), after: after.map(side), extent: Extent::Whole }])
    };
    let unchanged = compare(Some(&text), Some(&text));
    assert!(unchanged.entries.is_empty() && unchanged.unmatched.is_empty(), "{unchanged:?}");
    let keys = |comparison: Comparison, class: Class| -> BTreeSet<String> {
        let of_class = comparison.entries.into_iter().filter(|entry| entry.verdict.change == class);
        of_class.filter(|entry| entry.ancestor.is_none()).filter_map(|entry| entry.symbol_key).collect()
    };
    let created = keys(compare(None, Some(&text)), Class::Added);
    assert!(whole.outline.iter().filter(|one| !one.is_local()).all(|one| created.contains(&one.descriptors())));
    let half = Arc::new(Text::new(&text.as_str()[..text.as_str().floor_char_boundary(text.len() / 2)]));
    let (grown, shrunk) = (compare(Some(&half), Some(&text)), compare(Some(&text), Some(&half)));
    assert_eq!(keys(grown, Class::Added), keys(shrunk, Class::Removed));
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    const PIECES: &str = r#"(class |def |fn |func |impl |const |type |m!|namespace |a|b|é|[ \n\r(){}<>\[\];:,.=@#'"`/*\\]|=>|\n    ){0,60}"#;

    #[test]
    fn what_the_fuzzer_found_stays_fixed() {
        let finding = include_bytes!("../tests/findings/outlines-error-at-the-end");
        (0..2 * super::LANGUAGES.len() as u8)
            .for_each(|language| super::outlines(&[&[language], &finding[1..]].concat()));
    }

    /// Random text seldom gets past a language's first keyword, and half-typed code does.
    #[test]
    fn each_case_has_a_sound_outline_wherever_it_is_damaged() {
        const PLACES: usize = 4;
        let embedded = super::LANGUAGES.iter().filter(|definition| definition.grammar.is_some());
        for (definition, index) in embedded.zip(0..) {
            let cases = format!("{}/src/lang/{}/cases", env!("CARGO_MANIFEST_DIR"), definition.name);
            for case in std::fs::read_dir(cases).unwrap() {
                let case = std::fs::read_to_string(case.unwrap().path()).unwrap();
                let source: String = case.split_inclusive('\n').filter_map(|line| line.strip_prefix("| ")).collect();
                for (at, _) in source.char_indices().step_by(source.len() / PLACES + 1).skip(1) {
                    let (before, after) = source.split_at(at);
                    for damaged in [before, after, &format!("{before}é{after}")] {
                        super::outlines(&[&[2 * index], damaged.as_bytes()].concat());
                    }
                }
            }
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(1000))]
        #[test]
        fn any_source_has_a_sound_outline(language in 0..=u8::MAX, source in PIECES) {
            super::outlines(&[&[language], source.as_bytes()].concat());
        }

        #[test]
        fn the_parsers_take_anything(key in "sb \\. r \\. [a`/#.()\\[\\]]{0,12}", diff in "--- a\n\\+\\+\\+ a\n@@ -[0-3],[0-3] \\+[0-3],[0-3] @@\n([-+ \\\\]?[aé]?\n){0,5}\0(a\n){0,3}", body in "[{}\":,id1\\\\u]{0,20}") {
            super::keys(key.as_bytes());
            super::diffs(diff.as_bytes());
            super::framing(format!("\u{3}Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes());
        }
    }
}
