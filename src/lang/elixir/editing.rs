//! What an edit must keep to in Elixir.

use crate::lang::editing::EditRules;

pub const RULES: EditRules = EditRules {
    keywords: "after and catch do else end false fn in nil not or rescue true when",
    name_marks: ["", "", "?!"],
    may_name: |_, namesake| namesake.before.ends_with("defdelegate "),
    override_marks: &["@impl"],
    attached_lines: &["@doc", "@spec", "@impl", "@deprecated", "@typedoc"],
    is_public: |exposure| !exposure.leads_with_any(&["defp", "defmacrop", "defguardp", "typep"]),
    ..EditRules::PLAIN
};
