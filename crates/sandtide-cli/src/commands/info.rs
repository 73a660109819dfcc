use std::path::PathBuf;

use anyhow::Result;
use sandtide_draw::words::figure;
use sandtide_flags::MapOptions;
use sandtide_geo::{GroundSizes, Raster, Size, Statistics};
use serde_json::json;

use crate::job::{self, Report};

/// Show how a raster is read: its size, system, cell size and values
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sandtide demo -o town\n  sandtide info town/elevation.tif")]
pub struct Info {
    /// GeoTIFF, NetCDF, ESRI ASCII, .npy, PNG, a Moving AI map, or a matrix in text
    raster: PathBuf,
    #[command(flatten)]
    options: MapOptions,
}

impl Info {
    pub fn run(self) -> Result<()> {
        job::run(&self.options, |job| Ok(describe(&job.raster(&self.raster)?)))
    }
}

fn describe(Raster { frame, values, .. }: &Raster<f64>) -> Report {
    let Statistics { valid, infinite, min, max, mean, .. } = Statistics::of(values.values());
    let nodata = frame.shape.cell_count() - valid - infinite;
    let size = frame.transform.map(|transform| transform.cell_size());
    let sizes = frame.crs.as_ref().and_then(|_| GroundSizes::of(frame, &mut ()).ok());
    let meters = sizes.map(|sizes| sizes.in_row(frame.shape.rows() / 2));

    let pair = |Size { width, height }| format!("{} wide, {} high", figure(width), figure(height));
    let system = frame.crs.as_ref().map(|crs| {
        if crs.epsg().is_some() { format!("{crs} ({})", crs.name()) } else { crs.to_string() }
    });
    let lines = [
        ("Size", Some(format!("{} rows, {} columns", frame.shape.rows(), frame.shape.cols()))),
        ("System", Some(system.unwrap_or("none".into()))),
        ("Extent", size.map(|_| frame.extent().to_string())),
        ("Cell size", size.map(pair)),
        (
            "In meters",
            meters
                .filter(|&meters| Some(meters) != size)
                .map(|meters| pair(meters) + ", in the middle row"),
        ),
        ("Cells", Some(format!("{valid} finite, {infinite} infinite, {nodata} nodata"))),
        (
            "Values",
            (valid > 0)
                .then(|| format!("{} to {}, mean {}", figure(min), figure(max), figure(mean))),
        ),
    ];
    let sides = |Size { width, height }| json!({ "width": width, "height": height });
    Report {
        text: lines
            .into_iter()
            .filter_map(|(name, value)| Some(format!("{name:10} {}\n", value?)))
            .collect(),
        json: json!({
            "rows": frame.shape.rows(),
            "cols": frame.shape.cols(),
            "crs": frame.crs.as_ref().map(ToString::to_string),
            "cell_size": size.map(sides),
            "cell_size_m": meters.map(sides),
            "bounds": size.map(|_| frame.bounds()).map(|bounds| [bounds.min().x, bounds.min().y, bounds.max().x, bounds.max().y]),
            "valid": valid,
            "infinite": infinite,
            "nodata": nodata,
            "min": min,
            "max": max,
            "mean": mean,
        }),
    }
}
