//! Work on all cores, for jobs that wait on children, as Rayon's must not.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use sandtide_text::Locale;

/// Each worker takes the next item as it finishes one. The results are in the items' order.
pub fn in_parallel<Item: Sync, Done: Send>(
    items: &[Item],
    workers: usize,
    work: &(dyn Fn(&Item) -> Done + Sync),
) -> Vec<Done> {
    let next = AtomicUsize::new(0);
    let locale = Locale::current();
    let take_turns = || {
        locale.adopt();
        let mut done = Vec::new();
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(item) = items.get(index) else { return done };
            done.push((index, work(item)));
        }
    };
    let mut all = thread::scope(|scope| {
        let start = |_| thread::Builder::new().spawn_scoped(scope, take_turns).ok();
        let helpers: Vec<_> = (1..workers.min(items.len())).filter_map(start).collect();
        let mut all = take_turns();
        for helper in helpers {
            all.extend(helper.join().expect("a worker does not panic"));
        }
        all
    });
    all.sort_by_key(|&(index, _)| index);
    all.into_iter().map(|(_, done)| done).collect()
}
