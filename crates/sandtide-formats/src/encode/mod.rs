//! Writing rasters and shapes.

#[cfg(feature = "geopackage")]
mod geopackage;
mod route;
mod tiff;

use std::io::Write;

use npyz::{WriteOptions, WriterBuilder};
use sandtide::{Cell, Grid};
use sandtide_geo::{Coord, Frame, Pixel, Size, Statistics, Transform};

#[cfg(feature = "geopackage")]
pub use geopackage::{Field, GeoPackage, Kind, Table};
pub use route::RouteFile;
pub(crate) use tiff::write_floats;
pub use tiff::{Sink, tiff, tiff_classes};

use crate::raster::LIMIT_ITEM;
use crate::{Error, Note, Result, Storable};

/// An ESRI ASCII grid. Infinite cells become nodata, with a warning.
pub fn ascii<F: Storable>(
    out: &mut impl Write,
    frame: &Frame,
    values: &Grid<F>,
    notes: &mut Vec<Note>,
) -> Result<()> {
    let (rows, cols) = (frame.shape.rows(), frame.shape.cols());
    let transform = frame
        .transform
        .unwrap_or(Transform::north_up(Coord { x: 0.0, y: rows as f64 }, Size::square(1.0)));
    if !transform.is_upright() || transform.across.x < 0.0 {
        return Err(Error::RotatedAscii);
    }
    let statistics = Statistics::of(values.values());
    if statistics.infinite > 0 {
        notes.push(Note::InfinityLost { count: statistics.infinite });
    }
    let nodata = if statistics.min <= -9999.0 { f64::from(f32::MIN) } else { -9999.0 };
    let Coord { x: west, y: south } =
        Frame { transform: Some(transform), ..frame.clone() }.bounds().min();
    let Size { width, height } = transform.cell_size();
    let size = if width == height {
        format!("cellsize {width}")
    } else {
        format!("dx {width}\ndy {height}")
    };
    writeln!(
        out,
        "ncols {cols}\nnrows {rows}\nxllcorner {west}\nyllcorner {south}\n{size}\nNODATA_value {nodata:?}"
    )?;
    for line in 0..rows {
        let row = if transform.down.y > 0.0 { rows - 1 - line } else { line };
        for &value in values.view().row(row) {
            // The debug form keeps a decimal point, so that GDAL does not take the band for integers.
            if value.into().is_finite() {
                write!(out, " {value:?}")
            } else {
                write!(out, " {nodata:?}")
            }?;
        }
        writeln!(out)?;
    }
    Ok(())
}

/// A NumPy array.
pub fn npy<F: Storable>(out: &mut impl Write, values: &Grid<F>) -> Result<()> {
    let shape = [values.shape().rows() as u64, values.shape().cols() as u64];
    // It writes each value by itself.
    let mut out = std::io::BufWriter::with_capacity(1 << 16, out);
    let mut writer =
        WriteOptions::<F>::new().default_dtype().shape(&shape).writer(&mut out).begin_nd()?;
    writer.extend(values.values().iter().copied())?;
    writer.finish()?;
    Ok(out.flush()?)
}

/// The text of a world file.
pub fn world_file(transform: Transform) -> String {
    let center = transform.apply(Pixel::center_of(Cell::new(0, 0)));
    [transform.across, transform.down, center].map(|Coord { x, y }| format!("{x}\n{y}\n")).concat()
}

/// The text of an `.aux.xml` file that holds the limit of a spread, for a format that has no room for it.
pub fn aux_xml(limit: f64) -> String {
    format!(
        "<PAMDataset><Metadata><MDI key=\"{LIMIT_ITEM}\">{limit:?}</MDI></Metadata></PAMDataset>\n"
    )
}
