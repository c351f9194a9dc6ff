//! What an edit must keep to in Java.

use crate::lang::editing::{EditRules, is_marked_public};

pub const RULES: EditRules = EditRules {
    keywords: "_ abstract assert boolean break byte case catch char class const continue default do double else enum \
        extends false final finally float for goto if implements import instanceof int interface long native \
        new null package private protected public return short static strictfp super switch synchronized this \
        throw throws transient true try void volatile while",
    required_members: "
        *: main toString equals hashCode
        AutoCloseable: close
        Callable: call
        Closeable: close
        Comparable: compareTo
        Comparator: compare
        Iterable: iterator
        Iterator: hasNext next remove
        Runnable: run
        Serializable: serialVersionUID readObject writeObject readResolve writeReplace
        Thread: run",
    name_marks: ["$", "", ""],
    is_implied: |member, _| {
        member.name() == "value" && member.parent().is_some_and(|owner| owner.signature().contains("@interface"))
    },
    override_marks: &["Override"],
    names_its_file: |one| one.kind.is_type() && one.parent().is_none(),
    is_public: is_marked_public,
    ..EditRules::PLAIN
};
