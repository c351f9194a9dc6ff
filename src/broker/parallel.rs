//! Work on many items at once. Each call has threads of its own, so that a long one holds up no other.

use std::sync::LazyLock;

use parking_lot::Mutex;

static CORES: LazyLock<usize> = LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));

/// The outcomes are in the order of the items.
pub(super) fn in_parallel<Item, Outcome: Send>(
    items: impl IntoIterator<Item = Item, IntoIter: ExactSizeIterator + Send>,
    work: impl Fn(Item) -> Outcome + Sync,
) -> Vec<Outcome> {
    in_parallel_with(items, || (), |(), item| work(item))
}

/// The same, where each thread first makes something to work with.
pub(super) fn in_parallel_with<Item, Tool, Outcome: Send>(
    items: impl IntoIterator<Item = Item, IntoIter: ExactSizeIterator + Send>,
    make_tool: impl Fn() -> Tool + Sync,
    work: impl Fn(&Tool, Item) -> Outcome + Sync,
) -> Vec<Outcome> {
    let items = items.into_iter();
    let (threads, queue) = (CORES.min(items.len()), Mutex::new(items.enumerate()));
    let share = || {
        let tool = make_tool();
        std::iter::from_fn(|| queue.lock().next()).map(|(index, item)| (index, work(&tool, item))).collect::<Vec<_>>()
    };
    let mut outcomes = std::thread::scope(|scope| {
        // A thread that cannot be started leaves its share to the others.
        let helpers: Vec<_> =
            (1..threads).filter_map(|_| std::thread::Builder::new().spawn_scoped(scope, share).ok()).collect();
        let mut outcomes = share();
        for helper in helpers {
            outcomes.extend(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        outcomes
    });
    outcomes.sort_unstable_by_key(|(index, _)| *index);
    outcomes.into_iter().map(|(_, outcome)| outcome).collect()
}
