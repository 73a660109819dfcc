//! A radix heap (Ahuja, Mehlhorn, Orlin and Tarjan, 1990), largest key first.
//!
//! No key may exceed the last one popped. An item sits in the bucket of the highest bit in which it
//! differs from that key, and only ever moves to lower buckets: at most 64 moves, whatever the size.

use crate::{Result, memory};

const BUCKETS: usize = 65;

pub(super) struct RadixQueue<T> {
    buckets: [Vec<(i64, T)>; BUCKETS],
    /// The largest key in each bucket.
    largest: [i64; BUCKETS],
    /// A bit for each bucket that holds something.
    occupied: u128,
    last_popped: i64,
}

impl<T> Default for RadixQueue<T> {
    fn default() -> Self {
        Self {
            buckets: std::array::from_fn(|_| Vec::new()),
            largest: [i64::MIN; BUCKETS],
            occupied: 0,
            last_popped: i64::MAX,
        }
    }
}

impl<T> RadixQueue<T> {
    #[inline]
    pub fn push(&mut self, key: i64, item: T) -> Result<()> {
        debug_assert!(key <= self.last_popped);
        let bucket = (i64::BITS - (key ^ self.last_popped).leading_zeros()) as usize;
        self.largest[bucket] = self.largest[bucket].max(key);
        self.occupied |= 1 << bucket;
        memory::push(&mut self.buckets[bucket], (key, item))
    }

    /// Takes an item with the largest key, if that key is above `floor`.
    #[inline]
    pub fn pop_above(&mut self, floor: i64) -> Result<Option<(i64, T)>> {
        let nearest = self.occupied.trailing_zeros() as usize;
        if self.largest.get(nearest).is_none_or(|&largest| largest <= floor) {
            return Ok(None);
        }
        if nearest > 0 {
            self.last_popped = self.largest[nearest];
            let mut items = std::mem::take(&mut self.buckets[nearest]);
            self.mark_empty(nearest);
            items.drain(..).try_for_each(|(key, item)| self.push(key, item))?;
            self.buckets[nearest] = items;
        }
        let popped = self.buckets[0].pop();
        if self.buckets[0].is_empty() {
            self.mark_empty(0);
        }
        Ok(popped)
    }

    fn mark_empty(&mut self, bucket: usize) {
        self.largest[bucket] = i64::MIN;
        self.occupied &= !(1 << bucket);
    }
}
