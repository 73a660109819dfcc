//! Cheese, icebergs and a frozen lake, with the whole grid looked at again in every step.

use crate::waves::{At, Table, map, positions};

fn beside<T>(grid: &Table<T>, (row, col): At) -> Vec<At> {
    let around =
        [(row.wrapping_sub(1), col), (row + 1, col), (row, col.wrapping_sub(1)), (row, col + 1)];
    around.into_iter().filter(|&(row, col)| row < grid.len() && col < grid[0].len()).collect()
}

/// The open cells that are joined to one of `from`.
fn joined(open: &Table<bool>, mut from: Vec<At>) -> Table<bool> {
    let mut found = map(open, |_| false);
    while let Some((row, col)) = from.pop() {
        if open[row][col] && !found[row][col] {
            found[row][col] = true;
            from.extend(beside(open, (row, col)));
        }
    }
    found
}

/// The grid at the start and after each step, until a step changes nothing.
fn history(first: &Table<u8>, step: impl Fn(&Table<u8>) -> Table<u8>) -> Vec<Table<u8>> {
    let next = |grid: &Table<u8>| Some(step(grid)).filter(|next| next != grid);
    std::iter::successors(Some(first.clone()), next).collect()
}

/// Each hour, cheese with so many `sides` on outside air melts. Beyond the grid is outside air.
pub fn cheese(first: &Table<u8>, sides: usize) -> Vec<Table<u8>> {
    history(first, |grid| {
        let border = positions(grid).filter(|&at| beside(grid, at).len() < 4).collect();
        let outside = joined(&map(grid, |&cell| cell == 0), border);
        let mut next = grid.clone();
        for (row, col) in positions(grid) {
            let sheltered = beside(grid, (row, col)).into_iter().filter(|&(r, c)| !outside[r][c]);
            if 4 - sheltered.count() >= sides {
                next[row][col] = 0;
            }
        }
        next
    })
}

/// Each step, a cell loses one for each neighbor that is 0.
pub fn ice(first: &Table<u8>) -> Vec<Table<u8>> {
    history(first, |grid| {
        let mut next = grid.clone();
        for (row, col) in positions(grid) {
            let sea = beside(grid, (row, col)).into_iter().filter(|&(r, c)| grid[r][c] == 0);
            next[row][col] = grid[row][col].saturating_sub(sea.count() as u8);
        }
        next
    })
}

/// Whether the cells above 0 make two pieces or more.
pub fn is_split(grid: &Table<u8>) -> bool {
    let standing = map(grid, |&cell| cell > 0);
    let first = positions(grid).find(|&(row, col)| standing[row][col]);
    joined(&standing, first.into_iter().collect()) != standing
}

/// Whether cells that are 0 join two places.
pub fn are_joined(grid: &Table<u8>, from: At, (row, col): At) -> bool {
    joined(&map(grid, |&cell| cell == 0), vec![from])[row][col]
}
