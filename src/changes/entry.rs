//! The result of a comparison, as callers see it.

use serde::Serialize;

use super::LineRange;
use super::likeness::Likeness;
use super::side::Version;
use crate::lang::review::Finding;
use crate::model::{Kind, SourceSpan, Span};
use crate::workspace::RelativePath;

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    strum::Display,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Class {
    Added,
    Removed,
    SignatureChanged,
    BodyOnly,
    Unknown,
}

/// docs/changes.md explains each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Reason {
    MissingBefore,
    RangeOutOfBounds,
    SyntaxError,
    MacroBody,
    NoBodyBoundary,
    MembersReordered,
    ValueAffectsTypes,
    Generator,
    InferredType,
    ContainerCode,
    PartAdded,
    PartRemoved,
    SharedHeader,
    SharedValue,
    OwnerChanged,
    ConditionChanged,
    OutsideDeclarations,
    Comment,
}

impl Reason {
    /// Whether the cause can lie in lines that are not the declaration's own.
    pub fn is_indirect(self) -> bool {
        matches!(self, Self::SharedHeader | Self::SharedValue | Self::MembersReordered | Self::ConditionChanged)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Caveat {
    AutoTraits,
    ConstEval,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Verdict {
    pub change: Class,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<Reason>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub caveat: Option<Caveat>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub cosmetic: bool,
}

impl Verdict {
    pub fn of(change: Class) -> Self {
        Self { change, reason: None, caveat: None, cosmetic: false }
    }

    pub fn because(self, reason: impl Into<Option<Reason>>) -> Self {
        Self { reason: reason.into(), ..self }
    }

    pub fn unknown(reason: Reason) -> Self {
        Self::of(Class::Unknown).because(reason)
    }
}

/// Where a declaration stands on one side.
#[derive(Clone, Debug, Serialize)]
pub struct Site {
    pub path: RelativePath,
    pub span: SourceSpan,
    pub signature: String,
    /// With decorators, attributes and `export`, where the signatures do not show what changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub header: Option<String>,
    #[serde(skip)]
    pub name_offset: usize,
    /// Its place in its file's outline.
    #[serde(skip)]
    pub index: usize,
    #[serde(skip)]
    pub own_lines: Vec<LineRange>,
}

impl Site {
    /// Whether the other, which is on the same side, lies within it.
    pub fn holds(&self, other: &Self) -> bool {
        let extent = |site: &Self| Span::new(site.span.span_start, site.span.span_start + site.span.span_length);
        self.path == other.path && self.index != other.index && extent(self).contains(extent(other))
    }
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Ancestor {
    pub name: String,
    pub kind: Kind,
    pub symbol_key: String,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Entry {
    pub name: Option<String>,
    pub kind: Kind,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub symbol_key: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub container: Option<String>,
    #[serde(flatten)]
    pub verdict: Verdict,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ancestor: Option<Ancestor>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before: Option<Site>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<Site>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub counterpart: Option<Counterpart>,
    /// As far as its own two texts show.
    #[serde(skip)]
    pub finding: Finding,
    /// For one that was added or removed.
    #[serde(skip)]
    pub(super) likeness: Option<Likeness>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Relation {
    Renamed,
    Moved,
}

/// The other entry of a declaration that is both removed and added.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Counterpart {
    pub relation: Relation,
    pub symbol_key: String,
    pub path: RelativePath,
    pub line: usize,
    /// Whether no token but its name differs.
    pub same: bool,
    /// Its place among the entries.
    #[serde(skip)]
    pub index: usize,
}

impl Entry {
    pub(super) fn new([before, after]: [Option<Version<'_>>; 2], verdict: Verdict, finding: Finding) -> Option<Self> {
        let newest = after.or(before)?;
        let (side, declaration) = (newest.side, newest.declaration());
        let looks_the_same =
            before.zip(after).is_some_and(|(old, new)| old.declaration().signature() == new.declaration().signature());
        let header = |version: Version<'_>| {
            let span = Span::new(version.declaration().span.start(), version.declaration().header.end());
            version.side.one_line(span)
        };
        let is_lone = matches!(verdict.change, Class::Added | Class::Removed);
        let place = |version: Version<'_>| Site {
            path: version.side.path.clone(),
            span: version.side.text.source_span(version.declaration().span),
            signature: version.declaration().signature().to_owned(),
            header: (looks_the_same && verdict.change == Class::SignatureChanged).then(|| header(version)),
            name_offset: version.declaration().name_span.start(),
            index: version.index,
            // The locals of what came or went are not listed.
            own_lines: match is_lone && !declaration.kind.is_container() {
                true => {
                    let span = version
                        .side
                        .text
                        .source_span(declaration.span.cover(declaration.doc.unwrap_or(declaration.span)));
                    vec![LineRange { start_line: span.start_line, end_line: span.end_line }]
                }
                false => version.own_lines(),
            },
        };
        let is_named = !declaration.is_anonymous();
        let ancestor = declaration.ancestors().find(|outer| !outer.is_local()).filter(|_| declaration.is_local());
        Some(Self {
            name: is_named.then(|| declaration.name().to_owned()),
            kind: declaration.kind,
            symbol_key: is_named.then(|| side.key(declaration)),
            // Another function may hold that place now.
            id: (!is_named).then(|| newest.place_in_owner() + if after.is_none() { "@before" } else { "" }),
            container: declaration.container().filter(|_| is_named && declaration.kind != Kind::Impl),
            verdict,
            ancestor: ancestor.map(|outer| Ancestor {
                name: outer.name().to_owned(),
                kind: outer.kind,
                symbol_key: side.key(outer),
            }),
            before: before.map(place),
            after: after.map(place),
            counterpart: None,
            finding,
            likeness: (is_lone && is_named && !declaration.is_local()).then(|| Likeness::of(newest)),
        })
    }

    /// Where it is now, or last was.
    pub fn place(&self) -> &Site {
        self.after.as_ref().or(self.before.as_ref()).expect("an entry is made from at least one side")
    }
}

/// A run of changed lines that no declaration owns.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct UnmatchedHunk {
    /// The file's newest path.
    pub path: RelativePath,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before_path: Option<RelativePath>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before_range: Option<LineRange>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after_path: Option<RelativePath>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after_range: Option<LineRange>,
    pub reason: Reason,
    /// What stands in each range, on one line and cut short.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before_text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after_text: Option<String>,
}
