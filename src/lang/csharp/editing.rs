//! What an edit must keep to in C#.

use crate::lang::editing::{EditRules, is_marked_public};

pub const RULES: EditRules = EditRules {
    keywords: "abstract as base bool break byte case catch char checked class const continue decimal default delegate \
        do double else enum event explicit extern false finally fixed float for foreach goto if implicit in \
        int interface internal is lock long namespace new null object operator out override params private \
        protected public readonly ref return sbyte sealed short sizeof stackalloc static string struct switch \
        this throw true try typeof uint ulong unchecked unsafe ushort using virtual void volatile while",
    required_members: "
        *: Main ToString GetHashCode GetEnumerator GetAwaiter Deconstruct
        IAsyncDisposable: DisposeAsync
        IComparable: CompareTo
        IComparer: Compare
        IDisposable: Dispose
        IEnumerator: Current MoveNext Reset Dispose
        IEquatable: Equals",
    keyword_escape: Some(["@", ""]),
    override_marks: &["override"],
    is_public: is_marked_public,
    ..EditRules::PLAIN
};
