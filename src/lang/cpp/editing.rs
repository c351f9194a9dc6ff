//! What an edit must keep to in C++.

use crate::lang::editing::{EditRules, Exposure};
use crate::model::{Kind, Traits};
use crate::syntax::compiled;

pub const RULES: EditRules = EditRules {
    keywords: "alignas alignof and asm auto bool break case catch char class co_await co_return co_yield concept \
        const const_cast consteval constexpr constinit continue decltype default delete do double dynamic_cast \
        else enum explicit export extern false float for friend goto if inline int long mutable namespace new \
        noexcept not nullptr operator or private protected public register reinterpret_cast requires return \
        short signed sizeof static static_assert static_cast struct switch template this thread_local throw \
        true try typedef typeid typename union unsigned using virtual void volatile wchar_t while xor",
    required_members: "
        .: main
        exception: what",
    // What a loop over a range calls.
    is_implied: |member, _| {
        let has = |name| member.parent().is_some_and(|owner| owner.children().any(|one| one.name() == name));
        member.kind.is_callable() && matches!(member.name(), "begin" | "end") && has("begin") && has("end")
    },
    override_marks: &["override"],
    is_public,
    ..crate::lang::c::DEFINITION.edits
};

fn is_public(exposure @ Exposure { declaration, .. }: &Exposure<'_>) -> bool {
    let is_open = |line: &str| {
        let label = compiled(r"\b(public|protected|private)\b[\w ]*:(?:[^:]|\z)").captures_iter(line).last()?;
        Some(&label[1] != "private")
    };
    let by_default = || declaration.parent().is_none_or(|owner| owner.kind != Kind::Class);
    (exposure.is_in_header || !declaration.traits.contains(Traits::PRIVATE))
        && exposure.section(is_open).unwrap_or_else(by_default)
}
