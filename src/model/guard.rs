//! A bug costs the file or the call that met it, and not the process.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::{Error, ErrorCode, Result};

/// Turns a panic in `work` into an error about `subject`: a file's path, or the program's name.
pub fn guarded<T>(subject: &str, work: impl FnOnce() -> T) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let why = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Error::new(ErrorCode::InternalError, format!("{subject} met a bug: {}", why.unwrap_or("it panicked")))
    })
}

/// Runs one level of a recursion whose depth the source decides, on a new stack if the thread's is nearly used up.
pub fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(128 << 10, 2 << 20, work)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Span, Text};

    #[test]
    fn a_span_that_does_not_fit_is_an_error() {
        let text = Text::new("é!");
        assert_eq!(guarded("a", || text.slice(Span::new(0, 2))).unwrap(), "é");
        for misfit in [Span::new(0, 1), Span::new(2, 4)] {
            let error = guarded("a", || text.slice(misfit)).unwrap_err();
            assert_eq!(error.code, ErrorCode::InternalError);
            assert!(error.message.starts_with("a met a bug: bytes "), "{error}");
        }
        assert!(guarded("a", || text.source_span(Span::new(2, 4))).is_err());
    }
}
