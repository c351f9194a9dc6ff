//! The syntax errors that the grammar accepts. It takes any indentation, and reads on past the end of a line.

use crate::model::{Span, Token, TokenKind, nesting};

/// No statement ends with one.
const OPERATORS: &str = "= + - ** / // % @ & | ^ ~ < > << >> <= >= == != . += -= *= /= |= &= and or not in is if else";

/// The latest statement at one depth.
struct Level<'a> {
    widths: [usize; 2],
    keyword: &'a str,
}

pub fn misplaced_statements(source: &str, tokens: &[Token]) -> Vec<Span> {
    let (mut faults, mut levels) = (Vec::new(), vec![Level { widths: [0, 0], keyword: "" }]);
    let (mut depth, mut last) = (0, None::<Span>);
    let is_operator = |last: &str| OPERATORS.split(' ').any(|one| one == last);
    for &Token { span, kind } in tokens.iter().filter(|token| token.kind != TokenKind::Comment) {
        let gap = &source[last.map_or(0, Span::end).min(span.start())..span.start()];
        let (before, keyword) = (last.map_or("", |last| last.of(source)), span.of(source));
        let line_ends = gap.matches('\n').count().max(gap.matches('\r').count());
        let starts_line = last.is_none() || line_ends > usize::from(before == "\\");
        if starts_line && depth <= 0 {
            faults.extend(last.filter(|_| is_operator(before)));
            let own = widths(gap.rsplit(['\n', '\r', '\u{c}']).next().unwrap_or_default());
            let is_outer = |level: &Level<'_>| own[0] > level.widths[0] && own[1] > level.widths[1];
            let fits = match before {
                ":" => levels.last().is_some_and(is_outer),
                _ => levels.iter().any(|level| level.widths == own),
            };
            let is_handler = |level: &Level<'_>| level.widths == own && matches!(keyword, "except" | "finally");
            let leaves_try =
                levels.iter().any(|level| level.keyword == "try" && !is_outer(level) && !is_handler(level));
            levels.retain(is_outer);
            let owner = levels.iter().rfind(|level| matches!(level.keyword, "def" | "async" | "class"));
            let is_stray = keyword == "return" && owner.is_none_or(|owner| owner.keyword == "class");
            faults.extend((!fits || leaves_try || is_stray).then_some(span));
            levels.push(Level { widths: own, keyword });
        }
        depth += if kind == TokenKind::Punctuation { nesting(keyword, false) } else { 0 };
        last = Some(span);
    }
    let is_open = |last: &str| last == ":" || is_operator(last) || levels.iter().any(|one| one.keyword == "try");
    faults.extend(last.filter(|last| is_open(last.of(source))));
    faults
}

/// With a tab as one column and as up to eight. Python wants both to agree.
fn widths(indentation: &str) -> [usize; 2] {
    let wide = indentation.chars().fold(0, |column, one| if one == '\t' { column / 8 * 8 + 8 } else { column + 1 });
    [indentation.len(), wide]
}

#[cfg(test)]
mod tests {
    use crate::syntax::Code;

    #[test]
    fn valid_code_has_none() {
        for source in [
            "x = 1 + \\\n  2\n",
            "def f():\n    g() \\\n    # A comment ends the statement.\nx = 1\n",
            "try: a\nexcept B: from c import *\nfinally: d\n",
            "class A:\n    async def f(self):\n        if a:\n            return (1 +\n2)\n",
        ] {
            let tokens = Code::lexed(source, &super::super::DEFINITION.spelling).all_tokens();
            assert_eq!(super::misplaced_statements(source, &tokens), [], "{source}");
        }
    }
}
