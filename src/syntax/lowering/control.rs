//! What a condition shows of a value's type, in the code that depends on it.

use tree_sitter::Node;

use super::Lowering;
use crate::model::{Narrowing, Span, TermId, Word};
use crate::syntax::NodeExt;

#[derive(Clone, Copy)]
struct Shown {
    subject: Span,
    to: TermId,
    is_ruled_out: bool,
}

impl Lowering<'_> {
    /// `test` is true only if `subject` is like `to`.
    pub fn tests_type(&mut self, test: Node<'_>, subject: Node<'_>, to: TermId) {
        self.tests_type_as(test, subject, to, true);
    }

    /// The same, if `test` is `outcome`.
    pub fn tests_type_as(&mut self, test: Node<'_>, subject: Node<'_>, to: TermId, outcome: bool) {
        self.tests.insert(test.span(), (subject.span(), to, outcome));
    }

    pub fn narrow(&mut self, subject: Span, within: Span, to: TermId) {
        self.show(Shown { subject, to, is_ruled_out: false }, within);
    }

    fn show(&mut self, Shown { subject, to, is_ruled_out }: Shown, within: Span) {
        self.facts.narrowings.push(Narrowing { subject: Word::of(subject.of(self.source)), within, to, is_ruled_out });
    }

    /// `within` runs only if `condition`, which has been visited, is `outcome`.
    pub fn assume(&mut self, condition: Option<Node<'_>>, outcome: bool, within: Option<Span>) {
        let Some(within) = within.filter(|_| !self.tests.is_empty()) else { return };
        let shown = self.descend(condition, |lowering, condition| lowering.shown_by(condition, outcome));
        shown.into_iter().for_each(|shown| self.show(shown, within));
    }

    fn shown_by(&mut self, condition: Node<'_>, outcome: bool) -> Vec<Shown> {
        if let Some(&(subject, to, showing)) = self.tests.get(&condition.span()) {
            return vec![Shown { subject, to, is_ruled_out: outcome != showing }];
        }
        let source = self.source;
        let operator = condition.field("operator").or_else(|| condition.child(0)).map_or("", |token| self.text(token));
        let mut of = |part: Option<Node<'_>>, outcome: bool| {
            self.descend(part, |lowering, part| lowering.shown_by(part, outcome))
        };
        match operator {
            "(" => of(condition.parts().pop(), outcome),
            "!" | "not" => of(condition.parts().pop(), !outcome),
            "&&" | "and" | "||" | "or" => {
                let (left, right) = (of(condition.field("left"), outcome), of(condition.field("right"), outcome));
                if outcome == matches!(operator, "&&" | "and") {
                    return [left, right].concat();
                }
                // Either side may be the reason, so only what both speak of is known.
                let in_both = left.into_iter().filter(|own| !own.is_ruled_out).filter_map(|own| {
                    let is_alike =
                        |other: &&Shown| !other.is_ruled_out && other.subject.of(source) == own.subject.of(source);
                    Some(Shown { to: self.either(vec![own.to, right.iter().find(is_alike)?.to]), ..own })
                });
                in_both.collect()
            }
            _ => Vec::new(),
        }
    }

    /// Visits `a && b` or `a || b`, and returns its value.
    pub fn logical(&mut self, operation: Node<'_>, is_and: bool) -> TermId {
        let (left, right) = (operation.field("left"), operation.field("right"));
        let values = vec![self.value(left), self.value(right)];
        self.assume(left, is_and, right.map(NodeExt::span));
        if is_and { values[1] } else { self.either(values) }
    }

    /// Visits a condition and the two that it chooses between, and returns their values.
    pub fn branches(&mut self, condition: Option<Node<'_>>, yes: Option<Node<'_>>, no: Option<Node<'_>>) -> TermId {
        self.value(condition);
        let values = vec![self.value(yes), self.value(no)];
        self.assume(condition, true, yes.map(NodeExt::span));
        self.assume(condition, false, no.map(NodeExt::span));
        self.either(values)
    }

    /// What follows `statement` in its block.
    pub fn rest_of_block(&self, statement: Node<'_>) -> Option<Span> {
        Some(Span::new(statement.end_byte(), self.here.block.end()))
    }
}
