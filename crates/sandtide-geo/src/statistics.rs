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
        let summarize = |first: usize| {
            let mut values: Vec<f64> = (first..count.min(first + CHUNK)).map(&value).collect();
            let infinite = values.iter().filter(|value| value.is_infinite()).count();
            values.retain(|value| value.is_finite());
            let mean = values.iter().sum::<f64>() / values.len() as f64;
            let squares = values.iter().map(|value| (value - mean).powi(2)).sum::<f64>();
            let (min, max) = values
                .iter()
                .fold((f64::NAN, f64::NAN), |(min, max), &value| (min.min(value), max.max(value)));
            Self {
                valid: values.len(),
                infinite,
                min,
                max,
                mean,
                deviation: (squares / values.len() as f64).sqrt(),
            }
        };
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
}
