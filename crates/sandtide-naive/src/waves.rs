//! A simulator that looks at every cell in every wave.

/// Rows of values.
pub type Table<T> = Vec<Vec<T>>;
/// A row and a column.
pub type At = (usize, usize);
/// A wave, or `None` for never.
pub type Time = Option<u32>;

/// Every position of a table, in reading order.
pub fn positions<T>(table: &Table<T>) -> impl Iterator<Item = At> + use<T> {
    let cols = table[0].len();
    (0..table.len()).flat_map(move |row| (0..cols).map(move |col| (row, col)))
}

/// A table of `convert` applied to each value.
pub fn map<T, U>(table: &Table<T>, convert: impl Fn(&T) -> U) -> Table<U> {
    table.iter().map(|row| row.iter().map(&convert).collect()).collect()
}

/// Each neighbor's value, or `None` beyond the edge.
fn around<T: Copy>(
    table: &Table<T>,
    (row, col): At,
    diagonal: bool,
) -> impl Iterator<Item = Option<T>> {
    let offsets = [(-1, 0), (1, 0), (0, -1), (0, 1), (-1, -1), (-1, 1), (1, -1), (1, 1)];
    offsets.into_iter().take(if diagonal { 8 } else { 4 }).map(move |(down, right)| {
        table.get(row.checked_add_signed(down)?)?.get(col.checked_add_signed(right)?).copied()
    })
}

/// The wave in which each cell falls.
pub fn erode(strength: &Table<u8>, diagonal: bool, outside_empty: bool) -> Table<Time> {
    let mut times = map(strength, |&strength| (strength == 0).then_some(0));
    for wave in 1.. {
        let falls = |&(row, col): &At| {
            let neighbors = around(&times, (row, col), diagonal);
            let empty = neighbors.filter(|time| time.map_or(outside_empty, |time| time.is_some()));
            times[row][col].is_none() && empty.count() >= strength[row][col].into()
        };
        let falling: Vec<At> = positions(strength).filter(falls).collect();
        if falling.is_empty() {
            break;
        }
        falling.into_iter().for_each(|(row, col)| times[row][col] = Some(wave));
    }
    times
}

/// The wave in which a front from `sources` reaches each cell.
pub fn spread(open: &Table<bool>, sources: &Table<bool>, diagonal: bool) -> Table<Time> {
    let mut strength = map(open, |&open| if open { 1 } else { 9 });
    positions(open).filter(|&(r, c)| sources[r][c]).for_each(|(r, c)| strength[r][c] = 0);
    erode(&strength, diagonal, false)
}

/// The cells in each wave, from wave 1.
pub fn wave_sizes(times: &Table<Time>) -> Vec<u32> {
    let times = times.concat();
    let last = times.iter().flatten().max().copied().unwrap_or(0);
    (1..=last).map(|wave| times.iter().filter(|&&time| time == Some(wave)).count() as u32).collect()
}

/// How the hazard treats an exit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    /// It never takes it.
    Safe,
    /// It takes it, and a tie loses.
    Exposed,
    /// It takes it, but a tie wins.
    TieWins,
}

/// A walker's world.
#[derive(Clone, Debug)]
pub struct Chase {
    /// Where one can walk.
    pub open: Table<bool>,
    /// Where the walk ends.
    pub exits: Table<bool>,
    /// How the hazard treats those cells.
    pub exit: Exit,
    /// When the hazard takes each cell, in minutes.
    pub hazard: Table<Time>,
    /// Steps, or ticks, in a minute.
    pub speed: u64,
}

impl Chase {
    /// Replaces the hazard with one that spreads from `sources`.
    pub fn with_spreading_hazard(mut self, sources: &Table<bool>) -> Self {
        let (mut open, mut sources) = (self.open.clone(), sources.clone());
        for (row, col) in positions(&open) {
            if self.exit == Exit::Safe && self.exits[row][col] {
                (open[row][col], sources[row][col]) = (false, false);
            }
        }
        self.hazard = spread(&open, &sources, false);
        self
    }

    /// Whether the walker may be in a cell at a tick.
    pub fn allows(&self, (row, col): At, tick: u64) -> bool {
        let in_time = |minute: u32| match (self.exits[row][col], self.exit) {
            (true, Exit::Safe) => true,
            (true, Exit::TieWins) => tick <= u64::from(minute) * self.speed,
            _ => tick / self.speed < u64::from(minute),
        };
        self.open[row][col] && self.hazard[row][col].is_none_or(in_time)
    }

    /// The earliest tick at an exit.
    pub fn arrival(&self, start: At, depart: u64) -> Option<u64> {
        let steps = self.steps(start, depart);
        let exits = positions(&steps).filter(|&(row, col)| self.exits[row][col]);
        exits.filter_map(|(row, col)| steps[row][col]).min().map(|steps| depart + u64::from(steps))
    }

    /// The fewest steps to each cell, until an exit is reached. Tracks every cell where the walker
    /// could be, waiting included.
    pub fn steps(&self, start: At, depart: u64) -> Table<Time> {
        let mut here = map(&self.open, |_| false);
        here[start.0][start.1] = self.allows(start, depart);
        let mut steps = map(&here, |is_here| is_here.then_some(0));
        for step in 1.. {
            if positions(&here).any(|(row, col)| here[row][col] && self.exits[row][col]) {
                break;
            }
            let (mut next, mut has_grown) = (here.clone(), false);
            for (row, col) in positions(&here) {
                let near =
                    here[row][col] || around(&here, (row, col), false).any(|b| b == Some(true));
                next[row][col] = near && self.allows((row, col), depart + u64::from(step));
                if next[row][col] && !here[row][col] {
                    (steps[row][col], has_grown) = (Some(step), true);
                }
            }
            // Cells only ever close, so if no new one was entered now, none will be.
            if !has_grown {
                break;
            }
            here = next;
        }
        steps
    }

    /// The longest wait in minutes, by trying each. `u64::MAX` stands for no limit.
    pub fn longest_wait(&self, start: At) -> Option<u64> {
        let all_over = u64::from(self.hazard.concat().into_iter().flatten().max().unwrap_or(0)) + 1;
        let works = |&wait: &u64| self.arrival(start, wait * self.speed).is_some();
        let longest = (0..=all_over).take_while(works).last()?;
        Some(if longest == all_over { u64::MAX } else { longest })
    }

    /// Whether `route` leads step by step to an exit, ahead of the hazard.
    pub fn is_legal(&self, route: &[At], depart: u64) -> bool {
        let adjacent =
            |pair: &[At]| pair[0].0.abs_diff(pair[1].0) + pair[0].1.abs_diff(pair[1].1) == 1;
        route.last().is_some_and(|&(row, col)| self.exits[row][col])
            && route.windows(2).all(adjacent)
            && route.iter().zip(depart..).all(|(&at, tick)| self.allows(at, tick))
    }
}
