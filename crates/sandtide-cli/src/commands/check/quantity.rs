//! Times and sizes with their units. A bare number is refused, since judges differ in what it means.

use std::time::Duration;

const MIB: f64 = (1 << 20) as f64;

pub fn parse_time(text: &str) -> Result<Duration, &'static str> {
    let seconds = parse(text, &[("ms", 0.001), ("s", 1.0), ("min", 60.0)]);
    let time = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.ok_or("expected a time above 0 with its unit, such as 1s or 500ms")
}

/// As on judges, a megabyte is 2^20 bytes however it is spelled.
pub fn parse_bytes(text: &str) -> Result<u64, &'static str> {
    let text = text.to_ascii_lowercase();
    let text = text.strip_suffix("ib").or(text.strip_suffix('b')).unwrap_or(&text);
    let bytes = parse(text, &[("k", 1024.0), ("m", MIB), ("g", 1024.0 * MIB)]);
    bytes
        .map(|bytes| bytes as u64)
        .ok_or("expected a size above 0 with its unit, such as 256M or 1G")
}

fn parse(text: &str, units: &[(&str, f64)]) -> Option<f64> {
    let value = |&(unit, worth): &(&str, f64)| {
        Some(text.strip_suffix(unit)?.trim().parse::<f64>().ok()? * worth)
    };
    units.iter().find_map(value).filter(|&value| value > 0.0 && value.is_finite())
}

pub fn time(time: Duration) -> String {
    match time.as_secs_f64() {
        seconds if seconds < 0.9995 => format!("{:.0} ms", seconds * 1000.0),
        seconds => format!("{} s", (seconds * 100.0).round() / 100.0),
    }
}

pub fn bytes(bytes: u64) -> String {
    format!("{} MiB", (bytes as f64 / MIB).ceil())
}
