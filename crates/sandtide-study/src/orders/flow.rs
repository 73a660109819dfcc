//! A maximum flow, by pushing and relabeling. More capacity can be added afterwards, and the flow goes on from there.

use std::collections::VecDeque;

/// More than all that is ever supplied.
pub(crate) const UNLIMITED: i64 = 1 << 50;
/// All flows end at this vertex.
pub(crate) const SINK: usize = 0;

#[derive(Clone, Copy)]
pub(crate) struct Pipe {
    pub from: usize,
    pub to: usize,
    pub capacity: i64,
}

/// One direction of a pipe.
#[derive(Clone, Copy, Default)]
struct Half {
    to: u32,
    opposite: u32,
    room: i64,
}

#[derive(Clone)]
pub(crate) struct Flow {
    /// Vertex by vertex.
    halves: Vec<Half>,
    /// Where each vertex's begin, and the last one's end.
    starts: Vec<u32>,
    /// For each pipe, its forward half.
    forward: Vec<u32>,
    excess: Vec<i64>,
    /// No more than the pipes with room between a vertex and the sink. The count of vertices means that there is no way.
    heights: Vec<u32>,
}

impl Flow {
    /// With an amount at each vertex, none of which has moved yet.
    pub fn new(supplies: Vec<i64>, pipes: &[Pipe]) -> Self {
        let count = supplies.len();
        let mut starts = vec![0u32; count + 1];
        for end in pipes.iter().flat_map(|pipe| [pipe.from, pipe.to]) {
            starts[end + 1] += 1;
        }
        for vertex in 0..count {
            starts[vertex + 1] += starts[vertex];
        }
        let mut free = starts.clone();
        let mut halves = vec![Half::default(); 2 * pipes.len()];
        let mut forward = Vec::with_capacity(pipes.len());
        for pipe in pipes {
            let [forth, back] = [pipe.from, pipe.to].map(|end| {
                free[end] += 1;
                free[end] - 1
            });
            halves[forth as usize] =
                Half { to: pipe.to as u32, opposite: back, room: pipe.capacity };
            halves[back as usize] = Half { to: pipe.from as u32, opposite: forth, room: 0 };
            forward.push(forth);
        }
        Self { halves, starts, forward, excess: supplies, heights: vec![0; count] }
    }

    pub fn widen(&mut self, pipe: usize, capacity: i64) {
        self.halves[self.forward[pipe] as usize].room += capacity;
    }

    /// Moves all that can get to the sink, and tells how much is there.
    pub fn fill(&mut self) -> i64 {
        let count = self.heights.len();
        loop {
            self.measure_heights();
            let is_active = |&vertex: &usize| self.excess[vertex] > 0 && !self.is_cut_off(vertex);
            let mut active = Vec::from_iter((SINK + 1..count).filter(is_active));
            if active.is_empty() {
                return self.excess[SINK];
            }
            // What comes from afar gathers the rest on its way.
            active.sort_by_key(|&vertex| std::cmp::Reverse(self.heights[vertex]));
            let mut active = VecDeque::from(active);
            let mut relabels = 0;
            while let Some(vertex) = active.pop_front().filter(|_| relabels < count / 4 + 1) {
                relabels += self.discharge(vertex, &mut active);
            }
        }
    }

    /// Whether no more can get from a vertex to the sink. Once it is filled, those vertices are one side of a least cut.
    pub fn is_cut_off(&self, vertex: usize) -> bool {
        self.heights[vertex] as usize >= self.heights.len()
    }

    fn halves_of(&self, vertex: usize) -> std::ops::Range<usize> {
        self.starts[vertex] as usize..self.starts[vertex + 1] as usize
    }

    /// Makes them exact, by a search from the sink.
    fn measure_heights(&mut self) {
        let count = self.heights.len() as u32;
        self.heights.fill(count);
        self.heights[SINK] = 0;
        let mut queue = VecDeque::from([SINK]);
        while let Some(vertex) = queue.pop_front() {
            for half in &self.halves[self.halves_of(vertex)] {
                let other = half.to as usize;
                if self.heights[other] == count && self.halves[half.opposite as usize].room > 0 {
                    self.heights[other] = self.heights[vertex] + 1;
                    queue.push_back(other);
                }
            }
        }
    }

    /// Pushes a vertex's excess downhill, and raises it while some is left. Tells how often that was.
    fn discharge(&mut self, vertex: usize, active: &mut VecDeque<usize>) -> usize {
        let mut relabels = 0;
        while !self.is_cut_off(vertex) {
            let mut lowest = self.heights.len() as u32;
            for position in self.halves_of(vertex) {
                let Half { to, opposite, room } = self.halves[position];
                let to = to as usize;
                let amount = room.min(self.excess[vertex]);
                if amount == 0 || self.heights[to] + 1 != self.heights[vertex] {
                    lowest = if room > 0 { lowest.min(self.heights[to]) } else { lowest };
                    continue;
                }
                active.extend((self.excess[to] == 0 && to != SINK).then_some(to));
                self.halves[position].room -= amount;
                self.halves[opposite as usize].room += amount;
                self.excess[to] += amount;
                self.excess[vertex] -= amount;
                if self.excess[vertex] == 0 {
                    return relabels;
                }
            }
            self.heights[vertex] = lowest + 1;
            relabels += 1;
        }
        relabels
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The least cut, among all ways to divide the vertices.
    fn least_cut(supplies: &[i64], pipes: &[Pipe]) -> i64 {
        let cut = |side: usize| {
            let is_off = |vertex: usize| side >> vertex & 1 == 1;
            let crossing = pipes.iter().filter(|pipe| is_off(pipe.from) && !is_off(pipe.to));
            let supplied = (0..supplies.len()).filter(|&own| !is_off(own)).map(|own| supplies[own]);
            crossing.map(|pipe| pipe.capacity).chain(supplied).sum()
        };
        (0..1 << supplies.len()).step_by(2).map(cut).min().unwrap()
    }

    #[test]
    fn the_flow_is_the_least_cut_also_after_a_pipe_is_widened() {
        let rng = &mut fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let count = rng.usize(2..10);
            let supplies = Vec::from_iter((0..count).map(|_| rng.i64(0..30)));
            let pipe = |_| Pipe {
                from: rng.usize(..count),
                to: rng.usize(..count),
                capacity: rng.i64(0..20),
            };
            let mut pipes = Vec::from_iter((0..3 * count).map(pipe));
            let mut flow = Flow::new(supplies.clone(), &pipes);
            assert_eq!(flow.fill(), least_cut(&supplies, &pipes));
            pipes[0].capacity += 9;
            flow.widen(0, 9);
            assert_eq!(flow.fill(), least_cut(&supplies, &pipes));
        }
    }
}
