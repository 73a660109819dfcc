//! A random town as plain data, which a test changes before it is studied.

use std::sync::Arc;

use fastrand::Rng;
use geo::{Coord, Geometry, LineString, Point};
use sandtide::{Cell, Engine, Grid, Shape};
use sandtide_geo::{Column, Features, Frame, Layer, Raster, Size, Transform};
use sandtide_study::{Description, Evacuation, Hazard, Layers, Minutes, Scene, Town};

/// Junctions along each side, and about the meters between two.
const SIDE: usize = 5;
const BLOCK: f64 = 80.0;
/// The meters of a cell of the hazard, and along each side of it.
const CELL: f64 = 20.0;
pub const WIDTH: f64 = (SIDE + 1) as f64 * BLOCK;

#[derive(Clone)]
pub struct Plan {
    /// The south-west corner of the hazard.
    pub corner: Coord,
    pub times: Grid<f64>,
    pub heights: Option<Grid<f64>>,
    pub roads: Vec<Vec<Coord>>,
    /// Streets between neighboring junctions that were not built.
    pub unbuilt: Vec<Vec<Coord>>,
    pub barriers: Vec<Vec<Coord>>,
    pub refuges: Vec<Coord>,
    /// Each with its people.
    pub homes: Vec<(Coord, u32)>,
    /// What each home's count is multiplied by.
    pub crowding: f64,
    pub description: Description,
}

impl Plan {
    /// Homes and refuges stand at junctions. One seed in four lets people leave the roads, and one in three has hills.
    pub fn new(seed: u64) -> Self {
        let rng = &mut Rng::with_seed(seed);
        let (roads, unbuilt) = streets(rng).into_iter().partition::<Vec<_>, _>(|_| rng.u8(..5) > 0);
        let mut junctions = Vec::from_iter(roads.iter().map(|road| road[0]));
        junctions.dedup();
        rng.shuffle(&mut junctions);
        let homes = junctions.split_off(2).into_iter().map(|at| (at, rng.u32(1..9))).collect();

        let shape = Shape::new((WIDTH / CELL) as usize, (WIDTH / CELL) as usize).unwrap();
        let time = |cell: Cell| match rng.u8(..10) {
            0 => f64::INFINITY,
            _ => 2.0 + 0.2 * cell.col as f64 + 3.0 * rng.f64(),
        };
        let times = Grid::from_fn(shape, time).unwrap();
        let heights = (seed % 3 == 1).then(|| Grid::from_fn(shape, |_| 4.0 * rng.f64()).unwrap());
        let mut description = Description::default();
        description.hazard.delay = Minutes(1.0 + 2.0 * rng.f64()).into();
        description.ground.off_road = (seed % 4 == 3).then_some(0.4);
        let corner = Coord::zero();
        Self {
            corner,
            times,
            heights,
            roads,
            unbuilt,
            barriers: Vec::new(),
            refuges: junctions,
            homes,
            crowding: 1.0,
            description,
        }
    }

    /// Moves everything but the rasters.
    pub fn move_shapes(&mut self, moved: impl Fn(Coord) -> Coord) {
        let lines = self.roads.iter_mut().chain(&mut self.barriers).flatten();
        let homes = self.homes.iter_mut().map(|(at, _)| at);
        for point in lines.chain(&mut self.refuges).chain(homes) {
            *point = moved(*point);
        }
    }

    /// Puts each home and each refuge some way off its junction.
    pub fn step_off_the_roads(&mut self, rng: &mut Rng) {
        for point in self.homes.iter_mut().map(|(at, _)| at).chain(&mut self.refuges) {
            *point = *point + jitter(rng, 30.0);
        }
    }

    pub fn raster(&self, values: &Grid<f64>) -> Raster<f64> {
        let origin = self.corner + Coord { x: 0.0, y: WIDTH };
        let transform = Some(Transform::north_up(origin, Size::square(CELL)));
        Raster::new(Frame { transform, ..Frame::bare(values.shape()) }, values.clone())
    }

    pub fn hazard(&self) -> Hazard {
        Hazard::new(Layer::Raster(self.raster(&self.times)), &self.description, &mut Vec::new())
            .unwrap()
    }

    pub fn layers(&self) -> Layers {
        let lines = |lines: &[Vec<Coord>]| {
            features(lines.iter().map(|line| LineString(line.clone()).into()))
        };
        let mut people = features(self.homes.iter().map(|&(at, _)| Point(at).into()));
        let counts = people.attributes.columns.push_mut(Column::new("people"));
        for (row, (_, count)) in self.homes.iter().enumerate() {
            counts.set(row, &(f64::from(*count) * self.crowding).to_string());
        }
        let refuges = features(self.refuges.iter().map(|&at| Point(at).into()));
        let barriers =
            (!self.barriers.is_empty()).then(|| Layer::Features(lines(&self.barriers)).into());
        Layers {
            roads: Some(Layer::Features(lines(&self.roads))),
            barriers: Vec::from_iter(barriers),
            safe: vec![Layer::Features(refuges).into()],
            people: Some(Layer::Features(people).into()),
            elevation: self.heights.as_ref().map(|heights| self.raster(heights)),
            ..Layers::default()
        }
    }

    pub fn town(&self, layers: Layers) -> Arc<Town> {
        Town::new(layers, Some(&self.hazard()), &self.description, &mut Vec::new()).unwrap()
    }

    /// Puts its hazard on any town.
    pub fn evacuate_from(&self, town: Arc<Town>) -> Evacuation {
        let notes = &mut Vec::new();
        let scene = Scene::new(town, Some(self.hazard()), self.description.clone(), notes).unwrap();
        scene.evacuate(&Engine::default(), notes).unwrap()
    }

    pub fn evacuate(&self) -> Evacuation {
        self.evacuate_from(self.town(self.layers()))
    }

    /// For each home.
    pub fn deadlines(&self) -> Vec<f64> {
        deadlines_of(&self.evacuate())
    }
}

pub fn deadlines_of(evacuation: &Evacuation) -> Vec<f64> {
    evacuation.outcomes.iter().map(|outcome| outcome.deadline.0).collect()
}

pub fn is_near(a: f64, b: f64, slack: f64) -> bool {
    a == b || (a - b).abs() < slack
}

fn jitter(rng: &mut Rng, meters: f64) -> Coord {
    Coord { x: rng.f64() - 0.5, y: rng.f64() - 0.5 } * meters
}

/// From each junction to the next one east, and north, with a bend on the way.
fn streets(rng: &mut Rng) -> Vec<Vec<Coord>> {
    let at =
        |index: usize| Coord { x: (index % SIDE + 1) as f64, y: (index / SIDE + 1) as f64 } * BLOCK;
    let junctions = Vec::from_iter((0..SIDE * SIDE).map(|index| at(index) + jitter(rng, 20.0)));
    let mut streets = Vec::new();
    for (index, &from) in junctions.iter().enumerate() {
        let east = junctions.get(index + 1).filter(|_| (index + 1) % SIDE > 0);
        for &to in east.into_iter().chain(junctions.get(index + SIDE)) {
            streets.push(vec![from, (from + to) / 2.0 + jitter(rng, 10.0), to]);
        }
    }
    streets
}

fn features(geometries: impl Iterator<Item = Geometry>) -> Features {
    let mut features = Features::default();
    geometries.for_each(|geometry| features.push(Some(geometry)));
    features
}
