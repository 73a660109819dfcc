//! Where the hazard stops the walker, when that decides the answer.

use sandtide::unit::{self, Hazard, NO_ROUTE};
use sandtide::{Cell, Connectivity, Engine, Grid};

use crate::Result;
use crate::puzzle::Exit;
use crate::walk::Walk;

/// A cell that the walker comes to too late.
#[derive(Clone, Copy)]
pub(super) struct Catch {
    pub cell: Cell,
    /// The minute in which the walker would be there.
    pub minute: u32,
    /// Whether that is just when the hazard comes, so that the walker would escape if ties won.
    pub is_tie: bool,
}

/// The route of a trapped walker that is the least late, as far as the cell where it is caught.
/// There is none if walls alone trap it.
pub(super) fn best_try(
    walk: &Walk<'_>,
    hazard: &Grid<u32>,
    deadlines: &Grid<i64>,
) -> Option<(Vec<Cell>, Catch)> {
    let speed = walk.maze.marks.speed;
    let mut route = vec![Some(walk.start).filter(|&start| deadlines[start] != NO_ROUTE)?];
    loop {
        let (step, cell) = (route.len() as u32 - 1, route[route.len() - 1]);
        let tie_wins = walk.exit == Exit::FarCorner && walk.exits.contains(cell);
        if step / speed >= hazard[cell].saturating_add(tie_wins.into()) {
            let is_tie = deadlines[walk.start] == 0 && step > 0 && !tie_wins;
            return Some((route, Catch { cell, minute: step.div_ceil(speed), is_tie }));
        }
        // A cell that is not lost yet has its deadline from this neighbor, which is a tick later.
        let neighbors = walk.shape().neighbors(cell, Connectivity::Four);
        route.push(neighbors.max_by_key(|&next| deadlines[next])?);
    }
}

/// The tie that closes a way shorter than `length` steps, if one does. The walker's speed is 1.
pub(super) fn tie_on_shorter_way(
    walk: &Walk<'_>,
    hazard: &Grid<u32>,
    length: usize,
    engine: &Engine,
) -> Result<Option<Catch>> {
    let later = hazard.view().map(|minute| minute.saturating_add(1))?;
    let escape =
        unit::escape(&walk.maze.open, walk.start, &walk.exits, Hazard::Field(later.view()));
    let shorter =
        escape.exit_rule(walk.exit_rule).route(engine)?.filter(|route| route.cells.len() <= length);
    let tie =
        |(minute, cell)| (hazard[cell] == minute).then_some(Catch { cell, minute, is_tie: true });
    Ok(shorter.and_then(|route| (0..).zip(route.cells).find_map(tie)))
}
