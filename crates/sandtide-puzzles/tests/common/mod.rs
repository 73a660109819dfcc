//! Writes grids as each judge would, without the help of the crate under test.

use sandtide::Engine;
use sandtide_puzzles::{Detail, Puzzle, Result};

/// Rows of cells, one byte each. For tomatoes, `#` stands for −1.
pub type Cells = Vec<Vec<u8>>;

/// A grid from rows separated by `/`.
pub fn cells(rows: &str) -> Cells {
    rows.split('/').map(|row| row.bytes().collect()).collect()
}

/// A whole input of one case.
pub fn input(puzzle: &str, grid: &Cells, speed: u64) -> String {
    let (rows, cols) = (grid.len(), grid[0].len());
    let join = |between_cells: &str, between_rows: &str| {
        let row =
            |row: &Vec<u8>| row.iter().map(|&c| char::from(c).to_string()).collect::<Vec<_>>();
        grid.iter().map(|r| row(r).join(between_cells)).collect::<Vec<_>>().join(between_rows)
    };
    match puzzle {
        "oranges" | "spreading-fire" => format!("[[{}]]\n", join(",", "],\n[")),
        "tomatoes" => format!("{cols} {rows}\n{}\n", join(" ", "\n").replace('#', "-1")),
        "paper-rolls" => format!("{}\n", join("", "\n")),
        "building-fire" => format!("1\n{cols} {rows}\n{}\n", join("", "\n")),
        "mecho" => format!("{rows} {speed}\n{}\n", join("", "\n")),
        _ => format!("{rows} {cols}\n{}\n", join("", "\n")),
    }
}

/// The judge's output.
pub fn solve(puzzle: &str, input: impl AsRef<[u8]>) -> Result<String> {
    Ok(Puzzle::named(puzzle)?.solve(input.as_ref(), Detail::Answer, &Engine::default())?.output())
}
