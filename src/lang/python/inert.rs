//! The statements of a body that a question can do without: they are not wanted, and bind no name that the others spell.

use rustc_hash::FxHashMap;

use super::lines::{LogicalLine, OPENERS, logical_lines};
use crate::model::{Declaration, Kind, Span, is_word_character, occurrences, words_of};

/// What these begin reaches beyond the statement.
const FAR_REACHING: [&str; 11] =
    ["return", "raise", "assert", "break", "continue", "import", "from", "global", "nonlocal", "del", "type"];
const FURTHER_CLAUSES: [&str; 4] = ["elif", "else", "except", "finally"];

/// Only a runner calls it. A protocol needs all its members to be compared with a class.
pub fn is_test(one: Declaration<'_>) -> bool {
    one.kind == Kind::Method && one.name().starts_with("test_") && !one.parent().is_some_and(super::is_protocol)
}

fn first_word(statement: &str) -> &str {
    statement.split(|character| !is_word_character(character)).next().unwrap_or_default()
}

/// A part of the line that spells at least the names that it binds. `None` where it may do more than bind those.
fn targets<'a>(code: &'a str, line: &LogicalLine) -> Option<&'a str> {
    let statement = &code[line.code.clone()];
    let is_header = statement.ends_with(':');
    let targets = match first_word(statement) {
        _ if !statement.is_char_boundary(1) || statement.starts_with('@') => return None,
        _ if [";", ":=", "yield"].iter().any(|mark| statement.contains(mark)) => return None,
        "if" if is_header => "",
        "with" if is_header => occurrences(statement, "as").next().map_or("", |word| &statement[word.end()..]),
        "for" if is_header => &statement["for".len()..occurrences(statement, "in").last()?.start()],
        word if is_header || OPENERS.contains(&word) || FAR_REACHING.contains(&word) => return None,
        _ => line.last_sign.map_or("", |sign| &code[line.code.start..sign]),
    };
    words_of(targets).all(|word| word != "self").then_some(targets)
}

/// Runs of whole statements, in order.
pub fn inert_statements(source: &str, body: Span, wanted: &dyn Fn(Span) -> bool) -> Vec<Span> {
    let code = body.of(source);
    let lines = logical_lines(code.as_bytes()).unwrap_or_default();
    let first_depth = source[..body.start()].bytes().rev().take_while(|&byte| byte != b'\n').count();
    let depth = |number: usize| if number == 0 { first_depth } else { lines[number].indent.len() };
    let statement = |number: usize| &code[lines[number].code.clone()];
    let span = |from: usize, to: usize| Span::new(body.start() + from, body.start() + to);

    // A line that is kept needs its header, or if it is a further clause, the clause before it.
    let (mut needs, mut open) = (Vec::<Option<usize>>::new(), Vec::<usize>::new());
    let (mut due, mut binders) = (Vec::new(), FxHashMap::<&str, Vec<usize>>::default());
    for (number, line) in lines.iter().enumerate() {
        let sibling = std::iter::from_fn(|| open.pop_if(|outer| depth(*outer) >= depth(number))).last();
        let is_further = FURTHER_CLAUSES.contains(&first_word(statement(number)));
        needs.push(if is_further { sibling } else { open.last().copied() });
        let is_member = open.iter().any(|&outer| first_word(statement(outer)) == "class");
        let with_comments = span(number.checked_sub(1).map_or(0, |earlier| lines[earlier].code.end), line.code.end);
        match targets(code, line).filter(|_| !is_member && !wanted(with_comments)) {
            Some(targets) => words_of(targets).for_each(|name| binders.entry(name).or_default().push(number)),
            None => due.push(number),
        }
        open.push(number);
    }

    let mut is_kept = vec![false; lines.len()];
    while let Some(number) = due.pop() {
        if !std::mem::replace(&mut is_kept[number], true) {
            let bindings = words_of(statement(number)).filter_map(|word| binders.remove(word)).flatten();
            due.extend(bindings.chain(needs[number]));
        }
    }

    let (mut runs, mut run_depth) = (Vec::<Span>::new(), None);
    for (number, LogicalLine { code, .. }) in lines.iter().enumerate() {
        match runs.last_mut().filter(|_| run_depth.is_some_and(|run_depth| run_depth <= depth(number))) {
            _ if is_kept[number] => run_depth = None,
            Some(run) => *run = run.cover(span(code.start, code.end)),
            None => {
                runs.push(span(code.start, code.end));
                run_depth = Some(depth(number));
            }
        }
    }
    runs.retain(|run| run.len() > 1);
    runs
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What is inert stands between `«` and `»`.
    fn check(marked: &str) {
        let source = format!("def f():\n  {}", marked.replace(['«', '»'], "").replace('\n', "\n  "));
        let body = Span::new("def f():\n  ".len(), source.len());
        let mut shown = source.clone();
        for run in inert_statements(&source, body, &|span| span.of(&source).contains("wanted")).iter().rev() {
            shown.replace_range(run.range(), &format!("«{}»", run.of(&source)));
        }
        assert_eq!(shown[body.start()..].replace("\n  ", "\n"), marked);
    }

    #[test]
    fn what_a_wanted_name_depends_on_is_kept() {
        check("a = f()\n«a.b(1)\nc = g(\n2)»\nd = e = a\nh, i = d\ni.wanted()\n«j: int = h»\na = None");
        check("for a in b:\n  «f(a)»\n«with c as d:\n  if d:\n    e = d»\nwith g as (h, i):\n  wanted(a, i)");
        check("a: int\n«b: int»\nreturn lambda: a");
    }

    #[test]
    fn so_is_what_reaches_further() {
        check("a = 1\nself.b = a\nf(c := 1)\nf(); d = 1\nif e: g = 1\né = 1\nyield");
        check("if a:\n  «f()»\nelif b:\n  «g()»\nelse:\n  «h()»\n«i()»\nif c:\n  raise");
        check("@d\nclass A:\n  b = 1\n«c = 2»\n# wanted\ne = 3");
    }
}
