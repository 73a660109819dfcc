//! When people leave: all at once, or over time.

use std::f64::consts::{SQRT_2, TAU};
use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::Arc;

use sandtide_geo::excerpt;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::error::{Error, Result};
use crate::units::Minutes;

/// A curve without an end is taken to end where this share has left.
const NEARLY_ALL: f64 = 0.999;
/// A wider lognormal spreads over years.
const WIDEST_SIGMA: f64 = 3.0;

/// It parses from `20min`, `rayleigh:10min,8min`, `lognormal:20min,0.5`, `0:0,30min:1` or a file's name.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "they are the distributions' usual parameters")]
pub enum Delay {
    /// Everyone at once.
    At(Minutes),
    /// No one before the start, and most about σ after it.
    Rayleigh { start: Minutes, sigma: Minutes },
    /// σ is that of the time's logarithm.
    Lognormal { median: Minutes, sigma: f64 },
    /// Times, each with the share that has left by then. It rises evenly between them.
    Points(Arc<[(Minutes, f64)]>),
    /// A table of those, which is still to be read.
    File(PathBuf),
}

impl Delay {
    /// Shares may be percentages. Fails unless they rise with time until all have left.
    pub fn of_points(mut points: Vec<(Minutes, f64)>) -> Result<Self> {
        let last = points.last().map_or(0.0, |point| point.1);
        let whole = [1.0, 100.0].into_iter().find(|whole| (last / whole - 1.0).abs() < 1e-6);
        whole.ok_or(Error::CurveEndsEarly(last))?;
        let mut before = (Minutes::ZERO, 0.0);
        for point in &mut points {
            point.1 /= last;
            if !(point.0 >= before.0 && point.1 >= before.1 && point.0.is_finite()) {
                return Err(Error::CurveFalls(point.0.0));
            }
            before = *point;
        }
        Ok(Self::Points(points.into()))
    }

    /// Whether people leave at different times.
    pub fn is_curve(&self) -> bool {
        !matches!(self, Self::At(_))
    }

    /// The time by which half have left.
    pub fn median(&self) -> Minutes {
        self.quantile(0.5)
    }

    /// No one leaves before this.
    pub fn earliest(&self) -> Minutes {
        if matches!(self, Self::Lognormal { .. }) { Minutes::ZERO } else { self.quantile(0.0) }
    }

    /// The share that leaves before a time.
    pub fn share_before(&self, time: Minutes) -> f64 {
        match *self {
            Self::At(own) => f64::from(own < time),
            Self::Rayleigh { start, sigma } => {
                let scaled = (time - start).0.max(0.0) / sigma.0;
                -(-scaled * scaled / 2.0).exp_m1()
            }
            Self::Lognormal { median, sigma } => normal((time.0.max(0.0) / median.0).ln() / sigma),
            Self::Points(ref points) => match points.partition_point(|point| point.0 < time) {
                0 => 0.0,
                after if after == points.len() => 1.0,
                after => {
                    let [(start, from), (end, to)] = [points[after - 1], points[after]];
                    from + (to - from) * (time - start).0 / (end - start).0
                }
            },
            Self::File(_) => unreachable!("a scene has read its curve"),
        }
    }

    /// The time by which a share has left.
    pub fn quantile(&self, share: f64) -> Minutes {
        match *self {
            Self::At(time) => time,
            Self::Rayleigh { start, sigma } => {
                start + sigma * (-2.0 * (-share.min(NEARLY_ALL)).ln_1p()).sqrt()
            }
            Self::Lognormal { median, sigma } => {
                median * (sigma * normal_quantile(share.clamp(1e-9, NEARLY_ALL))).exp()
            }
            Self::Points(ref points) => {
                let after = points.partition_point(|point| point.1 < share || point.1 == 0.0);
                let (end, to) = points[after.min(points.len() - 1)];
                match after.checked_sub(1).map(|before| points[before]) {
                    Some((start, from)) if from < to => {
                        start + (end - start) * ((share - from) / (to - from))
                    }
                    _ => end,
                }
            }
            Self::File(_) => Minutes::ZERO,
        }
    }
}

/// The share of a standard normal distribution that lies below a value.
pub(crate) fn normal(value: f64) -> f64 {
    libm::erfc(-value / SQRT_2) / 2.0
}

/// By Newton's method on the lower tail's logarithm, where it converges from any start.
fn normal_quantile(share: f64) -> f64 {
    let tail = share.min(1.0 - share);
    let mut value = -(-2.0 * (2.0 * tail).ln()).sqrt();
    for _ in 0..5 {
        let density = (-value * value / 2.0).exp() / TAU.sqrt();
        value -= (normal(value) / tail).ln() * normal(value) / density;
    }
    if share < 0.5 { value } else { -value }
}

