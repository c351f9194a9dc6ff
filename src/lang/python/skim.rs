//! Hides from the parser the Python statements that can declare nothing, which are most of any file.
//!
//! Each run of plain statements in a function becomes one `(0    )` of the same length, so every span stays as it is.
//! All that is lost is the knowledge of syntax errors within them. Anything unexpected gives up on the file.

use super::lines::{LogicalLine, OPENERS, logical_lines};
use crate::syntax::Clues;

const CLUES: [&str; 3] = ["lambda", "yield", "type "];

pub fn hollow(source: &str) -> Option<String> {
    let (clues, mut hollowed) = (Clues::find(source, &CLUES), source.as_bytes().to_vec());
    // The indentation of each `def` and `class` around the line, and whether it is a `def`.
    let mut owners: Vec<(usize, bool)> = Vec::new();
    let mut runs: Vec<LogicalLine> = Vec::new();
    let mut follows_plain = false;
    for line in logical_lines(source.as_bytes())? {
        while owners.pop_if(|(indent, _)| *indent >= line.indent.len()).is_some() {}
        let code = &source[line.code.clone()];
        let mut words = code.split(|character: char| !character.is_alphanumeric() && character != '_');
        let first = words.next().unwrap_or_default();
        let keyword = if first == "async" { words.find(|word| !word.is_empty()).unwrap_or_default() } else { first };
        let is_plain = owners.last().is_some_and(|(_, is_function)| *is_function)
            && !(OPENERS.contains(&first)
                || code.starts_with('@')
                || code.ends_with([':', ';'])
                || clues.any_in(line.code.clone().into()));
        owners.extend(matches!(keyword, "def" | "class").then_some((line.indent.len(), keyword == "def")));
        match runs.last_mut().filter(|run| follows_plain && source[run.indent.clone()] == source[line.indent.clone()]) {
            Some(run) if is_plain => run.code.end = line.code.end,
            _ => runs.extend(is_plain.then_some(line)),
        }
        follows_plain = is_plain;
    }
    for run in runs {
        if let [open, zero, filler @ .., close] = &mut hollowed[run.code] {
            (*open, *zero, *close) = (b'(', b'0', b')');
            filler.fill(b' ');
        }
    }
    String::from_utf8(hollowed).ok()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::super::GRAMMAR;
    use super::*;
    use crate::model::{Outline, Text};
    use crate::syntax::{outline, skimmed_outline};

    #[test]
    fn only_plain_statements_in_functions_go() {
        let source =
            "A = [1]\ndef f():\n    x = 1\n    g(')',\n  2)  # c\n    class B:\n        y = 2\n    return lambda: 1\n";
        let expected =
            "A = [1]\ndef f():\n    (0                  )  # c\n    class B:\n        y = 2\n    return lambda: 1\n";
        assert_eq!(hollow(source).as_deref(), Some(expected));
        for odd in
            ["def f():\n    g(]\n", "def f():\n    g(\n", "def f():\n    'x\n", "def f():\n    f\"{a[\"#\"]}\"\n"]
        {
            assert_eq!(hollow(odd), None, "{odd}");
        }
    }

    fn statements() -> impl Strategy<Value = String> {
        let plain = prop::sample::select(vec![
            "x = 1",
            "a",
            "é = 'ü'  # (",
            "return (\n1)",
            "y = \\\n 2",
            "'''d\ndef no(): '''",
            "f = lambda: 1",
            "yield 1",
            "a; b;",
            "type T = int",
            "f'{a}'\n# c",
        ]);
        let opener =
            prop::sample::select(vec!["def f():", "@d\nasync def g(a,\nb):", "class C:", "if a:", "with a as b:  # c"]);
        plain.prop_map(str::to_owned).prop_recursive(4, 40, 4, move |inner| {
            (opener.clone(), prop::collection::vec(inner, 1..5)).prop_map(|(opener, block)| {
                format!("{opener}\n{}", block.join("\n")).replace('\n', "\n  ").replacen(
                    "@d\n  ",
                    "@d\n",
                    usize::from(opener.starts_with('@')),
                )
            })
        })
    }

    proptest! {
        #![proptest_config(crate::seeded(300))]
        #[test]
        fn skimming_changes_no_declaration(source in statements(), line_end in "\r?\n") {
            let text = Text::new(format!("#{}\n{source}", " ".repeat(5000)).replace('\n', &line_end));
            let rows = |outline: Outline| outline.iter().map(|one| format!("{:?} {}", *one, one.signature())).collect::<Vec<_>>();
            let skimmed = skimmed_outline(&text, &GRAMMAR);
            prop_assert!(skimmed.is_skimmed);
            prop_assert_eq!(rows(skimmed), rows(outline(&text, &GRAMMAR)));
        }
    }
}
