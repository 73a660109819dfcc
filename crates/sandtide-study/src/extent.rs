//! The study's grid: aligned with the hazard's, fine enough for streets, and wide enough for everyone.

use geo::Coord;
use sandtide::{MAX_CELLS, Shape};
use sandtide_geo::{
    Features, Frame, GroundSizes, Marks, Part, Pixel, PixelMap, Region, Size, bounds,
};

use crate::{Error, Note, Result, Settings};

/// Coarser cells merge streets, and hide most of the trapped.
pub(crate) const STREET_CELL: f64 = 10.0;
/// The peak of a study on the grid, with every layer.
pub(crate) const BYTES_PER_CELL: usize = 96;
/// A feature this many meters from the hazard raster is elsewhere, and no reason for a huge grid.
const TOO_FAR: f64 = 200_000.0;

pub(crate) struct Needs<'a> {
    /// Every input raster but the hazard.
    pub rasters: Vec<&'a Frame>,
    pub has_streets: bool,
    /// Otherwise the grid only shows the results, and is never held whole.
    pub is_walked: bool,
    pub to_cover: Vec<&'a Region>,
}

/// Leaves out the features that are far from the hazard. Fails if none is left.
pub(crate) fn drop_strays(features: &mut Features, hazard: &Frame, cell: Size) -> Result<()> {
    let is_near = |point: Coord| {
        let (at, end) = (hazard.to_pixel(point), hazard.end());
        let nearest = Pixel { col: at.col.clamp(0.0, end.col), row: at.row.clamp(0.0, end.row) };
        cell.distance(at, nearest) <= TOO_FAR
    };
    Ok(features.keep_near(hazard, |part| part.points().any(is_near))?)
}

/// The meters of one of the hazard's cells, in its middle row.
pub(crate) fn native_cell(
    hazard: &Frame,
    settings: &Settings,
    notes: &mut Vec<Note>,
) -> Result<Size> {
    if hazard.transform.is_some() {
        return Ok(GroundSizes::of(hazard, notes)?.in_row(hazard.shape.rows() / 2));
    }
    let side = settings.cell_size.unwrap_or(1.0);
    notes.push(Note::BareHazard { layer: hazard.name.clone(), side });
    Ok(Size::square(side))
}

pub(crate) fn plan(
    hazard: &Frame,
    native: Size,
    needs: &Needs<'_>,
    settings: &Settings,
    notes: &mut Vec<Note>,
) -> Result<(Frame, GroundSizes)> {
    let Some(transform) = hazard.transform else {
        settings.budget.require_cells(hazard.shape, BYTES_PER_CELL)?;
        return Ok((hazard.clone(), GroundSizes::uniform(native)));
    };
    let scale = scale(hazard, native, needs, settings, notes)?;
    let side = scale.zip(native, |scale, meters| scale * meters).longer();
    if needs.has_streets && needs.is_walked && side > STREET_CELL * 1.001 {
        notes.push(Note::StreetsMerge { side });
    }

    let scaled = transform.scaled(scale);
    let draft = Frame { transform: Some(scaled), ..hazard.clone() };
    let mut reach: Vec<Coord> = hazard.corners().map(|corner| scaled.invert(corner).into()).into();
    for region in &needs.to_cover {
        let holding =
            |point| draft.floor(scaled.invert(hazard.to_coord(hazard.to_pixel(point)))).into();
        let held = match region {
            Region::Features(features) => {
                bounds(features.parts().iter().flat_map(extremes).map(holding))
            }
            Region::Marks(marks) => bounds(marked_outline(marks, hazard)?.into_iter().map(holding)),
            Region::Edge => None,
        };
        reach.extend(
            held.into_iter().flat_map(|held| [held.min(), held.max() + Coord { x: 1.0, y: 1.0 }]),
        );
    }
    let reach = bounds(reach).expect("the hazard has corners");
    let first = Pixel { col: reach.min().x.floor(), row: reach.min().y.floor() };
    let (cols, rows) = (reach.max().x.ceil() - first.col, reach.max().y.ceil() - first.row);

    let affordable =
        if needs.is_walked { settings.budget.bytes / BYTES_PER_CELL as f64 } else { f64::INFINITY };
    let most = affordable.min(MAX_CELLS as f64);
    if cols * rows > most {
        let needed = (affordable == most).then_some(cols * rows * BYTES_PER_CELL as f64);
        let fitting_side = (side * (1.25 * cols * rows / most).sqrt() * 10.0).ceil() / 10.0;
        return Err(Error::GridTooLarge { rows, cols, side, needed, fitting_side });
    }
    let frame = Frame {
        name: "the study's grid".into(),
        shape: Shape::new(rows as usize, cols as usize)?,
        transform: Some(scaled.starting_at(first)),
        crs: hazard.crs.clone(),
    };
    // Whatever there was to say about the projection has been said of the hazard.
    let sizes = GroundSizes::of(&frame, &mut ())?;
    Ok((frame, sizes))
}

/// The study's cell, in the hazard's cells.
fn scale(
    hazard: &Frame,
    native: Size,
    needs: &Needs<'_>,
    settings: &Settings,
    notes: &mut Vec<Note>,
) -> Result<Size> {
    let mut finest =
        native.map(|side| if needs.has_streets { (STREET_CELL / side).min(1.0) } else { 1.0 });
    for frame in &needs.rasters {
        finest = finest.zip(PixelMap::placing(frame, hazard, notes)?.scale(), f64::min);
    }
    let scale = settings.cell_size.map_or(finest, |meters| native.map(|side| meters / side));
    Ok(scale.map(|scale| if (scale - 1.0).abs() < 1e-6 { 1.0 } else { scale }))
}

/// Points around the marked cells, in the hazard's system.
fn marked_outline(marks: &Marks, hazard: &Frame) -> Result<Vec<Coord>> {
    /// Points along each side, which bends if it is reprojected.
    const STEPS: u32 = 64;
    let marked = marks.frame.shape.cells().filter(|&cell| marks.label(cell).is_some());
    let Some(centers) = bounds(marked.map(|cell| Pixel::center_of(cell).into())) else {
        return Ok(Vec::new());
    };
    // Just inside the outer edges, which belong to the cells beyond.
    let half = Coord { x: 0.5 - 1e-4, y: 0.5 - 1e-4 };
    let sides = geo::Rect::new(centers.min() - half, centers.max() + half).to_lines();
    let map = PixelMap::placing(&marks.frame, hazard, &mut ())?;
    let along = |side: geo::Line| {
        (0..STEPS).map(move |step| side.start + side.delta() * f64::from(step) / f64::from(STEPS))
    };
    Ok(sides.into_iter().flat_map(along).filter_map(|pixel| map.to_coord(pixel.into())).collect())
}

/// A polygon that is flush with a cell's edge does not need the cell beyond.
fn extremes(part: &Part) -> impl Iterator<Item = Coord> {
    let inset = if matches!(part, Part::Polygon(_)) { 1e-6 } else { 0.0 };
    let middle = bounds(part.points()).map_or(Coord::zero(), |bounds| bounds.center());
    part.points().map(move |point| point + (middle - point) * inset)
}
