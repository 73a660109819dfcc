//! Colors that color-blind readers can tell apart: viridis for times, Okabe and Ito's for the rest.

pub type Rgb = [u8; 3];

pub const PAPER: Rgb = [255, 255, 255];
pub const INK: Rgb = [27, 31, 36];
pub const FAINT_INK: Rgb = [87, 96, 106];
pub const RULE: Rgb = [190, 196, 203];
pub const WALL: Rgb = [45, 45, 45];
pub const NEVER: Rgb = [222, 222, 218];
pub const SEA: Rgb = [158, 202, 232];
pub const ROUTE: Rgb = [213, 94, 0];

/// Few enough for a GIF's palette, and too many to see.
const RAMP_STEPS: f64 = 127.0;

/// From yellow at 0 to violet at 1. The darkest violets are left out, since they look like walls.
pub fn ramp(share: f64) -> Rgb {
    let share = (share.clamp(0.0, 1.0) * RAMP_STEPS).round() / RAMP_STEPS;
    colorous::VIRIDIS.eval_continuous(1.0 - 0.88 * share).into_array()
}

/// Dark or light, whichever reads better on `ground`.
pub fn ink_on([red, green, blue]: Rgb) -> Rgb {
    let brightness = 0.3 * f32::from(red) + 0.59 * f32::from(green) + 0.11 * f32::from(blue);
    if brightness > 135.0 { INK } else { PAPER }
}

pub fn blend(from: Rgb, to: Rgb, share: f32) -> Rgb {
    [0, 1, 2]
        .map(|at| (f32::from(from[at]) * (1.0 - share) + f32::from(to[at]) * share).round() as u8)
}

/// `light` runs from 0 in deep shade to 255 facing the sun.
pub fn shaded(color: Rgb, light: u8) -> Rgb {
    blend(color, [0; 3], 0.42 * (1.0 - f32::from(light) / 255.0))
}

pub fn css([red, green, blue]: Rgb) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// Red, green and blue for each of a study's statuses, after Okabe and Ito's palette for color-blind readers.
pub const STATUS_COLORS: [[u8; 3]; 5] =
    [[0, 158, 115], [190, 228, 210], [245, 226, 122], [213, 94, 0], [30, 30, 30]];
