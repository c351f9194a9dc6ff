//! Adds code beside a declaration, or at the end of a container or a file.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::indentation::Snippet;
use super::spacing::is_block;
use super::{Checked, Layout, Reader, TextEdit};
use crate::model::{Declaration, Error, ErrorCode, Kind, Result, Span, Traits};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Position {
    Before,
    After,
    End,
}

/// Each is made only once those before it have failed, since fitting the code to a place may parse the file.
type Ways<'s> = Box<dyn Iterator<Item = Vec<TextEdit>> + 's>;

struct Insertion<'a> {
    layout: Layout<'a>,
    snippet: Snippet<'a>,
    /// What the code is to be a member of.
    owner: Option<Declaration<'a>>,
}

pub fn insert<'a>(
    layout: Layout<'a>,
    anchor: Declaration<'a>,
    position: Position,
    code: &'a str,
    read: Reader<'_>,
) -> Result<Checked> {
    let owner = if position == Position::End { Some(anchor) } else { anchor.parent() };
    let insertion = Insertion { layout, snippet: Snippet::new(layout, code)?, owner };
    let ways = match position {
        Position::End => insertion.at_end_of(anchor)?,
        _ => Box::new(insertion.beside(anchor, position)),
    };
    let declares = |Checked { edit, outline, .. }: &Checked| outline.iter().any(|one| edit.has_written(one.name_span));
    layout.best_of(ways, read, declares)
}

/// At the end of the file's code.
pub fn append<'a>(layout: Layout<'a>, code: &'a str, read: Reader<'_>) -> Result<Checked> {
    let insertion = Insertion { layout, snippet: Snippet::new(layout, code)?, owner: None };
    let (source, opener) = (layout.source(), layout.language.edits.code_opener);
    if !source.contains(opener) && !code.contains(opener) {
        let error = Error::invalid("memberCode", format!("{} has no `{opener}`, so this would be text", layout.path));
        return Err(error.suggest("Pass the code with its tags."));
    }
    let inner_end = (layout.language.edits.code_end)(source).map(|end| layout.above_comments(end));
    let end = source[..inner_end.unwrap_or(source.len())].trim_end().len();
    let last = layout.members_of(None).last();
    let indentation = last.filter(|_| !opener.is_empty()).map_or("", |last| layout.indentation_at(last.span.start()));
    let edit = match layout.free_line_end(end) {
        _ if end == 0 => TextEdit::new(Span::at(0), insertion.snippet.fitted(Span::at(0), "") + layout.line_end_at(0)),
        line_end => insertion.below(line_end.unwrap_or(end), indentation, last, ""),
    };
    layout.first_sound([vec![edit]], read)
}

impl<'a> Insertion<'a> {
    /// With `mark` after it, and no other.
    fn code(&self, at: usize, indentation: &str, mark: &str) -> String {
        self.layout.ending_with(self.snippet.fitted(Span::at(at), indentation), mark)
    }

    /// No more than there is already beside it, so that deleting it again can tell which gap came with it.
    fn blank_lines(&self, neighbour: Option<Declaration<'_>>, at_most: Option<usize>, at: usize) -> String {
        let is_among_blocks = self.snippet.has_several_lines() || neighbour.is_none_or(is_block);
        let is_listed = neighbour.is_some_and(|one| one.kind == Kind::Variant);
        let usual = self.layout.spacing_in(self.owner, is_among_blocks && !is_listed);
        self.layout.line_end_at(at).repeat(1 + usual.min(at_most.unwrap_or(usual)))
    }

    /// On the lines after the one that ends at `end`.
    fn below(&self, end: usize, indentation: &str, neighbour: Option<Declaration<'_>>, mark: &str) -> TextEdit {
        let gap = self.layout.gap_below(end);
        let blank = self.blank_lines(neighbour, (!self.layout.is_last(self.owner, gap)).then_some(gap.lines), end);
        TextEdit::new(Span::at(end), [&blank, indentation, &self.code(end, indentation, mark)].concat())
    }

