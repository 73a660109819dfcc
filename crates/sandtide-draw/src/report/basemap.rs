//! The user's own picture, beneath the report's map.

use jpeg_encoder::{ColorType, Encoder};
use sandtide_geo::{Notes, Picture, PixelMap, Result};
use sandtide_study::Scene;
use serde_json::{Value, json};

use super::{LONGEST_SIDE, Sheet};
use crate::page::base64;

const MOST_PIXELS: f64 = 4e6;
/// Out of 100. Noise, which is the worst case, then takes under a byte for each pixel.
const QUALITY: u8 = 75;

/// A picture that has been cut to a scene, and laid on its grid.
#[derive(Debug)]
pub struct Basemap {
    jpeg: Vec<u8>,
    /// In cells of the scene's grid. It may reach a little past that.
    extent: [f64; 2],
}

impl Basemap {
    /// Fails if the picture lies elsewhere.
    pub fn new(mut picture: Picture, scene: &Scene, notes: &mut dyn Notes) -> Result<Self> {
        let frame = scene.frame();
        picture.frame.settle_on(frame, notes)?;
        let side = [
            // JPEG keeps colors at half its resolution.
            (PixelMap::placing(&picture.frame, frame, &mut ())?.scale().shorter() / 2.0).min(1.0),
            (frame.shape.cell_count() as f64 / MOST_PIXELS).sqrt(),
            frame.shape.rows().max(frame.shape.cols()) as f64 / LONGEST_SIDE as f64,
        ];
        let side = side.into_iter().fold(0.0, f64::max);
        let laid = picture.resample(Sheet::new(frame).cells.turn(frame, side)?, notes)?.pixels;
        let [width, height] =
            [laid.shape().cols(), laid.shape().rows()].map(|pixels| pixels as u16);
        let mut jpeg = Vec::new();
        Encoder::new(&mut jpeg, QUALITY)
            .encode(laid.values().as_flattened(), width, height, ColorType::Rgb)
            .expect("its sides are within JPEG's limits");
        let extent = [width, height].map(|pixels| f64::from(pixels) * side);
        Ok(Self { jpeg, extent })
    }

    pub(super) fn data(&self) -> Value {
        json!({
            "address": format!("data:image/jpeg;base64,{}", base64(&self.jpeg)),
            "extent": self.extent,
        })
    }
}
