//! From the numbers that a variable stores to those that they stand for, by the CF conventions.

use netcdf_reader::{NcAttrValue, NcType, NcVariable};

use super::{number, text};

const RANGE_KEYS: [&str; 3] = ["valid_range", "valid_min", "valid_max"];

pub(super) struct Packing {
    /// What a negative number gains, in a signed type that holds unsigned ones.
    wrap: f64,
    /// As they are stored.
    missing: Vec<f64>,
    scale: f64,
    offset: f64,
    valid: [f64; 2],
    /// Whether the valid range is of the unpacked values.
    is_range_unpacked: bool,
}

impl Packing {
    pub fn of(variable: &NcVariable) -> Self {
        let is_unsigned =
            text(variable, "_Unsigned").is_some_and(|it| it.eq_ignore_ascii_case("true"));
        let wrap = match variable.dtype {
            NcType::Byte if is_unsigned => 256.0,
            NcType::Short if is_unsigned => 65_536.0,
            NcType::Int if is_unsigned => 4_294_967_296.0,
            _ => 0.0,
        };
        let is_float = matches!(variable.dtype, NcType::Float | NcType::Double);
        let scale = number(variable, "scale_factor").unwrap_or(1.0);
        let offset = number(variable, "add_offset").unwrap_or(0.0);
        // A range has the type of the values that it speaks of.
        let is_range_unpacked = !is_float
            && (scale, offset) != (1.0, 0.0)
            && RANGE_KEYS.iter().filter_map(|key| variable.attribute(key)).any(|range| {
                matches!(range.value, NcAttrValue::Floats(_) | NcAttrValue::Doubles(_))
            });

        let all = |key| {
            let listed = variable.attribute(key).and_then(|list| list.value.as_f64_vec());
            listed.or_else(|| Some(vec![number(variable, key)?])).unwrap_or_default()
        };
        let as_stored = |value: f64| match variable.dtype {
            NcType::Float => f64::from(value as f32),
            _ => unwrapped(value, wrap),
        };
        let mut missing = [all("_FillValue"), all("missing_value")].concat();
        if variable.attribute("_FillValue").is_none() && !is_unsigned {
            missing.extend(unwritten(variable));
        }
        let valid = match all("valid_range")[..] {
            [least, most, ..] => [Some(least), Some(most)],
            _ => ["valid_min", "valid_max"].map(|key| number(variable, key)),
        };
        let [least, most] =
            if is_range_unpacked { valid } else { valid.map(|it| it.map(as_stored)) };
        Self {
            wrap,
            missing: missing.into_iter().map(as_stored).collect(),
            scale,
            offset,
            valid: [least.unwrap_or(f64::NEG_INFINITY), most.unwrap_or(f64::INFINITY)],
            is_range_unpacked,
        }
    }

    pub fn without_range(self) -> Self {
        Self { valid: [f64::NEG_INFINITY, f64::INFINITY], ..self }
    }

    /// NaN for nodata.
    pub fn unpack(&self, stored: f64) -> f64 {
        let stored = unwrapped(stored, self.wrap);
        let value = stored * self.scale + self.offset;
        // Packing rounds a value at the end of its range by up to half a step.
        let (tested, slack) =
            if self.is_range_unpacked { (value, self.scale.abs() / 2.0) } else { (stored, 0.0) };
        let is_valid = (self.valid[0] - slack..=self.valid[1] + slack).contains(&tested);
        if is_valid && !self.missing.contains(&stored) { value } else { f64::NAN }
    }
}

fn unwrapped(stored: f64, wrap: f64) -> f64 {
    if stored < 0.0 { stored + wrap } else { stored }
}

/// What cells that were never written hold, where the variable does not name its own.
fn unwritten(variable: &NcVariable) -> Option<f64> {
    Some(match variable.dtype {
        NcType::Short => -32_767.0,
        NcType::UShort => 65_535.0,
        NcType::Int => -2_147_483_647.0,
        NcType::UInt => 4_294_967_295.0,
        NcType::Float | NcType::Double => 9.969_209_968_386_869e36,
        _ => return None,
    })
}
