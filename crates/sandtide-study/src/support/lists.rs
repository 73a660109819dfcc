//! A list for each of some numbers, all in one buffer.

use std::ops::Index;

pub(crate) struct Lists<T> {
    items: Vec<T>,
    /// Where each list begins, and the last ends.
    starts: Vec<usize>,
}

impl<T: Copy + Default> Lists<T> {
    /// From items with the numbers of their lists, which are below `count`. Each list keeps their order.
    pub fn new(count: usize, items: impl Iterator<Item = (usize, T)> + Clone) -> Self {
        let mut starts = vec![0; count + 2];
        for (list, _) in items.clone() {
            starts[list + 2] += 1;
        }
        for list in 1..count + 1 {
            starts[list + 1] += starts[list];
        }
        let mut placed = vec![T::default(); starts[count + 1]];
        for (list, item) in items {
            placed[starts[list + 1]] = item;
            starts[list + 1] += 1;
        }
        starts.pop();
        Self { items: placed, starts }
    }
}

impl<T> Index<usize> for Lists<T> {
    type Output = [T];

    fn index(&self, list: usize) -> &[T] {
        &self.items[self.starts[list]..self.starts[list + 1]]
    }
}
