//! Sorting by an amount. Only keys are sorted, so one compiled sort serves every kind of item.

/// Items with equal amounts keep their order.
pub trait Rank<T> {
    /// Sorts from the least amount up.
    fn least_first(&mut self, amount: impl Fn(&T) -> f64);
    /// Sorts from the greatest amount down.
    fn most_first(&mut self, amount: impl Fn(&T) -> f64);
}

impl<T> Rank<T> for [T] {
    fn least_first(&mut self, amount: impl Fn(&T) -> f64) {
        self.sort_by_cached_key(|item| ordered(amount(item)));
    }

    fn most_first(&mut self, amount: impl Fn(&T) -> f64) {
        self.sort_by_cached_key(|item| !ordered(amount(item)));
    }
}

/// A whole number that sorts as `f64::total_cmp` does.
pub fn ordered(amount: f64) -> i64 {
    let bits = amount.to_bits() as i64;
    bits ^ ((bits >> 63) & i64::MAX)
}

#[cfg(test)]
mod tests {
    use super::Rank;

    #[test]
    fn ranks_as_a_stable_sort_does() {
        let amounts = [2.5, -1.0, f64::INFINITY, 0.0, 2.5, -0.0, f64::NEG_INFINITY, -1.0, 1e-300];
        let items = Vec::from_iter(amounts.into_iter().enumerate());
        let (mut ranked, mut sorted) = (items.clone(), items);
        ranked.most_first(|item| item.1);
        sorted.sort_by(|a, b| b.1.total_cmp(&a.1));
        assert_eq!(ranked, sorted);
        ranked.least_first(|item| item.1);
        sorted.sort_by(|a, b| a.1.total_cmp(&b.1));
        assert_eq!(ranked, sorted);
    }
}
