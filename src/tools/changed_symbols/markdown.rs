//! A `changed_symbols` reply as a comment on a pull request. Whatever comes from the repository stands in code.

use strum::VariantArray;

use super::change::{CallerPlace, Change, OverridePlace};
use super::layout::{self, Item, kind_of, name_of, qualifiers};
use super::review::{RenamedFile, Review, Test};
use super::sections::Section;
use crate::changes::Class;
use crate::model::{Excerpt, shortened};
use crate::tools::Reply;
use crate::tools::pen::{escaped, fence_for};
use crate::tools::places::doubt_about;
use crate::tools::reply::Paging;

/// GitHub refuses a comment of more than 65,536 characters. This counts bytes, which are never fewer.
const FORGE_LIMIT: usize = 65_000;
const LONGEST_CODE_BYTES: usize = 1000;
const MOST_TESTS: usize = 20;

fn code(text: &str) -> String {
    let (text, fence) = (escaped(&shortened(text.trim(), LONGEST_CODE_BYTES)), fence_for(text, 1));
    let padding = if text.contains('`') || text.is_empty() { " " } else { "" };
    format!("{fence}{padding}{text}{padding}{fence}")
}

/// The longest form that is within `budget`, and within what a forge takes.
pub fn to_markdown(reply: &Reply<Review>, budget: usize) -> String {
    let fits = |comment: &String| comment.len() < budget.min(FORGE_LIMIT);
    // The call sites of one function give way first, and then all lists alike.
    let with_all_entries =
        [usize::MAX, 1000, 600, 300, 100, 30, 10].map(|places| Room { entries: usize::MAX, places }).into_iter();
    let entries = std::iter::successors(Some(reply.output.symbols.len()), |most| (*most > 0).then(|| most * 3 / 4));
    let with_fewer = entries.map(|entries| Room { entries, places: entries.min(10) });
    let mut forms = with_all_entries.chain(with_fewer).map(|room| comment(reply, room));
    forms.find(fits).unwrap_or_else(|| comment(reply, Room { entries: 0, places: 0 }))
}

#[derive(Clone, Copy)]
struct Room {
    entries: usize,
    /// In each list of places.
    places: usize,
}

/// The first `most` of `lines`, and how many more of `total` there are.
fn cut_list(lines: impl Iterator<Item = String>, most: usize, total: usize) -> Vec<String> {
    let mut kept: Vec<String> = lines.take(most).collect();
    kept.extend((total > kept.len()).then(|| format!("- and {} more, left out of this comment", total - kept.len())));
    kept
}

fn comment(Reply { output: review, paging, .. }: &Reply<Review>, room: Room) -> String {
    let mut lines = vec![format!("### Changed symbols: {}", layout::headline(review))];
    let mut section = |title: &str, body: Vec<String>| {
        let title = (!body.is_empty()).then(|| [String::new(), format!("#### {title}"), String::new()]);
        lines.extend(title.into_iter().flatten().chain(body));
    };
    let all = layout::items(&review.symbols, review.imports.as_ref());
    let items: Vec<&Item<'_>> = all.iter().filter(|item| !item.is_added_test()).collect();
    let (kept, dropped) = items.split_at(room.entries.min(items.len()));
    for &one in Section::VARIANTS {
        let entries = kept.iter().filter(|item| item.change.section == one).flat_map(|item| entry(item, room));
        section(&one.to_string(), entries.chain(rest_of(one, review, &all, room)).collect());
    }
    if let Some(tests) = &review.tests {
        let line = |Test { id, via, .. }: &Test| match via.is_empty() {
            true => format!("- {}, which changed", code(id)),
            false => format!("- {} via {}", code(id), code(&via.join(" > "))),
        };
        let mut listed = cut_list(tests.tests.iter().map(line), room.places.min(MOST_TESTS), tests.tests_total);
        listed.extend(listed.is_empty().then(|| "- None was found.".to_owned()));
        section("Tests to run first", listed);
    }
    for (title, places) in layout::left_out(&review.completeness) {
        let lines = places.iter().map(|place| format!("- {}", code(place)));
        section(&format!("Left out: {title}"), cut_list(lines, room.places, places.len()));
    }
    let mut notes: Vec<String> =
        review.completeness.coverage.notes.iter().map(|note| format!("- {}", code(note))).collect();
    if let Some(Paging { total, .. }) = paging.filter(|paging| paging.total > review.symbols.len()) {
        notes.push(format!("- This page has {} of the {total} entries.", review.symbols.len()));
    }
    let of_one_section = dropped.chunk_by(|a, b| a.change.section == b.change.section);
    let cut: Vec<String> =
        of_one_section.map(|same| format!("{} under {}", same.len(), same[0].change.section)).collect();
    if !cut.is_empty() {
        notes.push(format!(
            "- Left out of this comment for its length: {}. `symbroker changed` lists all.",
            cut.join(", ")
        ));
    }
    section("Notes", notes);
    lines.join("\n") + "\n"
}

