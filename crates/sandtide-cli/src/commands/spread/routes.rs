//! Where a spread's routes start, and where they lead.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use sandtide::unit::Mask;
use sandtide::{Cell, Grid, Routes};
use sandtide_draw::words::figure;
use sandtide_files::Outputs;
use sandtide_formats::encode::RouteFile;
use sandtide_geo::{Frame, GroundSizes, Outline, Pixel, Region, Sample};
use serde_json::{Value, json};

use crate::job::{Job, Report};

/// A straight line on the grid bends on the globe, so it gets a point at least every so many cells.
const LONGEST_LINE: f64 = 16.0;

/// Where one route leads.
pub struct Target {
    label: f64,
    /// Of the target's cells, the one that is reached first.
    cell: Cell,
    time: f64,
}

impl Target {
    /// None, if there is no route.
    pub fn cells<F: Sample>(&self, routes: &Routes<F>) -> sandtide::Result<Vec<Cell>> {
        Ok(routes.route(self.cell)?.map_or(Vec::new(), |route| route.cells))
    }

    fn line<F: Sample>(
        &self,
        routes: &Routes<F>,
        sizes: &GroundSizes,
    ) -> sandtide::Result<Vec<Pixel>> {
        let mut line = Vec::new();
        for corner in self.cells(routes)?.into_iter().map(Pixel::center_of) {
            let from = line.last().copied().unwrap_or(corner);
            let to = sizes.nearest_turn(from, corner);
            let pieces = (from.distance(to) / LONGEST_LINE).ceil();
            line.extend(
                (1..pieces as u32)
                    .map(|piece| from.toward(to, f64::from(piece) / pieces))
                    .chain([to]),
            );
        }
        Ok(line)
    }
}

/// Tells each route, and stages their file if it has a `path`. Only one is held at a time.
pub fn trace<F: Sample>(
    routes: &Routes<F>,
    targets: &[Target],
    (frame, sizes): (&Frame, &GroundSizes),
    path: Option<&Path>,
    outputs: &mut Outputs,
    job: &mut Job,
) -> Result<Report> {
    let (mut text, mut all) = (String::new(), Vec::new());
    let mut follow = |target: &Target| -> sandtide_geo::Result<(Vec<Pixel>, Value)> {
        let (&Target { label, time, .. }, line) = (target, target.line(routes, sizes)?);
        let length = (!line.is_empty()).then(|| sizes.length(line.iter().copied()));
        text += &match length {
            Some(length) => format!(
                "Route to place {label}: length {}, time {}.\n",
                figure(length),
                figure(time)
            ),
            None => format!("No route to place {label}.\n"),
        };
        let status = if length.is_some() { "reached" } else { "no route" };
        let properties =
            json!({ "place": label, "status": status, "length": length, "time": time });
        all.push(properties.clone());
        Ok((line, properties))
    };
    match path {
        Some(path) => job.noting(|_, notes| {
            outputs.stage(path, |out| {
                let mut file = RouteFile::new(out, frame, notes)?;
                for target in targets {
                    let (line, properties) = follow(target)?;
                    file.add(line, properties)?;
                }
                file.finish()
            })
        })?,
        None => targets.iter().try_for_each(|target| follow(target).map(drop))?,
    }
    Ok(Report { text, json: all.into() })
}

/// The label of each source cell, in reading order. Where places overlap, the first one's.
pub fn labels_of(sources: &Mask, regions: &[Region], frame: &Frame) -> Result<Vec<f64>> {
    let mut labels = Grid::filled(frame.shape, f64::NAN)?;
    Region::locate(regions, frame, Outline::IfNeeded, &mut (), |row, cols, label| {
        for col in cols {
            labels[(row, col)] =
                if labels[(row, col)].is_nan() { label } else { labels[(row, col)] };
        }
    })?;
    let mut listed = Vec::with_capacity(sources.count());
    listed.extend(sources.cells().map(|cell| labels[cell]));
    Ok(listed)
}

/// In the order of their labels.
pub fn targets<F: Sample>(
    regions: &[Region],
    frame: &Frame,
    times: &Grid<F>,
) -> Result<Vec<Target>> {
    let mut targets = BTreeMap::new();
    Region::locate(regions, frame, Outline::IfNeeded, &mut (), |row, cols, label| {
        for cell in cols.map(|col| Cell::new(row, col)) {
            let time = times[cell].into();
            let known = targets.entry(label.to_bits()).or_insert(Target { label, cell, time });
            if time < known.time {
                (known.cell, known.time) = (cell, time);
            }
        }
    })?;
    let mut targets: Vec<Target> = targets.into_values().collect();
    targets.sort_by(|a, b| a.label.total_cmp(&b.label));
    Ok(targets)
}
