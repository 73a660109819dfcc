//! Which values are nodata, by the rule of GDAL's masks.

/// A band's nodata value, in the band's own type.
#[derive(Clone, Copy, Debug)]
pub(super) enum Nodata {
    Integer(f64),
    Single(f32),
    Double(f64),
}

impl Nodata {
    pub fn single(value: f64) -> Self {
        // Programs often round the largest float to a few digits.
        let largest = f64::from(f32::MAX).copysign(value);
        match value as f32 {
            _ if (value / largest - 1.0).abs() < 1e-6 => Self::Single(largest as f32),
            narrowed if narrowed.is_infinite() && value.is_finite() => Self::Single(f32::NAN),
            narrowed => Self::Single(narrowed),
        }
    }

    pub fn value(self) -> f64 {
        match self {
            Self::Integer(value) => value.trunc(),
            Self::Single(value) => value.into(),
            Self::Double(value) => value,
        }
    }

    /// Floats need only agree to about seven digits, even in double precision.
    pub fn masks(self, value: f64) -> bool {
        const TOLERANCE: f32 = 2.0 * f32::EPSILON;
        value == self.value()
            || match self {
                Self::Integer(_) => false,
                // The sum overflows near the largest float, so all such values count, as in GDAL.
                Self::Single(own) => {
                    (value as f32 - own).abs() < TOLERANCE * (value as f32 + own).abs()
                }
                Self::Double(own) => {
                    (value - own).abs() < f64::from(TOLERANCE) * (value + own).abs()
                }
            }
    }
}
