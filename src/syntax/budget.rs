//! The time that one file may take to parse.

use std::cell::Cell;
use std::time::{Duration, Instant};

pub struct Budget {
    limit: Duration,
    began: Instant,
    worked_before: Option<Duration>,
    was_exceeded: Cell<bool>,
}

/// The processor time of this thread, which stands still while the process is suspended or the machine is busy.
fn worked() -> Option<Duration> {
    #[cfg(unix)]
    return rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime).try_into().ok();
    #[cfg(not(unix))]
    None
}

impl Budget {
    pub fn new(limit: Duration) -> Self {
        Self { limit, began: Instant::now(), worked_before: worked(), was_exceeded: Cell::new(false) }
    }

    /// Whoever is told so gives up on some work.
    pub fn is_spent(&self) -> bool {
        // The wall clock is far cheaper to read, and is never behind.
        let is_spent = self.began.elapsed() >= self.limit
            && worked().zip(self.worked_before).is_none_or(|(now, before)| now - before >= self.limit);
        self.was_exceeded.set(is_spent);
        is_spent
    }

    pub fn was_exceeded(&self) -> bool {
        self.was_exceeded.get()
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn only_work_counts() {
        let budget = Budget::new(Duration::from_millis(100));
        std::thread::sleep(Duration::from_millis(200));
        assert!(!budget.is_spent() && !budget.was_exceeded());
        while !budget.is_spent() {}
        assert!(budget.was_exceeded());
    }
}
