use crate::{Error, Result, memory};

/// A water level over time: linear between its points, and constant after the last.
///
/// Only the highest level so far counts, since water that falls has already spread.
#[derive(Clone, Debug, PartialEq)]
pub struct LevelCurve {
    /// Times and levels.
    points: Vec<(f64, f64)>,
    /// The highest level up to each point.
    peaks: Vec<f64>,
}

impl LevelCurve {
    /// Takes at least one (time, level), all finite, with times that never go back. Two points at
    /// one time make a sudden rise. For p points, this takes O(p).
    pub fn new(points: Vec<(f64, f64)>) -> Result<Self> {
        Error::unless(!points.is_empty(), "level", "at least 1 point long", 0.0)?;
        let (mut latest, mut peak) = (f64::NEG_INFINITY, f64::NEG_INFINITY);
        let mut peaks = memory::with_capacity(points.len())?;
        for &(time, level) in &points {
            // Differences between points must be finite too.
            let in_range = |value: f64| {
                Error::unless(value.abs() <= 1e30, "level", "made of finite numbers", value)
            };
            in_range(time).and(in_range(level))?;
            if time < latest {
                return Err(Error::TimeGoesBack { from: latest, to: time });
            }
            (latest, peak) = (time, peak.max(level));
            peaks.push(peak);
        }
        Ok(Self { points, peaks })
    }

    /// The first time that the level reaches `elevation`, or +∞. It is never before the first point.
    /// This takes O(log p).
    pub fn time_at(&self, elevation: f64) -> f64 {
        let index = self.peaks.partition_point(|&peak| peak < elevation);
        let Some(&(end, high)) = self.points.get(index).filter(|_| elevation.is_finite()) else {
            return f64::INFINITY;
        };
        let Some(&(start, low)) = self.points[..index].last() else { return end + 0.0 };
        (start + (end - start) * ((elevation - low) / (high - low))).min(end) + 0.0
    }
}
