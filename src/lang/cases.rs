//! Runs each language's `cases/`. In a case, the lines after `| ` are source, and the others are what is drawn on it.
//!
//! `NAME.EXTENSION.outline` has `^` under a declaration's name, `=` under its body and `-` under the rest of its span.
//! The descriptors beside them are users' saved keys, and must never change.
//!
//! `NAME.EXTENSION.facts` has `^` under a name, `-` under a use's receiver or an import's module, `=` under its arguments
//! or its stated type, and `*` under a use that has none of these. `-> N:M` leads to a use's binding, by line and column.
//!
//! With `REDRAW=1` set, the test writes the drawings in place of checking them.

use std::fmt::Write;
use std::path::Path;

use super::Catalog;
use crate::config::Layer;
use crate::model::{Declaration, ExportedAs, FileFacts, Outline, Span, Text, Use};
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

fn use_marks(one: &Use, facts: &FileFacts, text: &Text) -> Option<Marks> {
    let binding = facts.binding_of(text, one.name).map(|binding| text.source_span(binding.name));
    let mut spans = vec![(one.name, '^'), (one.receiver.unwrap_or_default(), '-')];
    spans.extend(one.call.iter().flat_map(|call| &call.arguments).map(|argument| (*argument, '=')));
    let label = one.call.as_ref().map_or(if one.is_label { "label" } else { "use" }.to_owned(), |call| {
        format!("call with {}", call.arguments.len())
    });
    let target = binding.map(|at| format!(" -> {}:{}", at.start_line, at.start_column)).unwrap_or_default();
    (one.call.is_some() || one.receiver.is_some() || one.is_label || binding.is_some()).then(|| Marks {
        at: one.name.start(),
        spans,
        label: label + &target,
    })
}

fn facts_drawing(text: &Text, grammar: &Grammar) -> String {
    let facts = syntax::facts(text, grammar).unwrap();
    let mut marks = Vec::new();
    let mut mark = |name: Span, others: &[Span], other_mark: char, label: String| {
        let spans = std::iter::once((name, '^')).chain(others.iter().map(|other| (*other, other_mark))).collect();
        marks.push(Marks { at: name.start(), spans, label });
    };
    for import in &facts.imports {
        let alias = import.alias.map(|alias| format!(" as {}", text.slice(alias))).unwrap_or_default();
        mark(import.item, &import.module, '-', format!("import {:?}{alias}", import.kind));
    }
    for export in &facts.exports {
        let exported_as = match export.exported_as {
            ExportedAs::Itself => String::new(),
            ExportedAs::Alias(alias) => format!(" as {}", text.slice(alias)),
            ExportedAs::Default => " by default".to_owned(),
        };
        mark(export.item, &[], ' ', format!("export{exported_as}"));
    }
    for binding in &facts.bindings {
        mark(binding.name, binding.stated_type.as_slice(), '=', format!("{:?}", binding.role));
    }
    for declaration in facts.outline.iter().filter(|one| one.bases().next().is_some()) {
        mark(
            declaration.name_span,
            &[],
            ' ',
            format!("extends {}", declaration.bases().collect::<Vec<_>>().join(", ")),
        );
    }
    for declaration in facts.outline.iter() {
        declaration.doc.into_iter().for_each(|doc| mark(doc, &[], ' ', format!("doc of {}", declaration.name())));
    }
    facts.docstrings.iter().for_each(|docstring| mark(*docstring, &[], ' ', "docstring".to_owned()));
    let mut plain = vec![Vec::new(); text.line_count()];
    for one in &facts.uses {
        match use_marks(one, &facts, text) {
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
