//! The study's grid: aligned with the hazard's, fine enough for streets, and wide enough for everyone.

use sandtide::{MAX_CELLS, Shape};

use crate::error::refuse;
use crate::frame::bounds;
use crate::place::Layer;
use crate::vector::Part;
use crate::{Frame, GroundSizes, Inputs, Point, Result, Transform, memory};

/// Coarser cells merge streets, and hide most of the trapped.
const STREET_CELL: f64 = 10.0;
/// The peak of a study with every layer.
pub(super) const BYTES_PER_CELL: f64 = 96.0;
/// A point this many meters from the hazard raster is a mistake, not a reason for a huge grid.
const TOO_FAR: f64 = 200_000.0;

pub(super) struct Needs<'a> {
    pub cell_size: Option<f64>,
    /// Every input raster but the hazard.
    pub rasters: Vec<&'a Frame>,
    pub has_streets: bool,
    pub to_cover: Vec<&'a Layer>,
}

pub(super) fn plan(
    hazard: &Frame,
    needs: &Needs<'_>,
    inputs: &mut Inputs,
) -> Result<(Frame, GroundSizes)> {
    let Some(transform) = hazard.transform else {
        let side = needs.cell_size.unwrap_or(1.0);
        inputs.remark(format!(
            "{} has no georeferencing, so its cells are taken as {side} m; --cell-size sets that",
            hazard.name
        ));
        return Ok((hazard.clone(), GroundSizes::uniform([side; 2])));
    };
    let native = GroundSizes::of(hazard, inputs)?.in_row(hazard.shape.rows() / 2);
    // The new cell's width and height, in the hazard's cells.
    let scale = [0, 1].map(|axis| {
        let ratios = needs.rasters.iter().filter_map(|frame| {
            Some(frame.transform?.cell_size()[axis] / transform.cell_size()[axis])
        });
        let finest = ratios
            .fold(if needs.has_streets { STREET_CELL / native[axis] } else { 1.0 }, f64::min)
            .min(1.0);
        let scale = needs.cell_size.map_or(finest, |meters| meters / native[axis]);
        if (scale - 1.0).abs() < 1e-6 { 1.0 } else { scale }
    });
    let side = (scale[0] * native[0]).max(scale[1] * native[1]);
    if needs.has_streets && side > STREET_CELL * 1.001 {
        inputs.warn(format!("cells of {side:.0} m merge streets and hide people who are trapped; use --cell-size 10 or less"));
    }

    let scaled = Transform {
        across: transform.across.map(|d| d * scale[0]),
        down: transform.down.map(|d| d * scale[1]),
        ..transform
    };
    let draft = Frame { transform: Some(scaled), ..hazard.clone() };
    let mut reach: Vec<Point> = hazard.corners().map(|corner| scaled.invert(corner)).into();
    for layer in &needs.to_cover {
        refuse_strays(layer, hazard, native)?;
        let holding = |point| draft.floor(scaled.invert(transform.apply(hazard.to_pixel(point))));
        let [first, last] = bounds(extremes(layer).into_iter().map(holding));
        reach.extend(
            [first, last.map(|at| at + 1.0)].into_iter().filter(|corner| corner[0].is_finite()),
        );
    }
    let [first, end] = bounds(reach);
    let (first, size) =
        (first.map(f64::floor), [0, 1].map(|axis| end[axis].ceil() - first[axis].floor()));

    let (cells, capacity) =
        (size[0] * size[1], (memory::capacity() / BYTES_PER_CELL).min(MAX_CELLS as f64));
    if cells > capacity {
        let fitting = (side * (1.25 * cells / capacity).sqrt() * 10.0).ceil() / 10.0;
        refuse!(
            "a grid of {} x {} cells of {side:.3} m needs {:.0} GB, which is more than this machine has; --cell-size {fitting} would fit",
            size[1],
            size[0],
            cells * BYTES_PER_CELL / 1e9
        );
    }
    let frame = Frame {
        name: "the study's grid".into(),
        shape: Shape::new(size[1] as usize, size[0] as usize)?,
        transform: Some(Transform { origin: scaled.apply(first), ..scaled }),
        crs: hazard.crs.clone(),
    };
    // Whatever there was to say about the projection has been said of the hazard.
    let sizes = GroundSizes::of(&frame, &mut Inputs::default())?;
    Ok((frame, sizes))
}

/// Points whose bounds hold everything that a layer marks.
fn extremes(layer: &Layer) -> Vec<Point> {
    match layer {
        Layer::Features(features) => {
            features.items.iter().flat_map(|item| &item.parts).flat_map(part_extremes).collect()
        }
        Layer::Raster(raster) if raster.frame.transform.is_some() => {
            let marked = raster.frame.shape.cells().filter(|&cell| raster.values[cell].abs() > 0.0);
            let [low, high] = bounds(marked.map(|cell| [cell.col as f64, cell.row as f64]));
            // Just inside the outer edges, which belong to the cells beyond.
            let ([left, top], [right, bottom]) =
                (low.map(|at| at + 1e-4), high.map(|at| at + 1.0 - 1e-4));
            let corners = [[left, top], [right, top], [left, bottom], [right, bottom]];
            corners
                .into_iter()
                .filter(|_| left.is_finite())
                .map(|corner| raster.frame.placement().apply(corner))
                .collect()
        }
        Layer::Raster(_) | Layer::Edge => Vec::new(),
    }
}

/// A polygon that is flush with a cell's edge does not need the cell beyond.
fn part_extremes(part: &Part) -> Vec<Point> {
    let points = part.paths().flatten().copied();
    let [low, high] = bounds(points.clone());
    let inset = if matches!(part, Part::Polygon(_)) { 1e-6 } else { 0.0 };
    points
        .map(|point| {
            [0, 1].map(|axis| point[axis] + inset * ((low[axis] + high[axis]) / 2.0 - point[axis]))
        })
        .collect()
}

fn refuse_strays(layer: &Layer, hazard: &Frame, cell: [f64; 2]) -> Result<()> {
    let Layer::Features(features) = layer else { return Ok(()) };
    let meters_off = |point: Point| {
        let ([col, row], shape) = (hazard.to_pixel(point), hazard.shape);
        let off = |at: f64, size: usize| (-at).max(at - size as f64).max(0.0);
        (off(col, shape.cols()) * cell[0]).hypot(off(row, shape.rows()) * cell[1])
    };
    let is_far = |part: &Part| matches!(part, Part::Point(point) if meters_off(*point) > TOO_FAR);
    let all_far = features
        .items
        .iter()
        .flat_map(|item| item.points())
        .all(|point| meters_off(point) > TOO_FAR);
    match features.items.iter().position(|item| all_far || item.parts.iter().any(is_far)) {
        Some(index) => Err(features.off_the_grid(index, hazard)),
        None => Ok(()),
    }
}