impl FromStr for Delay {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let bad = || Error::BadCurve(excerpt(text));
        let text = text.trim();
        let (kind, rest) = text.split_once(':').unwrap_or((text, ""));
        let pair = || rest.split_once(',').ok_or_else(bad);
        match &*kind.trim().to_lowercase() {
            "rayleigh" => {
                let start = pair()?.0.parse()?;
                let sigma = pair()?.1.parse()?;
                (sigma > Minutes::ZERO).then_some(Self::Rayleigh { start, sigma }).ok_or_else(bad)
            }
            "lognormal" => {
                let median = pair()?.0.parse()?;
                let sigma = pair()?.1.trim().parse().ok();
                let sigma = sigma.filter(|&sigma| 0.0 < sigma && sigma <= WIDEST_SIGMA);
                let sigma = sigma.ok_or_else(|| Error::BadSigma(excerpt(text)))?;
                (median > Minutes::ZERO)
                    .then_some(Self::Lognormal { median, sigma })
                    .ok_or_else(bad)
            }
            _ if is_file(text) => Ok(Self::File(text.into())),
            _ if rest.is_empty() => Ok(Self::At(text.parse()?)),
            _ => {
                let point = |point: &str| {
                    let (time, share) = point.split_once(':').ok_or_else(bad)?;
                    let share = share.trim().trim_end_matches('%').parse().map_err(|_| bad())?;
                    Ok((time.parse().map_err(|_| bad())?, share))
                };
                Self::of_points(text.split(',').map(point).collect::<Result<_>>()?)
            }
        }
    }
}

/// A file's name has a folder, or an ending of several letters.
fn is_file(text: &str) -> bool {
    let is_ending = |rest: &str| rest.chars().take_while(char::is_ascii_alphabetic).count() >= 3;
    text.contains(['/', '\\']) || text.split('.').skip(1).any(is_ending)
}

impl fmt::Display for Delay {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::At(time) => time.fmt(out),
            Self::Rayleigh { start, sigma } => write!(out, "rayleigh:{start}min,{sigma}min"),
            Self::Lognormal { median, sigma } => write!(out, "lognormal:{median}min,{sigma}"),
            Self::Points(points) => {
                let points = points.iter().map(|(time, share)| format!("{time}min:{share}"));
                out.write_str(&Vec::from_iter(points).join(","))
            }
            Self::File(path) => path.display().fmt(out),
        }
    }
}

impl From<Minutes> for Delay {
    fn from(time: Minutes) -> Self {
        Self::At(time)
    }
}

/// As the summary holds it. Beside a curve, the one time is its median.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Keys {
    delay_min: Minutes,
    delay_curve: Option<String>,
}

pub(super) fn serialize<S: Serializer>(
    delay: &Delay,
    out: S,
) -> std::result::Result<S::Ok, S::Error> {
    let delay_curve = delay.is_curve().then(|| delay.to_string());
    Keys { delay_min: delay.median(), delay_curve }.serialize(out)
}

pub(super) fn deserialize<'a, D: Deserializer<'a>>(
    input: D,
) -> std::result::Result<Delay, D::Error> {
    let keys = Keys::deserialize(input)?;
    let curve = keys.delay_curve.map(|text| text.parse().map_err(serde::de::Error::custom));
    curve.unwrap_or(Ok(Delay::At(keys.delay_min)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quantile_is_the_time_by_which_its_share_has_left() {
        for text in ["rayleigh:10min,8min", "lognormal:20,0.7", "0:0,2:0,5min:4%,0.5h:100%"] {
            let delay: Delay = text.parse().unwrap();
            assert_eq!(delay.to_string().parse::<Delay>().unwrap(), delay);
            for share in [1e-6, 0.04, 0.5, 0.77, 0.998] {
                let found = delay.share_before(delay.quantile(share));
                assert!((found / share - 1.0).abs() < 1e-9, "{text}: {found} for {share}");
            }
            let ends = [Minutes::NEG_INFINITY, Minutes::INFINITY];
            assert_eq!(ends.map(|time| delay.share_before(time)), [0.0, 1.0]);
        }
    }

    #[test]
    fn a_curve_must_rise_until_all_have_left() {
        for text in
            ["0:0,5:0.9", "0:0,5:0.6,4:1", "0:0.5,5:0.4,9:1", "rayleigh:5", "lognormal:5,2min"]
        {
            assert!(text.parse::<Delay>().is_err(), "{text}");
        }
    }
}
