//! How amounts are written.

use serde::{Serialize, Serializer};
use serde_json::Value;

use crate::units::Minutes;

pub(crate) trait Amount {
    fn amount(&self) -> Option<f64>;
}

impl Amount for f64 {
    fn amount(&self) -> Option<f64> {
        Some(*self)
    }
}

impl Amount for Option<f64> {
    fn amount(&self) -> Option<f64> {
        *self
    }
}

impl Amount for Option<Minutes> {
    fn amount(&self) -> Option<f64> {
        self.map(|time| time.0)
    }
}

impl Amount for Minutes {
    fn amount(&self) -> Option<f64> {
        Some(self.0)
    }
}

/// To six decimals, which hides the rounding in sums of split counts. A whole number has none.
pub(crate) fn rounded<S: Serializer>(value: &impl Amount, out: S) -> Result<S::Ok, S::Error> {
    let rounded = value.amount().map(|amount| (amount * 1e6).round() / 1e6);
    let value = match rounded {
        Some(whole) if whole.fract() == 0.0 => Value::from(whole as i64),
        other => Value::from(other),
    };
    value.serialize(out)
}
