//! The demo's made-up coastal town: a beach, a river with two bridges, a low road, a hill and a tower.
//!
//! Positions here are meters east and south of the top left corner.

use std::fmt::Write;
use std::path::Path;

use anyhow::Result;
use sandtide::{Cell, Grid, Shape};
use sandtide_files::{Inputs, Outputs};
use sandtide_formats::Options;
use sandtide_formats::encode::RouteFile;
use sandtide_geo::{Budget, Frame, Pixel, Size, Transform};
use serde_json::json;

/// East and south.
type Point = [f64; 2];

const CELL: f64 = 10.0;
const SIZE: Point = [2400.0, 2000.0];
/// In UTM zone 10, far out at sea, so that no one takes it for a real place.
const CORNER: Point = [300_000.0, 5_000_000.0];
const HILL: Point = [2150.0, 450.0];
const TOWER: Point = [1100.0, 1750.0];
/// How far east each bridge is, and the height of its deck.
const BRIDGES: [(f64, f64); 2] = [(700.0, 2.5), (1500.0, 5.0)];
/// North of the river and south of it, each from the north.
const STREETS: [[&str; 4]; 2] = [
    ["Alder Street", "Birch Street", "Cedar Street", "Dock Street"],
    ["Elm Street", "Fir Street", "Gull Street", "Heron Street"],
];
/// From the west.
const AVENUES: [&str; 7] = [
    "Low Road",
    "2nd Avenue",
    "3rd Avenue",
    "4th Avenue",
    "5th Avenue",
    "6th Avenue",
    "7th Avenue",
];
const RASTERS: [&str; 3] = ["elevation.tif", "land-cover.tif", "arrival.tif"];
const ROADS: &str = "roads.geojson";
const CLASSES: &str = "class,factor\n1,water\n2,sand\n3,developed\n4,heavy brush\n";

fn shore(south: f64) -> f64 {
    260.0 + 50.0 * (south / 330.0).sin()
}

fn river(east: f64) -> f64 {
    1050.0 + 70.0 * (east / 260.0).sin()
}

fn height([east, south]: Point) -> f64 {
    let inland = east - shore(south);
    let bump = |distance: f64, width: f64| (-(distance / width).powi(2)).exp();
    let dune = 1.5 * bump(inland - 90.0, 40.0) - 1.4 * bump(inland - 230.0, 80.0);
    let hill = 38.0 * bump((east - HILL[0]).hypot(south - HILL[1]), 380.0);
    let land = (inland / 30.0).clamp(-5.0, 2.0) + inland.max(0.0) / 420.0 + dune + hill;
    let valley = land - (land + 2.0).max(0.0) * bump(south - river(east), 45.0);
    let deck = BRIDGES.iter().find(|(at, _)| (east - at - CELL / 2.0).abs() < CELL);
    deck.map_or(valley, |&(_, deck)| valley.max(deck.min(land + 1.0)))
}

fn class([east, south]: Point) -> f64 {
    match east - shore(south) {
        inland if inland < 0.0 || (south - river(east)).abs() < 35.0 => 1.0,
        ..130.0 => 2.0,
        _ if east < 1750.0 => 3.0,
        _ => 4.0,
    }
}

fn roads() -> Vec<(&'static str, Vec<Point>)> {
    let mut roads = vec![("Hill Road", vec![[1700.0, 450.0], HILL])];
    for ((north, south), streets) in [(250.0, 850.0), (1250.0, 1850.0)].into_iter().zip(STREETS) {
        for (block, name) in (0..).zip(streets) {
            let at = north + 200.0 * f64::from(block);
            roads.push((name, vec![[500.0, at], [1700.0, at]]));
        }
        for (block, name) in (0..).zip(AVENUES) {
            let at = 500.0 + 200.0 * f64::from(block);
            roads.push((name, vec![[at, north], [at, south]]));
        }
    }
    for ((east, _), name) in BRIDGES.into_iter().zip(["Low Bridge", "High Bridge"]) {
        roads.push((name, vec![[east, 850.0], [east, 1250.0]]));
    }
    roads
}

