//! What an edit must keep to in Zig.

use crate::lang::editing::EditRules;
use crate::model::Kind;

pub const RULES: EditRules = EditRules {
    keywords: "addrspace align allowzero and anyframe anytype asm break callconv catch comptime const continue defer \
        else enum errdefer error export extern fn for if inline linksection noalias noinline nosuspend opaque \
        or orelse packed pub resume return struct suspend switch test threadlocal try union unreachable var \
        volatile while",
    required_members: "
        .: main",
    is_public: |exposure| {
        exposure.leads_with_any(&["pub", "export"]) || matches!(exposure.declaration.kind, Kind::Field | Kind::Variant)
    },
    ..EditRules::PLAIN
};