fn names(all: impl ExactSizeIterator<Item = impl AsRef<str>>, room: Room) -> String {
    let more = all.len().checked_sub(room.places).filter(|more| *more > 0).map(|more| format!("{more} more"));
    all.take(room.places).map(|name| code(name.as_ref())).chain(more).collect::<Vec<_>>().join(", ")
}

fn place(path: &str, line: usize) -> String {
    code(&format!("{path}:{line}"))
}

/// What a section has beside its entries.
fn rest_of(section: Section, review: &Review, items: &[Item<'_>], room: Room) -> Vec<String> {
    let exports = |change: Class, verb: &str| {
        let files = layout::exports(review, change);
        let line = |(path, all): &(&str, Vec<&str>)| format!("- {} **{verb}** {}", code(path), names(all.iter(), room));
        cut_list(files.iter().map(line), room.places, files.len())
    };
    match section {
        Section::Breaks => {
            let line =
                |one: &Excerpt| format!("- [ ] **broken import** {} {}", place(&one.path, one.line), code(&one.text));
            let imports = review
                .imports
                .iter()
                .flat_map(|all| cut_list(all.broken_imports.iter().map(line), room.places, all.broken_imports_total));
            exports(Class::Removed, "no longer exports").into_iter().chain(imports).collect()
        }
        Section::Moves => {
            let line =
                |file: &RenamedFile| format!("- **renamed** {} to {}", code(&file.before_path), code(&file.after_path));
            cut_list(review.summary.renamed_files.iter().map(line), room.places, review.summary.renamed_file_count)
        }
        Section::Additions => exports(Class::Added, "now exports"),
        Section::Tests => layout::added_tests(items).map(|line| format!("- {line}")).into_iter().collect(),
        Section::Signatures | Section::Bodies => Vec::new(),
    }
}

/// What stands between backticks in a reason comes from the repository, and may hold more of them.
fn reason(because: &str) -> String {
    let is_plain = |piece: &str| piece.chars().all(|one| one.is_ascii_alphanumeric() || " ,'".contains(one));
    let pieces = because.split('`').enumerate().filter(|(_, piece)| !piece.is_empty());
    pieces.map(|(at, piece)| if at % 2 == 0 && is_plain(piece) { piece.to_owned() } else { code(piece) }).collect()
}

fn entry(item @ Item { change: Change { entry, .. }, members, .. }: &Item<'_>, room: Room) -> Vec<String> {
    let (site, qualifiers) = (entry.place(), qualifiers(entry.verdict));
    let (name, at) = (code(&name_of(entry)), place(&site.path, site.span.start_line));
    let mut line = format!("- **{}**{qualifiers} {}{name}, {at}", item.verb(), kind_of(entry));
    line.extend(item.journey(code).map(|journey| format!(", {journey}")));
    let members = members.iter().map(|member| member.entry.name.as_deref().unwrap_or_default());
    line.extend((members.len() > 0).then(|| format!(", with {}", names(members, room))));
    line.extend(item.verdict().map(|(label, because)| match because {
        "" => format!(": **{label}**"),
        because => format!(": **{label}**, as {}", reason(because)),
    }));

    let signatures = item.signatures().into_iter().map(|(mark, signature)| format!("{mark} {signature}"));
    let mut marked: Vec<String> = item.diff_lines().into_iter().map(str::to_owned).collect();
    if marked.is_empty() || marked.len() > room.places {
        marked = signatures.collect();
    }
    let marked: Vec<String> =
        marked.iter().map(|line| format!("  {}", escaped(&shortened(line, LONGEST_CODE_BYTES)))).collect();
    let fence = fence_for(&marked.concat(), 3);
    let block =
        (!marked.is_empty()).then(|| [vec![format!("  {fence}diff")], marked, vec![format!("  {fence}")]].concat());

    let caller = |CallerPlace { place: own, broken, .. }: &CallerPlace| {
        let doubt = own.basis.and_then(doubt_about).map(|doubt| format!(" ({doubt})")).unwrap_or_default();
        let label = if *broken { "**broken**" } else { "untouched" };
        format!("- [ ] {label} {} {}{doubt}", place(&own.path, own.line), code(&own.text))
    };
    let overriding =
        |one: &OverridePlace| format!("- [ ] untouched override {} {}", place(&one.path, one.line), code(&one.name));
    let callers = |is_broken: bool| {
        item.callers.iter().copied().filter(move |one| one.broken == is_broken && (is_broken || !one.touched))
    };
    let overrides = item.overrides.iter().copied().filter(|one| !one.touched).map(overriding);
    let open: Vec<String> = callers(true).map(caller).chain(overrides).chain(callers(false).map(caller)).collect();
    let total = open.len() + item.unlisted;
    let open = cut_list(open.into_iter(), room.places, total).into_iter().map(|line| format!("  {line}"));
    std::iter::once(line).chain(block.into_iter().flatten()).chain(open).collect()
}