    fn beside(&self, anchor: Declaration<'a>, position: Position) -> impl Iterator<Item = Vec<TextEdit>> {
        let (layout, own) = (self.layout, self.layout.extent_of(anchor));
        let statement = anchor.doc.map_or(anchor.statement, |doc| doc.cover(anchor.statement));
        let mark = layout.separator_after(own.end()).map(|mark| layout.text.slice(mark));
        let is_in_list = anchor.kind == Kind::Variant || (mark != Some(";") && layout.comma_before(anchor).is_some());
        let marks = if is_in_list { [",", ""] } else { [mark.unwrap_or(""), if mark.is_some() { "" } else { "," }] };
        let mut ways: Vec<(Span, &str)> = marks.into_iter().chain([";"]).map(|mark| (own, mark)).collect();
        if anchor.traits.contains(Traits::DECLARATOR) {
            let at = if layout.starts_line(own.start()) && statement.start() < own.start() { ways.len() } else { 0 };
            ways.insert(at, (statement, ""));
        }
        ways.extend(layout.group_around(anchor).map(|group| (group, "")));
        ways.into_iter().map(move |(extent, mark)| self.next_to(anchor, extent, position, mark))
    }

    /// `mark` is what separates the two.
    fn next_to(&self, anchor: Declaration<'a>, extent: Span, position: Position, mark: &str) -> Vec<TextEdit> {
        let (layout, indentation) = (self.layout, self.layout.indentation_at(extent.start()));
        if position == Position::Before {
            let start = extent.start();
            if !layout.starts_line(start) {
                return vec![TextEdit::new(Span::at(start), self.code(start, indentation, mark) + " ")];
            }
            let start = layout.above_comments(start);
            let gap = layout.gap_above(start);
            let blank = self.blank_lines(Some(anchor), (!layout.is_first(self.owner, gap)).then_some(gap.lines), start);
            let new = [indentation, &self.code(start, indentation, mark), &blank].concat();
            return vec![TextEdit::new(Span::at(layout.line_at(start).start()), new)];
        }
        let own_mark = layout.separator_after(extent.end());
        // The last of a list that has no mark after it hands that place on.
        let hands_on = !mark.is_empty() && own_mark.is_none_or(|own| layout.text.slice(own) != mark);
        let end = own_mark.filter(|_| !hands_on).map_or(extent.end(), Span::end);
        let (gained, mark) = if hands_on { (mark, "") } else { ("", mark) };
        let neighbour = Some(anchor)
            .filter(|_| gained != ";" && extent.end() <= layout.extent_of(anchor).cover(anchor.statement).end());
        // What goes on after a block, and closes nothing around it, is part of its statement.
        let rest = Span::new(end, layout.line_at(end).end());
        let goes_on = layout.line_at(extent.start()) != layout.line_at(end)
            && !layout.text.slice(rest).contains(['}', ')', ';', ',']);
        let new = match layout.free_line_end(end).or(goes_on.then_some(rest.end())) {
            Some(line_end) => self.below(line_end, indentation, neighbour, mark),
            None if layout.starts_line(extent.start())
                && own_mark.is_some_and(|own| layout.free_line_end(own.end()).is_some()) =>
            {
                let lead = [layout.line_end_at(end), indentation].concat();
                TextEdit::new(Span::at(end), lead + &self.code(end, indentation, mark))
            }
            None => TextEdit::new(Span::at(end), format!(" {}", self.code(end, indentation, mark))),
        };
        vec![TextEdit::new(Span::at(extent.end()), gained), new]
    }

