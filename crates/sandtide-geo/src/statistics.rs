use rayon::prelude::*;

use crate::Sample;

/// A summary of a raster's finite cells.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Statistics {
    /// How many there are.
    pub valid: usize,
    /// How many other cells are +∞ or −∞.
    pub infinite: usize,
    /// NaN if there are none, like the rest.
    pub min: f64,
    /// The greatest.
    pub max: f64,
    /// The arithmetic mean.
    pub mean: f64,
    /// The standard deviation.
    pub deviation: f64,
}

impl Statistics {
    /// The sums run over fixed chunks, so the result does not depend on the thread count.
    pub fn of<F: Sample>(values: &[F]) -> Self {
        Self::of_each(values.len(), |index| values[index].into())
    }

    /// The same for `count` values that are worked out as they are needed.
    pub fn of_each(count: usize, value: impl Fn(usize) -> f64 + Sync) -> Self {
        const CHUNK: usize = 1 << 14;
        let summarize =
            |first: usize| Self::of_chunk((first..count.min(first + CHUNK)).map(&value).collect());
        let chunks: Vec<Self> = (0..count).into_par_iter().step_by(CHUNK).map(summarize).collect();
        let valid: usize = chunks.iter().map(|chunk| chunk.valid).sum();
        let weighted = |value: &dyn Fn(&Self) -> f64| {
            chunks
                .iter()
                .filter(|chunk| chunk.valid > 0)
                .map(|chunk| value(chunk) * chunk.valid as f64)
                .sum::<f64>()
                / valid as f64
        };
        let mean = weighted(&|chunk| chunk.mean);
        Self {
            valid,
            infinite: chunks.iter().map(|chunk| chunk.infinite).sum(),
            min: chunks.iter().map(|chunk| chunk.min).fold(f64::NAN, f64::min),
            max: chunks.iter().map(|chunk| chunk.max).fold(f64::NAN, f64::max),
            mean,
            deviation: weighted(&|chunk| chunk.deviation.powi(2) + (chunk.mean - mean).powi(2))
                .sqrt(),
        }
    }

    /// Several sums run side by side, without branches, so that vector instructions do them.
    fn of_chunk(mut values: Vec<f64>) -> Self {
        const LANES: usize = 4;
        values.resize(values.len().next_multiple_of(LANES), f64::NAN);
        let (vectors, _) = values.as_chunks::<LANES>();
        let or = |value: f64, blank: f64| if value.abs() < f64::INFINITY { value } else { blank };
        let mut sums = [0.0; LANES];
        let mut least = [f64::INFINITY; LANES];
        let mut most = [f64::NEG_INFINITY; LANES];
        for vector in vectors {
            for (lane, &value) in vector.iter().enumerate() {
                sums[lane] += or(value, 0.0);
                // It is NaN unless it is finite, and then loses both comparisons.
                let value = value + value * 0.0;
                least[lane] = if value < least[lane] { value } else { least[lane] };
                most[lane] = if value > most[lane] { value } else { most[lane] };
            }
        }
        let valid = values.iter().filter(|value| value.abs() < f64::INFINITY).count();
        let mean = sums.iter().sum::<f64>() / valid as f64;
        let mut squares = [0.0; LANES];
        for vector in vectors {
            for (sum, &value) in squares.iter_mut().zip(vector) {
                *sum += (or(value, mean) - mean).powi(2);
            }
        }
        let infinite = match valid == values.len() {
            true => 0,
            false => values.iter().filter(|value| value.abs() == f64::INFINITY).count(),
        };
        let found = |extreme: f64| or(extreme, f64::NAN);
        Self {
            valid,
            infinite,
            min: found(least.into_iter().fold(f64::INFINITY, f64::min)),
            max: found(most.into_iter().fold(f64::NEG_INFINITY, f64::max)),
            mean,
            deviation: (squares.iter().sum::<f64>() / valid as f64).sqrt(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn they_are_those_of_the_finite_values() {
        for count in (0..40).chain([40_000]) {
            let special = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY];
            let value = |at: usize| special.get(at % 7).copied().unwrap_or((at as f64).sin() * 9.0);
            let finite = Vec::from_iter((0..count).map(value).filter(|own| own.is_finite()));
            let mean = finite.iter().sum::<f64>() / finite.len() as f64;
            let squares: f64 = finite.iter().map(|own| (own - mean).powi(2)).sum();
            let [min, max] =
                [f64::min, f64::max].map(|pick| finite.iter().copied().fold(f64::NAN, pick));
            let found = Statistics::of_each(count, value);
            assert_eq!(found.valid, finite.len());
            assert_eq!(found.infinite, (0..count).filter(|&at| value(at).is_infinite()).count());
            let expected = [min, max, mean, (squares / finite.len() as f64).sqrt()];
            for (a, b) in
                [found.min, found.max, found.mean, found.deviation].into_iter().zip(expected)
            {
                assert!((a - b).abs() < 1e-12 || a.is_nan() && b.is_nan(), "{count}: {a}, {b}");
            }
        }
    }
}
