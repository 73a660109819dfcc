//! Square inputs, each a function of its side and a seed.

use fastrand::Rng;

type Make = fn(usize, &mut Rng) -> Square;

/// A name, a puzzle and a maker. The last two have fronts of a single cell.
pub const ALL: [(&str, &str, Make); 8] = [
    ("slab", "sandcastle", |side, _| castle(side, || b'3')),
    ("keep", "sandcastle", |side, _| castle(side, || b'4')),
    ("ruins", "sandcastle", |side, rng| castle(side, || b".1122233344455566666"[rng.usize(..20)])),
    ("meadow", "hedgehog", |side, rng| field(side, 0.0, 0.0, rng)),
    ("boulders", "hedgehog", |side, rng| field(side, 0.25, 0.0, rng)),
    ("marsh", "hedgehog", |side, rng| field(side, 0.25, 0.001, rng)),
    ("wick", "sandcastle", |side, _| wick(side)),
    ("burrow", "hedgehog", |side, _| burrow(side)),
];

pub struct Square(Vec<Vec<u8>>);

impl Square {
    fn new(side: usize, mut cell: impl FnMut(usize, usize) -> u8) -> Self {
        Self((0..side).map(|row| (0..side).map(|col| cell(row, col)).collect()).collect())
    }

    pub fn into_text(self) -> Vec<u8> {
        let header = format!("{0} {0}\n", self.0.len());
        [header.as_bytes(), &self.0.join(&b'\n'), b"\n"].concat()
    }
}

fn castle(side: usize, mut sand: impl FnMut() -> u8) -> Square {
    let inside = |at| (1..side - 1).contains(&at);
    Square::new(side, |row, col| if inside(row) && inside(col) { sand() } else { b'.' })
}

/// From corner to corner among `rocks`. One spring is behind the hedgehog, and more may lie ahead.
fn field(side: usize, rocks: f64, springs: f64, rng: &mut Rng) -> Square {
    let mut square = Square::new(side, |row, col| match rng.f64() {
        _ if row.max(col) < 10 || row.min(col) >= side - 10 => b'.',
        chance if chance < springs && row + col > side => b'*',
        chance if chance > 1.0 - rocks => b'X',
        _ => b'.',
    });
    (square.0[0][0], square.0[1][1], square.0[side - 1][side - 1]) = (b'*', b'S', b'D');
    square
}

/// Whether a cell is on the one path that runs down and up every second column.
fn on_path(side: usize, row: usize, col: usize) -> bool {
    col.is_multiple_of(2) || row == if col % 4 == 1 { side - 1 } else { 0 }
}

fn wick(side: usize) -> Square {
    let mut square =
        Square::new(side, |row, col| if on_path(side, row, col) { b'1' } else { b'9' });
    square.0[0][0] = b'.';
    square
}

fn burrow(side: usize) -> Square {
    let mut square =
        Square::new(side, |row, col| if on_path(side, row, col) { b'.' } else { b'X' });
    (square.0[0][0], square.0[1][0], square.0[side / 2][(side - 1) / 2 * 2]) = (b'*', b'S', b'D');
    square
}