/// Households on a lattice that the golden ratio keeps from looking regular, and bathers.
fn people() -> impl Iterator<Item = (Point, u32)> {
    let scattered =
        |index: u32| [(f64::from(index) * 0.618_034).fract(), (f64::from(index) + 0.5) / 700.0];
    let homes = (0..700)
        .map(move |index| (scattered(index), 1 + index % 4))
        .map(|([x, y], count)| ([460.0 + 1260.0 * x, 220.0 + 1660.0 * y], count));
    let bathers = (0..30)
        .map(|index| 130.0 + 60.0 * f64::from(index))
        .map(|south| ([shore(south) + 40.0, south], 3));
    homes.chain(bathers).filter(|&([east, south], _)| (south - river(east)).abs() > 90.0)
}

/// Writes the town's layers.
pub fn write(folder: &Path) -> Result<()> {
    let xy = |[east, south]: Point| format!("{:.0},{:.0}", CORNER[0] + east, CORNER[1] - south);
    let refuges = format!("name,x,y\nHill,{}\nTower,{}\n", xy(HILL), xy(TOWER));
    let mut residents = String::from("x,y,people\n");
    people().try_for_each(|(point, count)| writeln!(residents, "{},{count}", xy(point)))?;
    let tables =
        [("refuges.csv", &*refuges), ("residents.csv", &residents), ("classes.csv", CLASSES)];
    let frame = Frame {
        transform: Some(Transform::north_up(CORNER.into(), Size::square(CELL))),
        crs: Some("EPSG:32610".parse()?),
        ..Frame::bare(Shape::new((SIZE[1] / CELL) as usize, (SIZE[0] / CELL) as usize)?)
    };
    refuse_to_replace_others(folder, &tables, &frame)?;

    let mut outputs = Outputs::default();
    for (name, value) in RASTERS.into_iter().zip([height, class]) {
        let at_center = |cell: Cell| {
            value([cell.col, cell.row].map(|index| (index as f64 + 0.5) * CELL)) as f32
        };
        outputs.stage_raster(
            &folder.join(name),
            &frame,
            &Grid::from_fn(frame.shape, at_center)?,
            None,
            &mut Vec::new(),
        )?;
    }
    outputs.stage(&folder.join(ROADS), |out| {
        let mut file = RouteFile::new(out, &frame, &mut Vec::new())?;
        let center = |[east, south]: Point| {
            Pixel::center_of(Cell::new((south / CELL) as usize, (east / CELL) as usize))
        };
        roads().into_iter().try_for_each(|(name, points)| {
            file.add(points.into_iter().map(center), json!({ "name": name }))
        })?;
        file.finish()
    })?;
    tables.into_iter().try_for_each(|(name, text)| outputs.stage_text(&folder.join(name), text))?;
    Ok(outputs.commit()?)
}

/// The files have such ordinary names that they could be the user's own.
fn refuse_to_replace_others(folder: &Path, tables: &[(&str, &str)], frame: &Frame) -> Result<()> {
    let text_of = |name: &str| std::fs::read_to_string(folder.join(name)).unwrap_or_default();
    let is_the_town = |name: &str| {
        let mut inputs =
            Inputs::new(Options { budget: Budget { bytes: 1e8 }, ..Options::default() });
        inputs
            .raster::<f32>(&folder.join(name), &mut Vec::new())
            .is_ok_and(|raster| raster.frame.transform == frame.transform)
    };
    let tables = tables.iter().map(|&(name, text)| (name, text_of(name) == text));
    let roads =
        (ROADS, text_of(ROADS).matches(r#""properties":{"name":"#).count() == roads().len());
    let files =
        RASTERS.map(|name| (name, is_the_town(name))).into_iter().chain(tables).chain([roads]);
    let mut foreign = files.filter(|&(_, is_ours)| !is_ours).map(|(name, _)| folder.join(name));
    match foreign.find(|path| path.exists()) {
        Some(path) => Err(sandtide_files::Error::NotOurs(path).into()),
        None => Ok(()),
    }
}
