//! Who is where.

use rayon::prelude::*;
use sandtide::{Cell, Grid};

use super::Status;
use super::grid::BYTES_PER_CELL;
use super::scene::Scene;
use crate::error::{invalid, refuse};
use crate::place::Layer;
use crate::vector::{Features, Part};
use crate::{Point, Raster, Result, memory};

const BYTES_PER_GROUP: f64 = 160.0;
const COUNT_COLUMNS: [&str; 7] =
    ["people", "population", "count", "pop", "persons", "residents", "occupants"];

/// The people at one point.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Group {
    /// In the hazard's system.
    pub position: Point,
    /// How many they are.
    pub count: f64,
    /// How far they were moved to walkable ground, in meters.
    pub moved: f64,
    /// They must leave before this minute.
    pub deadline: f64,
    /// At the study's delay.
    pub status: Status,
    /// The position in the summary's refuges of the one that stays within their reach longest.
    pub refuge: Option<usize>,
    /// The position in [`SPEEDS`](super::SPEEDS) of the slowest that gets them out.
    pub needed_speed: Option<usize>,
    /// Where they stand, and the walkable cell that they start from.
    pub(super) own: Cell,
    pub(super) start: Option<Cell>,
}

impl Group {
    /// They are charged the straight walk to their start, and must be gone from where they stand before
    /// the hazard is there.
    pub(super) fn deadline_by(&self, deadlines: &Grid<f64>, speed: f64, scene: &Scene<'_>) -> f64 {
        match self.start {
            _ if scene.is_safe(self.own) => f64::INFINITY,
            Some(start) => (deadlines[start] - self.minutes_to_start(speed))
                .min(scene.hazard[self.own] - scene.study.margin),
            None => f64::NEG_INFINITY,
        }
    }

    pub(super) fn minutes_to_start(&self, speed: f64) -> f64 {
        self.moved / (60.0 * speed)
    }
}

/// Places everyone on the grid. Their outcomes are still to be filled in.
pub(super) fn gather(layer: &Layer, scene: &Scene<'_>) -> Result<Vec<Group>> {
    let counted = match layer {
        Layer::Features(features) => from_points(features)?,
        Layer::Raster(raster) => from_raster(raster, scene)?,
        Layer::Edge => refuse!("`edge` is not a place where people stand"),
    };
    let (cells, groups) = (scene.frame.shape.cell_count(), counted.len());
    let bytes = cells as f64 * BYTES_PER_CELL + groups as f64 * BYTES_PER_GROUP;
    memory::require_bytes(&format!("{cells} cells with people in {groups} places"), bytes)?;
    let snapper = scene.snapper();
    let place = |(position, count): (Point, f64)| {
        let pixel = scene.frame.to_pixel(position);
        let own = scene.frame.cell_at_pixel(pixel).ok_or_else(|| {
            invalid!(
                "the people at {position:?} are off the grid, which spans {}",
                scene.frame.extent()
            )
        })?;
        let snapped = if scene.is_safe(own) { Some((own, 0.0)) } else { snapper.snap(pixel) };
        let (start, moved) =
            (snapped.map(|(cell, _)| cell), snapped.map_or(0.0, |(_, meters)| meters));
        Ok(Group {
            position,
            count,
            moved,
            deadline: f64::NEG_INFINITY,
            status: Status::NoRoute,
            refuge: None,
            needed_speed: None,
            own,
            start,
        })
    };
    counted.into_par_iter().map(place).collect()
}

fn from_points(features: &Features) -> Result<Vec<(Point, f64)>> {
    let has_counts = features.items.iter().any(|item| item.attribute(&COUNT_COLUMNS).is_some());
    let mut counted = Vec::new();
    for (number, item) in (1..).zip(&features.items) {
        let name = &features.name;
        if item.parts.is_empty() || item.parts.iter().any(|part| !matches!(part, Part::Point(_))) {
            refuse!(
                "{name}: feature {number} is not a point; people are points, or a raster of counts"
            );
        }
        let text = item.attribute(&COUNT_COLUMNS).unwrap_or_default();
        let each = match text.parse::<f64>() {
            _ if !has_counts => 1.0,
            Ok(count) if (0.0..1e12).contains(&count) => count / item.parts.len() as f64,
            _ => refuse!(
                "{name}: feature {number} has `{text}` for its count of people, which must be a number from 0"
            ),
        };
        counted.extend(item.points().map(|point| (point, each)));
    }
    Ok(counted)
}

/// A cell that is larger than the study's is split evenly, so the total is kept on any grid.
fn from_raster(raster: &Raster<f64>, scene: &Scene<'_>) -> Result<Vec<(Point, f64)>> {
    let both = raster.frame.transform.zip(scene.frame.transform);
    let pieces = both.map_or([1; 2], |(ours, grid)| {
        [0, 1].map(|axis| {
            (ours.cell_size()[axis] / grid.cell_size()[axis] - 1e-6).ceil().max(1.0) as usize
        })
    });
    // A bare matrix lies on the hazard's own grid.
    let placement = both.map_or(scene.hazard_placement(), |(ours, _)| ours);
    let mut counted = Vec::new();
    for cell in raster.frame.shape.cells().filter(|&cell| raster.values[cell].abs() > 0.0) {
        let count = raster.values[cell];
        if !(0.0..1e12).contains(&count) {
            refuse!(
                "{}: row {}, column {} holds {count} people; if that means no data, the file must declare it",
                raster.frame.name,
                cell.row,
                cell.col
            );
        }
        for piece in 0..pieces[0] * pieces[1] {
            let [across, down] = [(piece % pieces[0], pieces[0]), (piece / pieces[0], pieces[1])]
                .map(|(at, of)| (at as f64 + 0.5) / of as f64);
            counted.push((
                placement.apply([cell.col as f64 + across, cell.row as f64 + down]),
                count / (pieces[0] * pieces[1]) as f64,
            ));
        }
    }
    Ok(counted)
}
