use std::collections::VecDeque;

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut grid: Vec<Vec<u8>> = input.lines().skip(1).map(Vec::from).collect();
    let mut queue = VecDeque::new();
    for (r, row) in grid.iter().enumerate() {
        for (c, cell) in row.iter().enumerate() {
            match cell {
                b'F' => queue.push_front((r, c, 0)),
                b'J' => queue.push_back((r, c, 0)),
                _ => {}
            }
        }
    }
    while let Some((r, c, minute)) = queue.pop_front() {
        let kind = grid[r][c];
        for (y, x) in [(r.wrapping_sub(1), c), (r + 1, c), (r, c.wrapping_sub(1)), (r, c + 1)] {
            match grid.get_mut(y).and_then(|row| row.get_mut(x)) {
                None if kind == b'J' => return println!("{}", minute + 1),
                Some(cell @ b'.') => {
                    *cell = kind;
                    queue.push_back((y, x, minute + 1));
                }
                _ => {}
            }
        }
    }
    println!("IMPOSSIBLE");
}