    fn at_end_of(&self, container: Declaration<'a>) -> Result<Ways<'_>> {
        let (layout, last) = (self.layout, self.layout.members_of(Some(container)).last());
        let has_blocks = layout.language.spelling.has_indented_blocks;
        let closer = self.closer_of(container, last).filter(|_| !has_blocks);
        // As a namespace is that runs to the end of its file.
        let is_open_ended = has_blocks || last.is_some_and(|last| last.statement.end() >= container.span.end());
        let may_gain_body = container.kind.is_type() && !layout.text.slice(container.span).ends_with(';');
        let holds_members = container.kind.is_container() || (last.is_some() && !container.kind.is_callable());
        if !holds_members || (closer.is_none() && !is_open_ended && !may_gain_body) {
            let why = format!("{} has no body that holds members", container.qualified_name());
            let error = Error::new(ErrorCode::WrongSymbolKind, why).about("position");
            return Err(error.suggest("Pass before or after, or name a class, a block or a module."));
        }
        let (line_end, outer) =
            (layout.line_end_at(container.span.end()), layout.indentation_at(container.name_span.start()));
        if closer.is_none() && !is_open_ended {
            let (end, inner) = (container.span.end(), [outer, layout.indentation_step()].concat());
            let body = [" {", line_end, &inner, &self.code(end, &inner, ""), line_end, outer, "}"].concat();
            return Ok(Box::new([vec![TextEdit::new(Span::at(end), body)]].into_iter()));
        }
        let end = layout.source()[..closer.unwrap_or_else(|| layout.block_end(container))].trim_end().len();
        let first = container.body.filter(|_| has_blocks).map(Span::start).or(last.map(|last| last.statement.start()));
        let inner = match first.filter(|&first| layout.starts_line(first)) {
            Some(first) => layout.indentation_at(first).to_owned(),
            None => [outer, layout.indentation_step()].concat(),
        };
        let ends_it = |last: &Declaration<'_>| {
            let (start, after) =
                (last.span.start(), layout.separator_after(last.span.end()).unwrap_or(last.span).end());
            let is_level = layout.starts_line(start) && layout.indentation_at(start) == inner;
            end <= layout.free_line_end(after).unwrap_or(after) && (is_level || !has_blocks)
        };
        let ending = last.filter(ends_it);
        // Members follow the variants after a semicolon.
        let marks = ["", ";"].into_iter().filter(move |_| ending.is_none_or(|last| last.kind == Kind::Variant));
        let after_all = move |mark: &str| {
            let new = match layout.free_line_end(end) {
                Some(at) if last.is_some() || has_blocks => self.below(at, &inner, None, ""),
                Some(at) => TextEdit::new(Span::at(at), [line_end, &inner, &self.code(at, &inner, "")].concat()),
                None => {
                    let code = self.code(end, &inner, "");
                    TextEdit::new(
                        Span::new(end, closer.unwrap_or(end)),
                        [line_end, &inner, &code, line_end, outer].concat(),
                    )
                }
            };
            // A block that stands on its header's line can have no further lines.
            let inline = first.filter(|&first| has_blocks && !layout.starts_line(first));
            let broken = inline.map(|first| Span::new(layout.source()[..first].trim_end().len(), first));
            let broken = broken.map(|space| TextEdit::new(space, [line_end, &inner].concat()));
            broken.into_iter().chain([TextEdit::new(Span::at(end), mark), new]).collect()
        };
        let after_last = ending.into_iter().flat_map(|last| self.beside(last, Position::After));
        Ok(Box::new(after_last.chain(marks.map(after_all))))
    }

    /// Where the bracket or the word stands that ends its members.
    fn closer_of(&self, container: Declaration<'_>, last: Option<Declaration<'_>>) -> Option<usize> {
        let whole = container.body.unwrap_or(container.span);
        let from =
            last.map_or(container.name_span.end().max(whole.start()), |last| last.statement.end().max(last.span.end()));
        let tokens = self.layout.lexed(Span::new(from.min(container.span.end()), container.span.end()));
        let closes = |span: &Span| matches!(self.layout.text.slice(*span), "}" | "end");
        tokens.iter().map(|token| token.span).rfind(closes).map(Span::start)
    }
}
