//! A list for each of some numbers, all in one buffer.

use std::ops::Index;

pub(crate) struct Lists<T> {
    items: Vec<T>,
    /// Where each list begins, and the last ends.
    starts: Vec<usize>,
}

impl<T: Copy + Default> Lists<T> {
    /// From items with the numbers of their lists, which are below `count`. Each list keeps their order.
    pub fn new(count: usize, items: impl Iterator<Item = (u32, T)> + Clone) -> Self {
        let mut starts = vec![0; count + 2];
        items.clone().for_each(|(list, _)| starts[list as usize + 2] += 1);
        (1..count + 1).for_each(|list| starts[list + 1] += starts[list]);
        let mut placed = vec![T::default(); starts[count + 1]];
        for (list, item) in items {
            placed[starts[list as usize + 1]] = item;
            starts[list as usize + 1] += 1;
        }
        starts.pop();
        Self { items: placed, starts }
    }

    pub fn count(&self) -> usize {
        self.starts.len() - 1
    }
}

impl<T> Index<u32> for Lists<T> {
    type Output = [T];

    fn index(&self, list: u32) -> &[T] {
        &self.items[self.starts[list as usize]..self.starts[list as usize + 1]]
    }
}
