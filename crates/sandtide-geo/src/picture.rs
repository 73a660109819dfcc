//! Colors on a grid, to look at.

use rayon::prelude::*;
use sandtide::Grid;

use crate::align::Resampler;
use crate::{Error, Frame, Notes, PixelMap, Raster, Resampling, Result, Sample};

/// What nodata looks like.
const PAPER: [u8; 3] = [u8::MAX; 3];
/// This share of a band's values is stretched past black, and as many past white.
const CLIPPED: f64 = 0.02;
const MOST_SAMPLED: usize = 100_000;

/// A photograph or a map.
#[derive(Clone, Debug)]
pub struct Picture {
    /// Where it lies.
    pub frame: Frame,
    /// Red, green and blue.
    pub pixels: Grid<[u8; 3]>,
}

impl Picture {
    /// From interleaved `channels` for each cell: gray, or red, green and blue, and then perhaps opacity.
    pub fn from_bytes(
        frame: Frame,
        bytes: &[u8],
        channels: usize,
        has_alpha: bool,
    ) -> Result<Self> {
        let pixels = Grid::from_fn(frame.shape, |cell| {
            let own = &bytes[frame.shape.index_of(cell) * channels..][..channels];
            let opacity = u16::from(if has_alpha { own[channels - 1] } else { u8::MAX });
            let on_paper = |level: u8| u8::MAX - (u16::from(u8::MAX - level) * opacity / 255) as u8;
            own.first_chunk().copied().unwrap_or([own[0]; 3]).map(on_paper)
        })?;
        Ok(Self { frame, pixels })
    }

    /// From a band of gray, or from the first three as red, green and blue. Values that are not bytes
    /// are stretched to fit. Panics unless there are bands, all of one shape.
    pub fn from_bands<F: Sample>(bands: &[Raster<F>]) -> Result<Self> {
        let channels = bands.first_chunk().map_or([&bands[0]; 3], <[_; 3]>::each_ref);
        let (black, white) = range_of(&channels.map(|band| band.values.values()));
        let pixels = Grid::from_fn(bands[0].frame.shape, |cell| {
            let values: [f64; 3] = channels.map(|band| band.values[cell].into());
            let level = |value: f64| (255.0 * (value - black) / (white - black)).round() as u8;
            if values.iter().all(|value| value.is_nan()) { PAPER } else { values.map(level) }
        })?;
        Ok(Self { frame: bands[0].frame.clone(), pixels })
    }

    /// The same on another grid, in any system. Both must have [settled](Frame::settle_on).
    pub fn resample(&self, target: Frame, notes: &mut dyn Notes) -> Result<Self> {
        let mut pixels = Grid::filled(target.shape, PAPER)?;
        for channel in 0..3 {
            let map = PixelMap::reading(&self.frame, &target, notes)?;
            let level = |cell| f64::from(self.pixels[cell][channel]);
            let resampler = Resampler::new(map, level, Resampling::Bilinear);
            let fill = |(row, colors): (usize, &mut [[u8; 3]])| {
                let mut levels = vec![0f32; colors.len()];
                let overlaps = resampler.fill_row(row, &mut levels);
                let known = colors.iter_mut().zip(levels).filter(|(_, level)| !level.is_nan());
                for (color, level) in known {
                    color[channel] = level.round() as u8;
                }
                overlaps
            };
            let rows = pixels.values_mut().par_chunks_mut(target.shape.cols()).enumerate();
            if !rows.map(fill).reduce(|| false, |a, b| a | b) {
                let layer = self.frame.clone().into();
                return Err(Error::NoOverlap { layer, base: target.into() });
            }
        }
        Ok(Self { frame: target, pixels })
    }
}

/// The values that stand for black and for white.
fn range_of<F: Sample>(bands: &[&[F]]) -> (f64, f64) {
    let sampled =
        bands.iter().flat_map(|band| band.iter().step_by(band.len().div_ceil(MOST_SAMPLED)));
    let mut values: Vec<f64> =
        sampled.map(|&value| value.into()).filter(|value| value.is_finite()).collect();
    if values.iter().all(|&value| f64::from(value as u8) == value) {
        return (0.0, 255.0);
    }
    values.sort_by(f64::total_cmp);
    let clipped = (values.len() as f64 * CLIPPED) as usize;
    (values[clipped], values[values.len() - 1 - clipped])
}
