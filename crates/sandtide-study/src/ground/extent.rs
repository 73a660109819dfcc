//! Choosing the study's grid: aligned with a base grid, fine enough for streets, and wide enough for everyone.

use geo::{Coord, Rect};
use sandtide::{MAX_CELLS, Shape};
use sandtide_geo::{Frame, GroundSizes, Marks, Part, Pixel, PixelMap, Region, Size, bounds};

use crate::description::study::Description;
use crate::error::{Error, Result};
use crate::ground::layout::{BYTES_PER_CELL, Layout, STREET_CELL};
use crate::note::Note;

pub(crate) struct Needs<'a> {
    /// The hazard's grid, or whatever stands in for it.
    pub base: &'a Frame,
    /// The meters of one of its cells, in its middle row.
    pub native: Size,
    /// Every other input raster.
    pub rasters: Vec<&'a Frame>,
    pub has_streets: bool,
    pub is_walked: bool,
    pub to_cover: Vec<&'a Region>,
}

/// The meters of one of a grid's cells, in its middle row.
pub(crate) fn native_cell(
    base: &Frame,
    description: &Description,
    notes: &mut Vec<Note>,
) -> Result<Size> {
    if base.transform.is_some() {
        return Ok(GroundSizes::of(base, notes)?.in_row(base.shape.rows() / 2));
    }
    let side = description.ground.cell_size;
    Ok(Size::square(side.ok_or_else(|| Error::BareGrid { layer: base.name.clone() })?.0))
}

pub(crate) fn plan(
    needs: &Needs<'_>,
    description: &Description,
    notes: &mut Vec<Note>,
) -> Result<Layout> {
    let Needs { base, native, is_walked, .. } = *needs;
    let Some(transform) = base.transform else {
        description.budget.require_cells(base.shape, BYTES_PER_CELL)?;
        return Ok(Layout::new(base.clone(), GroundSizes::uniform(native), is_walked));
    };
    let scale = scale(needs, description, notes)?;
    let side = scale.zip(native, |scale, meters| scale * meters).longer();
    if needs.has_streets && is_walked && side > STREET_CELL * 1.001 {
        notes.push(Note::StreetsMerge { side });
    }

    let draft = Frame { transform: Some(transform.scaled(scale)), ..base.clone() };
    let reach = reach(needs, &draft)?;
    let first = Pixel { col: reach.min().x.floor(), row: reach.min().y.floor() };
    let cols = reach.max().x.ceil() - first.col;
    let rows = reach.max().y.ceil() - first.row;

    let affordable =
        if is_walked { description.budget.bytes / BYTES_PER_CELL as f64 } else { f64::INFINITY };
    let most = affordable.min(MAX_CELLS as f64);
    if cols * rows > most {
        let needed = (affordable == most).then_some(cols * rows * BYTES_PER_CELL as f64);
        let fitting_side = (side * (1.25 * cols * rows / most).sqrt() * 10.0).ceil() / 10.0;
        return Err(Error::GridTooLarge { rows, cols, side, needed, fitting_side });
    }
    let frame = Frame {
        name: "the study's grid".into(),
        shape: Shape::new(rows as usize, cols as usize)?,
        transform: Some(draft.placement().starting_at(first)),
        crs: base.crs.clone(),
    };
    // Whatever there was to say about the projection has been said of the base.
    let sizes = GroundSizes::of(&frame, &mut ())?;
    Ok(Layout::new(frame, sizes, is_walked))
}

/// The study's cell, in the base's cells.
fn scale(needs: &Needs<'_>, description: &Description, notes: &mut Vec<Note>) -> Result<Size> {
    let for_streets =
        |side: f64| if needs.has_streets { (STREET_CELL / side).min(1.0) } else { 1.0 };
    let mut finest = needs.native.map(for_streets);
    for frame in &needs.rasters {
        finest = finest.zip(PixelMap::placing(frame, needs.base, notes)?.scale(), f64::min);
    }
    let scale = match description.ground.cell_size {
        Some(asked) => needs.native.map(|side| asked.0 / side),
        None => finest,
    };
    Ok(scale.map(|scale| if (scale - 1.0).abs() < 1e-6 { 1.0 } else { scale }))
}

/// The bounds of the base and of all that must be covered, in the pixel space of `draft`.
fn reach(needs: &Needs<'_>, draft: &Frame) -> Result<Rect> {
    let base = needs.base;
    let grid = draft.placement();
    let mut corners: Vec<Coord> = base.corners().map(|corner| grid.invert(corner).into()).into();
    // By way of the base, which brings a longitude to its own turn of the globe.
    let holding = |point| draft.floor(grid.invert(base.to_coord(base.to_pixel(point)))).into();
    for region in &needs.to_cover {
        let held = match region {
            Region::Features(features) => {
                bounds(features.parts().iter().flat_map(extremes).map(holding))
            }
            Region::Marks(marks) => bounds(marked_outline(marks, base)?.into_iter().map(holding)),
            Region::Edge => None,
        };
        if let Some(held) = held {
            corners.extend([held.min(), held.max() + Coord { x: 1.0, y: 1.0 }]);
        }
    }
    Ok(bounds(corners).expect("the base has corners"))
}

/// Points around the marked cells, in the base's system.
fn marked_outline(marks: &Marks, base: &Frame) -> Result<Vec<Coord>> {
    /// Points along each side, which bends if it is reprojected.
    const STEPS: u32 = 64;
    let marked = marks.frame.shape.cells().filter(|&cell| marks.label(cell).is_some());
    let Some(centers) = bounds(marked.map(|cell| Pixel::center_of(cell).into())) else {
        return Ok(Vec::new());
    };
    // Just inside the outer edges, which belong to the cells beyond.
    let half = Coord { x: 0.5 - 1e-4, y: 0.5 - 1e-4 };
    let sides = geo::Rect::new(centers.min() - half, centers.max() + half).to_lines();
    let map = PixelMap::placing(&marks.frame, base, &mut ())?;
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
