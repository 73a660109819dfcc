//! Places in words, by the streets and the refuges near them.

use std::cell::OnceCell;

use sandtide_geo::{Coord, Pixel, tidy};
use sandtide_study::{Scene, compass};

use crate::report::Sheet;
use crate::words::{length, named};

/// In meters from a street's line: on it, or near it.
const ON: f64 = 25.0;
const NEAR: f64 = 250.0;

/// In meters across and down the map.
type Spot = [f64; 2];

/// Words the places of one scene.
pub struct Gazetteer<'a> {
    scene: &'a Scene,
    sheet: Sheet<'a>,
    /// A cell's width and height.
    meters: [f64; 2],
    streets: OnceCell<Vec<(String, Vec<Spot>)>>,
    refuges: OnceCell<Vec<(&'a str, Spot)>>,
}

/// As a place is written on the command line.
pub fn coordinates(point: Coord) -> String {
    format!("{},{}", tidy(point.x), tidy(point.y))
}

impl<'a> Gazetteer<'a> {
    /// It does no work until it is asked.
    pub fn new(scene: &'a Scene) -> Self {
        let sheet = Sheet::new(scene.frame());
        let meters = sheet.cells.meters(scene.ground().sizes());
        Self { scene, sheet, meters, streets: OnceCell::new(), refuges: OnceCell::new() }
    }

    /// Such as "on Broadway at Roosevelt Drive". Far from any named street, it is "450 m north of the School".
    pub fn place(&self, point: Coord) -> String {
        let spot = self.spot(self.scene.frame().to_pixel(point));
        match self.nearest_street(spot, "") {
            Some((street, meters)) if meters <= ON => match self.by_street(spot, street) {
                Some(crossing) => format!("on {street} {crossing}"),
                None => format!("on {street}, {}", self.by_refuge(spot)),
            },
            Some((street, _)) => format!("near {street}"),
            None => self.by_refuge(spot),
        }
    }

    /// The same if a named street is near.
    pub fn by_streets(&self, point: Coord) -> Option<String> {
        let spot = self.spot(self.scene.frame().to_pixel(point));
        self.nearest_street(spot, "").map(|_| self.place(point))
    }

    /// A feature with its place, such as "Broadway at Roosevelt Drive". One that has only a number gets the `noun`.
    pub fn feature(&self, noun: &str, name: &str, point: Coord) -> String {
        let name = named(noun, if name.is_empty() { "an unnamed road" } else { name });
        let spot = self.spot(self.scene.frame().to_pixel(point));
        match self.by_street(spot, &name) {
            Some(crossing) => format!("{name} {crossing}"),
            None => format!("{name} ({})", self.by_refuge(spot)),
        }
    }

    fn spot(&self, pixel: Pixel) -> Spot {
        let [x, y] = self.sheet.cells.place(pixel);
        [x * self.meters[0], y * self.meters[1]]
    }

    /// By any street but the one that it is `on`.
    fn by_street(&self, spot: Spot, on: &str) -> Option<String> {
        let (street, meters) = self.nearest_street(spot, on)?;
        Some(format!("{} {street}", if meters <= ON { "at" } else { "near" }))
    }

    fn nearest_street(&self, spot: Spot, other_than: &str) -> Option<(&str, f64)> {
        let streets = self.streets.get_or_init(|| {
            let all = self.scene.ground().streets();
            let with_names = all.iter().filter(|street| !street.name.is_empty());
            let spots = |points: &[Pixel]| points.iter().map(|&pixel| self.spot(pixel)).collect();
            with_names.map(|street| (named("road", &street.name), spots(&street.points))).collect()
        });
        let mut nearest = None;
        let mut least = NEAR;
        for (name, line) in streets.iter().filter(|(name, _)| name != other_than) {
            for &[from, to] in line.array_windows() {
                let meters = distance_to_edge(spot, from, to);
                if meters < least {
                    least = meters;
                    nearest = Some((&**name, meters));
                }
            }
        }
        nearest
    }

    /// Of a large refuge it is the middle that counts.
    fn by_refuge(&self, spot: Spot) -> String {
        let refuges = self.refuges.get_or_init(|| {
            let all = self.scene.refuges().iter().zip(self.scene.refuge_markers());
            let marked = all.filter(|(_, (_, cells))| *cells > 0);
            marked.map(|(refuge, (at, _))| (&*refuge.name, self.spot(at))).collect()
        });
        let away = |at: Spot| (spot[0] - at[0]).hypot(spot[1] - at[1]);
        let Some(&(name, at)) = refuges.iter().min_by(|a, b| away(a.1).total_cmp(&away(b.1)))
        else {
            return "far from every refuge".into();
        };
        let name = named(self.scene.goal(), name);
        if away(at) <= ON {
            return format!("at {name}");
        }
        let from_top = (spot[0] - at[0]).atan2(at[1] - spot[1]).to_degrees();
        let bearing = from_top - self.sheet.north(self.meters).unwrap_or(0.0);
        format!("{} {} of {name}", length(away(at)), compass(bearing))
    }
}

pub(crate) fn distance_to_edge(spot: Spot, from: Spot, to: Spot) -> f64 {
    let along = [to[0] - from[0], to[1] - from[1]];
    let off = [spot[0] - from[0], spot[1] - from[1]];
    let squared = along[0] * along[0] + along[1] * along[1];
    let share = ((off[0] * along[0] + off[1] * along[1]) / squared.max(1e-30)).clamp(0.0, 1.0);
    let rest = [off[0] - share * along[0], off[1] - share * along[1]];
    (rest[0] * rest[0] + rest[1] * rest[1]).sqrt()
}
