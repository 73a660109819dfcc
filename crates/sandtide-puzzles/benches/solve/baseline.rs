//! The two core puzzles the usual way: a byte a cell, a border of walls, and a queue.

/// The cells with a border of zeros, and the distance between rows.
fn padded(text: &[u8]) -> (Vec<u8>, usize) {
    let body = &text[text.iter().position(|&byte| byte == b'\n').expect("a header") + 1..];
    let stride = body.iter().position(|&byte| byte == b'\n').expect("a row") + 1;
    let mut cells = vec![0; body.len() + 2 * stride + 2];
    for (cell, &byte) in cells[stride + 1..].iter_mut().zip(body) {
        *cell = if byte == b'\n' { 0 } else { byte };
    }
    (cells, stride)
}

fn find(cells: &[u8], symbol: u8) -> Vec<u32> {
    memchr::memchr_iter(symbol, cells).map(|index| index as u32).collect()
}

pub fn sandcastle(text: &[u8]) -> String {
    let (mut cells, stride) = padded(text);
    let mut front = find(&cells, b'.');
    cells.iter_mut().for_each(|cell| *cell = cell.saturating_sub(b'0'));
    let (mut next, mut waves) = (Vec::new(), 0);
    loop {
        for at in front.drain(..).map(|at| at as usize) {
            let (up, down) = (at - stride, at + stride);
            for near in [up - 1, up, up + 1, at - 1, at + 1, down - 1, down, down + 1] {
                // Empty cells wrap round to 255, and eight neighbors cannot bring them back to 0.
                cells[near] = cells[near].wrapping_sub(1);
                if cells[near] == 0 {
                    next.push(near as u32);
                }
            }
        }
        if next.is_empty() {
            return waves.to_string();
        }
        waves += 1;
        std::mem::swap(&mut front, &mut next);
    }
}

/// One queue, with the water ahead of the hedgehog in every minute.
pub fn hedgehog(text: &[u8]) -> String {
    let (mut cells, stride) = padded(text);
    let mut front = [find(&cells, b'*'), find(&cells, b'S')].concat();
    let (mut next, mut minutes) = (Vec::new(), 0);
    while front.last().is_some_and(|&at| cells[at as usize] == b'S') {
        minutes += 1;
        for at in front.drain(..).map(|at| at as usize) {
            let mover = cells[at];
            for near in [at - stride, at - 1, at + 1, at + stride] {
                if cells[near] == b'.' {
                    cells[near] = mover;
                    next.push(near as u32);
                } else if cells[near] == b'D' && mover == b'S' {
                    return minutes.to_string();
                }
            }
        }
        std::mem::swap(&mut front, &mut next);
    }
    "KAKTUS".into()
}
