//! Coordinates that are given for each cell, as in NetCDF and in Python's arrays.

use sandtide::GridRef;

use crate::split_origin;

/// Coordinates are often rounded, so they may be this share of a cell off a regular grid.
const SLACK: f64 = 1.0 / 8.0;
/// The same where single precision explains it.
const SLACK_OF_SINGLES: f64 = 1.0 / 2.0;

/// What a coordinate measures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum AxisRole {
    Longitude,
    Latitude,
    X,
    Y,
    Time,
}

/// The regular spacing that is nearest to the centers of some cells, in one coordinate.
#[derive(Clone, Copy, Debug)]
pub struct Spacing {
    /// At the first cell's center.
    pub first: f64,
    /// The change from one column to the next.
    pub across: f64,
    /// The same for rows.
    pub down: f64,
    /// Whether the centers are that regular, but for rounding.
    pub is_even: bool,
}

impl AxisRole {
    /// By a coordinate's CF attributes and its name. What it lacks is empty.
    pub fn of(units: &str, standard_name: &str, name: &str, axis: &str) -> Option<Self> {
        let units = units.to_lowercase();
        let direction =
            units.strip_prefix("degree").map(|rest| rest.trim_start_matches(['s', '_', ' ']));
        let origin = split_origin(&units).1;
        let counts_from_date =
            units.contains(" since ") || origin.is_some_and(|date| date.contains('-'));
        match direction {
            Some("east" | "e") => Some(Self::Longitude),
            Some("north" | "n") => Some(Self::Latitude),
            _ if counts_from_date => Some(Self::Time),
            _ => [standard_name, name, axis].into_iter().find_map(Self::named),
        }
    }

    fn named(name: &str) -> Option<Self> {
        Some(match &*name.to_lowercase() {
            "longitude" | "lon" | "long" | "xlong" | "nav_lon" => Self::Longitude,
            "latitude" | "lat" | "xlat" | "nav_lat" => Self::Latitude,
            "projection_x_coordinate" | "grid_longitude" | "x" | "xc" | "easting" => Self::X,
            "projection_y_coordinate" | "grid_latitude" | "y" | "yc" | "northing" => Self::Y,
            "time" | "t" => Self::Time,
            _ => return None,
        })
    }
}

impl Spacing {
    /// `centers` has one row or one column where the coordinate does not vary the other way.
    pub fn of(centers: GridRef<'_, f64>) -> Self {
        let (rows, cols) = (centers.shape().rows(), centers.shape().cols());
        let first = centers[(0, 0)];
        let across = (centers[(0, cols - 1)] - first) / (cols - 1).max(1) as f64;
        let down = (centers[(rows - 1, 0)] - first) / (rows - 1).max(1) as f64;
        let by_ends = Self { first, across, down, is_even: true };
        if by_ends.fits(centers, 1e-6 * by_ends.step()) {
            return by_ends;
        }
        let nearest = Self::by_least_squares(centers);
        let slack = single_rounding(centers.values()).min(SLACK_OF_SINGLES * nearest.step());
        let slack = slack.max(SLACK * nearest.step());
        Self { is_even: nearest.fits(centers, slack) || by_ends.fits(centers, slack), ..nearest }
    }

    /// Rounding averages out over all the centers.
    fn by_least_squares(centers: GridRef<'_, f64>) -> Self {
        let shape = centers.shape();
        let origin = centers[(0, 0)];
        let middle = [shape.cols(), shape.rows()].map(|count| (count - 1) as f64 / 2.0);
        let mut sum = 0.0;
        let mut products = [0.0; 2];
        let mut squares = [0.0; 2];
        for cell in shape.cells() {
            let value = centers[cell] - origin;
            sum += value;
            for (axis, index) in [cell.col, cell.row].into_iter().enumerate() {
                let offset = index as f64 - middle[axis];
                products[axis] += offset * value;
                squares[axis] += offset * offset;
            }
        }
        let [across, down] =
            [0, 1].map(|axis| products[axis] / squares[axis].max(f64::MIN_POSITIVE));
        let mean = origin + sum / shape.cell_count() as f64;
        Self { first: mean - across * middle[0] - down * middle[1], across, down, is_even: false }
    }

    fn step(self) -> f64 {
        self.across.hypot(self.down)
    }

    fn fits(self, centers: GridRef<'_, f64>, slack: f64) -> bool {
        centers.shape().cells().all(|cell| {
            let regular = self.first + self.across * cell.col as f64 + self.down * cell.row as f64;
            (centers[cell] - regular).abs() <= slack
        })
    }
}

/// How far off values may be that have all been in single precision, and otherwise 0.
fn single_rounding(values: &[f64]) -> f64 {
    if values.iter().any(|&value| f64::from(value as f32) != value) {
        return 0.0;
    }
    values.iter().fold(0.0, |most: f64, value| most.max(value.abs())) * f64::from(f32::EPSILON)
}

#[cfg(test)]
mod tests {
    use sandtide::Grid;

    use super::*;

    fn spacing(centers: &[f64]) -> Spacing {
        Spacing::of(Grid::from_rows(&[centers]).unwrap().view())
    }

    #[test]
    fn rounded_centers_are_even_and_stretched_ones_are_not() {
        let exact = (0..200).map(|col| 5_093_000.3 + 1.7 * f64::from(col));
        let singles = spacing(&Vec::from_iter(exact.map(|center| f64::from(center as f32))));
        assert!(singles.is_even && (singles.across - 1.7).abs() < 1e-3);
        assert!(spacing(&[0.0, 0.33, 0.67, 1.0]).is_even && spacing(&[4.0]).is_even);
        assert!(!spacing(&[0.0, 1.0, 3.0]).is_even && !spacing(&[0.0, f64::NAN, 2.0]).is_even);
    }
}
