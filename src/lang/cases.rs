//! Runs each language's `cases/`. In a case, the lines after `| ` are source, and the others are what is drawn on it.
//!
//! `NAME.EXTENSION.outline` has `^` under a declaration's name, `=` under its body and `-` under the rest of its span.
//! The descriptors beside them are users' saved keys, and must never change.
//!
//! `NAME.EXTENSION.facts` has `^` under a name, `-` under a use's receiver, and `*` under a plain use. What the uses mean
//! is drawn in `NAME.uses`, which `tests/program/uses.rs` runs.
//!
//! With `REDRAW=1` set, the test writes the drawings in place of checking them.

use std::fmt::Write;
use std::path::Path;

use super::Catalog;
use crate::config::Layer;
use crate::model::{Declaration, FileFacts, Outline, Span, Text, UseForm, UseId};
use crate::syntax::{self, Grammar};

/// One line of a drawing: the spans to mark on the line of `at`, earlier ones on top, and what to say of them.
struct Marks {
    at: usize,
    spans: Vec<(Span, char)>,
    label: String,
}

fn declaration_marks(one: Declaration<'_>, text: &Text) -> Vec<Marks> {
    let spans = vec![(one.name_span, '^'), (one.body.unwrap_or_default(), '='), (one.span, '-')];
    let key = if one.is_anonymous() { "(anonymous)".to_owned() } else { one.descriptors() };
    let label = format!("{}{} {key}", if one.is_local() { "local " } else { "" }, one.kind.name());
    let mut marks = vec![Marks { at: one.span.start(), spans: spans.clone(), label }];
    if text.line_of(one.span.end()) > text.line_of(one.span.start()) {
        marks.push(Marks { at: one.span.end(), spans, label: format!("end of {key}") });
    }
    marks
}

fn drawn(text: &Text, outline: &Outline, marks: &[Marks]) -> String {
    let mut drawing = String::new();
    for (number, line) in text.lines().enumerate() {
        writeln!(drawing, "{}", format!("| {line}").trim_end()).unwrap();
        for Marks { spans, label, .. } in marks.iter().filter(|marks| text.line_of(marks.at) == number) {
            let mark = |at: usize| spans.iter().find(|(span, _)| span.holds(at)).map_or(' ', |(_, mark)| *mark);
            let under: String = line.char_indices().map(|(at, _)| mark(text.line_start(number) + at)).collect();
            writeln!(drawing, "  {} {label}", under.trim_end()).unwrap();
        }
    }
    for problem in &outline.problems {
        writeln!(drawing, "  problem on line {}", text.line_of(problem.start()) + 1).unwrap();
    }
    drawing
}

fn outline_drawing(text: &Text, grammar: &Grammar) -> String {
    let outline = syntax::outline(text, grammar);
    drawn(text, &outline, &outline.iter().flat_map(|one| declaration_marks(one, text)).collect::<Vec<_>>())
}

fn use_marks(id: UseId, facts: &FileFacts) -> Option<Marks> {
    let one = &facts[id];
    let label = match (one.form, facts.call_of(id)) {
        (_, Some(call)) if call.arguments.iter().any(|argument| argument.is_spread) => "call".to_owned(),
        (_, Some(call)) => format!("call with {}", call.arguments.len()),
        (UseForm::Bare | UseForm::Means(_), None) => return None,
        (UseForm::Member(_), None) => "member".to_owned(),
        (UseForm::Label(_), None) => "label".to_owned(),
        (UseForm::Unparsed, None) => "unparsed".to_owned(),
    };
    let spans = vec![(one.name, '^'), (Span::new(one.start as usize, one.name.end()), '-')];
    Some(Marks { at: one.name.start(), spans, label })
}

fn facts_drawing(text: &Text, grammar: &Grammar) -> String {
    let facts = syntax::facts(text, grammar, None).unwrap();
    let mut marks = Vec::new();
    let mut mark = |name: Span, label: String| marks.push(Marks { at: name.start(), spans: vec![(name, '^')], label });
    for binding in facts.bindings.iter().filter(|binding| !binding.name.is_empty()) {
        mark(binding.name, format!("{:?}", binding.role));
    }
    for declaration in facts.outline.iter() {
        if declaration.bases().next().is_some() {
            mark(declaration.name_span, format!("extends {}", declaration.bases().collect::<Vec<_>>().join(", ")));
        }
        declaration.doc.into_iter().for_each(|doc| mark(doc, format!("doc of {}", declaration.name())));
    }
    facts.docstrings.iter().for_each(|docstring| mark(*docstring, "docstring".to_owned()));
    let mut plain = vec![Vec::new(); text.line_count()];
    for (index, one) in facts.uses.iter().enumerate() {
        match use_marks(index.into(), &facts) {
            Some(own) => marks.push(own),
            None => plain[text.line_of(one.name.start())].push((one.name, '*')),
        }
    }
    marks.sort_by_key(|marks| marks.at);
    marks.extend(plain.into_iter().filter(|spans| !spans.is_empty()).map(|spans| Marks {
        at: spans[0].0.start(),
        spans,
        label: "uses".to_owned(),
    }));
    drawn(text, &facts.outline, &marks)
}

/// Returns how many cases of this kind the folder has.
fn check(folder: &Path, kind: &str, catalog: &Catalog, draw: fn(&Text, &Grammar) -> String) -> usize {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let cases: Vec<_> = paths.filter(|path| path.extension().unwrap() == kind).collect();
    for case in &cases {
        let (name, expected) = (case.file_stem().unwrap().to_str().unwrap(), std::fs::read_to_string(case).unwrap());
        let source =
            expected.lines().filter_map(|line| line.strip_prefix('|')).map(|line| line.get(1..).unwrap_or_default());
        let text = Text::new(source.collect::<Vec<_>>().join("\n") + "\n");
        let grammar = catalog.language_of_text(name, &text).unwrap().grammar_for(name, &text).unwrap();
        let drawing = draw(&text, grammar);
        if std::env::var_os("REDRAW").is_some() {
            std::fs::write(case, drawing).unwrap();
        } else {
            assert!(drawing.lines().eq(expected.lines()), "{} is now drawn as:\n{drawing}", case.display());
        }
    }
    cases.len()
}

fn check_every_language(kind: &str, draw: fn(&Text, &Grammar) -> String) {
    let catalog = Catalog::merge(&[&Layer::built_in()]).unwrap();
    for language in catalog.languages.values().filter(|language| language.has_grammar) {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/lang").join(&language.name).join("cases");
        assert!(check(&folder, kind, &catalog, draw) > 0, "{} has no case for its {kind}", language.name);
    }
}

#[test]
fn outlines() {
    check_every_language("outline", outline_drawing);
}

#[test]
fn facts() {
    check_every_language("facts", facts_drawing);
}

#[test]
fn each_table_of_a_standard_library_parses() {
    let tables: Vec<_> = super::LANGUAGES.iter().filter_map(|language| language.resolution.standard).collect();
    assert!(!tables.is_empty());
    for (table, grammar) in tables {
        let text = Text::new(table);
        let problems = syntax::outline(&text, grammar).problems;
        let lines: Vec<_> = problems.iter().map(|problem| text.line_of(problem.start()) + 1).collect();
        assert!(lines.is_empty(), "the table for {} has errors on lines {lines:?}", grammar.parsing.name);
    }
}
