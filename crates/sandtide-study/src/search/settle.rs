//! Dijkstra's search over a network's nodes. Each link is followed stretch by stretch, without the heap.

use crate::exposure::stretches::{Step, Stretches};
use crate::ground::roads::network::Network;
use crate::support::ids::Waypoint;
use crate::support::queue::Queue;
use crate::units::Minutes;

/// Lowers the `values` until no step can lower one more, starting from the waypoints in the `queue`. It
/// takes O(s + m log m) for s stretches and m links.
///
/// `rule` gives a value for a step's end, which is no less than the one at its start. `lowered` is told of each
/// step that lowers one, and of what that was before.
pub(crate) fn settle(
    (network, stretches): (&Network, &Stretches),
    values: &mut [Minutes],
    mut queue: Queue,
    rule: impl Fn(Step, Minutes) -> Minutes,
    mut lowered: impl FnMut(Step, Minutes),
) {
    while let Some((waypoint, value)) = queue.pop() {
        if value > values[waypoint] {
            continue;
        }
        for mut step in stretches.steps_from(waypoint, network) {
            let mut known = value;
            loop {
                let found = rule(step, known);
                debug_assert!(found >= known);
                if found >= values[step.to] {
                    break;
                }
                lowered(step, std::mem::replace(&mut values[step.to], found));
                let Some(next) = stretches.onward(step) else {
                    queue.push(step.to, found);
                    break;
                };
                step = next;
                known = found;
            }
        }
    }
}

/// Gives some waypoints their values where those are lower, and queues them.
pub(crate) fn seed(
    values: &mut [Minutes],
    seeds: impl IntoIterator<Item = (Waypoint, Minutes)>,
) -> Queue {
    let mut queue = Queue::default();
    for (waypoint, value) in seeds {
        if value < values[waypoint] {
            values[waypoint] = value;
            queue.push(waypoint, value);
        }
    }
    queue
}
