//! A `changed_symbols` reply as a comment on a pull request. Whatever comes from the repository stands in code.

use std::collections::HashSet;

use super::review::{Change, RenamedFile, Review};
use super::text::{Folded, folded, left_out, name_of, qualifiers, signatures, summary, untouched};
use crate::broker::count;
use crate::changes::{Class, Entry};
use crate::model::shortened;
use crate::tools::Reply;
use crate::tools::pen::{escaped, fence_for};
use crate::tools::places::{Place, doubt_about};
use crate::tools::reply::Paging;

/// GitHub refuses a comment of more than 65,536 characters. This counts bytes, which are never fewer.
const FORGE_LIMIT: usize = 65_000;
const LONGEST_CODE_BYTES: usize = 1000;
/// Where entries must go, those of the last class go first.
const URGENCY: [Class; 5] = [Class::Removed, Class::SignatureChanged, Class::Unknown, Class::Added, Class::BodyOnly];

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
        [usize::MAX, 1000, 300, 100, 30, 10].map(|places| Room { entries: usize::MAX, places }).into_iter();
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
    let mut lines = vec![format!("### Changed symbols: {}", summary(review))];
    let mut section = |title: String, entries: Vec<String>| {
        lines.extend([String::new(), title, String::new()].into_iter().chain(entries))
    };
    let files = folded(review);
    let mut by_urgency: Vec<&Entry> =
        files.iter().flat_map(|(_, entries)| entries).map(|folded| &folded.change.entry).collect();
    by_urgency.sort_by_key(|entry| URGENCY.iter().position(|class| entry.verdict.change == *class));
    let dropped = by_urgency.split_off(room.entries.min(by_urgency.len()));
    let kept: HashSet<*const Entry> = by_urgency.into_iter().map(std::ptr::from_ref).collect();
    let is_kept = |entry: &Entry| kept.contains(&std::ptr::from_ref(entry));
    for (path, entries) in &files {
        let shown: Vec<String> = entries
            .iter()
            .filter(|folded| is_kept(&folded.change.entry))
            .flat_map(|folded| entry(folded, room))
            .collect();
        if !shown.is_empty() {
            section(format!("#### {}", code(path)), shown);
        }
    }
    let rename = |renamed: &RenamedFile| format!("- {} to {}", code(&renamed.before_path), code(&renamed.after_path));
    if let renamed @ [_, ..] = &review.summary.renamed_files[..] {
        let total = review.summary.renamed_file_count;
        section("#### Renamed files".to_owned(), cut_list(renamed.iter().map(rename), room.places, total));
    }
    let with_sites = untouched(&review.symbols);
    for (entry, sites, total) in with_sites.iter().take(room.entries) {
        let site = |site: &&Place| {
            let place = code(&format!("{}:{}", site.path, site.line));
            let doubt = site.basis.and_then(doubt_about).map(|doubt| format!(" ({doubt})")).unwrap_or_default();
            format!("- [ ] {place} {}{doubt}", code(&site.text))
        };
        section(
            format!("#### Untouched call sites of {} ({total})", code(&name_of(entry))),
            cut_list(sites.iter().map(site), room.places, *total),
        );
    }
    for (title, places) in left_out(&review.completeness) {
        let lines = places.iter().map(|place| format!("- {}", code(place)));
        section(format!("#### Left out: {title}"), cut_list(lines, room.places, places.len()));
    }
    let mut notes: Vec<String> =
        review.completeness.coverage.notes.iter().map(|note| format!("- {}", code(note))).collect();
    if let Some(Paging { total, next_skip: Some(next) }) = paging {
        notes.push(format!("- Only the first {next} of {total} entries are shown."));
    }
    let of_one_class = dropped.chunk_by(|a, b| a.verdict.change == b.verdict.change);
    let mut cut: Vec<String> = of_one_class.map(|same| format!("{} {}", same.len(), same[0].verdict.change)).collect();
    let unlisted = with_sites.len().checked_sub(room.entries).filter(|unlisted| *unlisted > 0);
    cut.extend(unlisted.map(|unlisted| format!("the call sites of {}", count(unlisted, "symbol"))));
    if !cut.is_empty() {
        notes.push(format!(
            "- Left out of this comment for its length: {}. `symbroker changed` lists all.",
            cut.join(", ")
        ));
    }
    if !notes.is_empty() {
        section("#### Notes".to_owned(), notes);
    }
    lines.join("\n") + "\n"
}

fn entry(Folded { change: Change { entry, .. }, members }: &Folded<'_>, room: Room) -> Vec<String> {
    let (class, kind, line) = (entry.verdict.change, entry.kind.name(), entry.place().span.start_line);
    let qualifiers = qualifiers(entry.verdict);
    let mut names: Vec<String> =
        members.iter().take(room.places).map(|member| code(member.name.as_deref().unwrap_or_default())).collect();
    names.extend((members.len() > room.places).then(|| format!("{} more", members.len() - room.places)));
    let members = if names.is_empty() { String::new() } else { format!(", with {}", names.join(", ")) };
    let mut lines = vec![format!("- **{class}**{qualifiers} {kind} {}, line {line}{members}", code(&name_of(entry)))];
    let marked: Vec<String> = signatures(entry)
        .into_iter()
        .map(|(mark, signature)| format!("  {mark} {}", escaped(&shortened(signature, LONGEST_CODE_BYTES))))
        .collect();
    if !marked.is_empty() {
        let fence = fence_for(&marked.concat(), 3);
        lines.extend([format!("  {fence}diff")].into_iter().chain(marked).chain([format!("  {fence}")]));
    }
    lines
}
