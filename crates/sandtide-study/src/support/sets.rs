//! Which things are joined to which.

/// Disjoint sets of the numbers under some count.
pub(crate) struct Sets {
    parents: Vec<usize>,
}

impl Sets {
    pub fn new(count: usize) -> Self {
        Self { parents: (0..count).collect() }
    }

    /// The least member of a number's set, in amortized O(log n).
    pub fn least_of(&mut self, mut member: usize) -> usize {
        while self.parents[member] != member {
            self.parents[member] = self.parents[self.parents[member]];
            member = self.parents[member];
        }
        member
    }

    pub fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.least_of(a), self.least_of(b));
        self.parents[a.max(b)] = a.min(b);
    }
}
