//! The question for everyone at once.

use std::path::Path;

use sandtide::unit::Mask;
use sandtide::{Cell, Engine, Grid, NO_PLACE, Routes};

use super::people::{self, Group};
use super::scene::Scene;
use super::{Layers, Study, Summary};
use crate::place::Layer;
use crate::{Inputs, Place, Result};

/// Three walks and three runs in meters a second, from the USGS Pedestrian Evacuation Analyst. Here
/// they are true speeds on the flat.
pub const SPEEDS: [f64; 6] = [0.91, 1.22, 1.52, 1.79, 2.68, 3.85];

/// What becomes of someone who leaves at the study's delay. The numbers are those of `status.tif`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Status {
    /// In a refuge already.
    Safe = 1,
    /// The hazard never cuts the way out.
    NoHurry = 2,
    /// In time.
    GetsOut = 3,
    /// There is a way out, but it is too late for it.
    Trapped = 4,
    /// There is no way out at any time.
    NoRoute = 5,
}

impl Status {
    /// From best to worst.
    pub const ALL: [Self; 5] =
        [Self::Safe, Self::NoHurry, Self::GetsOut, Self::Trapped, Self::NoRoute];

    /// As the outputs spell it.
    pub fn name(self) -> &'static str {
        ["safe", "no hurry", "gets out", "trapped", "no route"][self as usize - 1]
    }

    /// Red, green and blue, after Okabe and Ito's palette for color-blind readers.
    pub fn color(self) -> [u8; 3] {
        [[0, 158, 115], [190, 228, 210], [245, 226, 122], [213, 94, 0], [30, 30, 30]]
            [self as usize - 1]
    }

    /// Whether they end up safe.
    pub fn survives(self) -> bool {
        !matches!(self, Self::Trapped | Self::NoRoute)
    }

    pub(super) fn of(is_safe: bool, deadline: f64, delay: f64) -> Self {
        match deadline {
            _ if is_safe => Self::Safe,
            f64::INFINITY => Self::NoHurry,
            f64::NEG_INFINITY => Self::NoRoute,
            _ if delay < deadline => Self::GetsOut,
            _ => Self::Trapped,
        }
    }
}

/// A study's results. In the grids, ground that is not walkable is nodata.
#[derive(Debug)]
#[non_exhaustive]
pub struct Evacuation {
    /// The study's grid, and what lies on it.
    pub layers: Layers,
    /// Leave before this minute. +∞ is no hurry, and −∞ no route.
    pub deadline: Grid<f64>,
    /// Minutes to safety, ignoring the hazard.
    pub walk: Grid<f64>,
    /// A [`Status`], or 0 for nodata.
    pub status: Grid<u8>,
    /// The slowest of the [`SPEEDS`] that gets out, or +∞ if none does.
    pub needed_speed: Grid<f64>,
    /// In the order of the input. A raster's cells are split where they are larger than the grid's.
    pub people: Vec<Group>,
    /// Whether the people were given as points.
    pub people_are_points: bool,
    /// The totals.
    pub summary: Summary,
    /// Each cell's next step, as a position in the three by three cells around it.
    steps: Grid<u8>,
}

impl Evacuation {
    /// The next cell on the route that stays open longest. A refuge has none, and nor does a cell
    /// without a route.
    pub fn next(&self, cell: Cell) -> Option<Cell> {
        let step = usize::from(self.steps[cell]);
        Some(Cell::new(cell.row + step / 3 - 1, cell.col + step % 3 - 1))
            .filter(|&next| next != cell)
    }
}

impl Study {
    /// Finds every cell's deadline, and what becomes of the `people`: a file of points, or a raster of
    /// counts.
    pub fn evacuate(
        &self,
        people: Option<&Path>,
        inputs: &mut Inputs,
        engine: &Engine,
    ) -> Result<Evacuation> {
        let (scene, layer) =
            Scene::build(self, people.map(|path| Place::File(path.into())).as_ref(), inputs)?;
        let mut groups = layer
            .as_ref()
            .map(|layer| people::gather(layer, &scene))
            .transpose()?
            .unwrap_or_default();
        let costs = scene.costs(self.speed)?;
        let (deadline, routes) = scene.deadline(&costs).routes(engine)?;
        let mut deadline = deadline.times;
        if layer.is_some() {
            settle(&scene, &deadline, &routes, &mut groups, inputs)?;
        } else {
            scene.warn_if_unmodeled(
                scene.frame.shape.cells().filter(|&cell| deadline[cell] > f64::NEG_INFINITY),
                inputs,
            );
        }
        let steps = Grid::from_fn(scene.frame.shape, |cell| {
            let next = routes.next(cell).unwrap_or(cell);
            (3 * (next.row + 1 - cell.row) + next.col + 1 - cell.col) as u8
        })?;
        drop(routes);
        let mut walk =
            sandtide::spread(scene.ground(&costs), &scene.safe).inward().field(engine)?.times;
        drop(costs);
        let mut needed_speed = needed_speeds(&scene, &mut groups, engine)?;

        let is_walkable = |cell| scene.factors[cell] > 0.0;
        let status = Grid::from_fn(scene.frame.shape, |cell| {
            match is_walkable(cell) || scene.is_safe(cell) {
                true => Status::of(scene.is_safe(cell), deadline[cell], self.delay) as u8,
                false => 0,
            }
        })?;
        for cell in scene.frame.shape.cells().filter(|&cell| !is_walkable(cell)) {
            (deadline[cell], walk[cell], needed_speed[cell]) = (f64::NAN, f64::NAN, f64::NAN);
        }
        let stranded: f64 =
            groups.iter().filter(|group| group.start.is_none()).map(|group| group.count).sum();
        if stranded > 0.0 {
            inputs.warn(format!("{stranded:.0} people have no route, because they can reach no walkable ground within {} m; see --snap", self.snap));
        }
        let summary = Summary::new(
            &scene,
            people.map(|path| (path, &groups[..])),
            (&status, &deadline),
            inputs,
        );
        let people_are_points = matches!(layer, Some(Layer::Features(_)));
        Ok(Evacuation {
            layers: scene.into_layers(),
            steps,
            deadline,
            walk,
            status,
            needed_speed,
            people: groups,
            people_are_points,
            summary,
        })
    }
}

/// Gives each group its deadline, its status and its refuge.
fn settle(
    scene: &Scene<'_>,
    deadlines: &Grid<f64>,
    routes: &Routes<f64>,
    groups: &mut [Group],
    inputs: &mut Inputs,
) -> Result<()> {
    let (nearest, refuges) = (
        routes.nearest()?,
        scene.safe.cells().map(|cell| scene.safety.refuge[cell]).collect::<Vec<_>>(),
    );
    let mut walked = Mask::new(scene.frame.shape)?;
    for group in groups {
        let is_safe = scene.is_safe(group.own);
        group.deadline = group.deadline_by(deadlines, scene.study.speed, scene);
        group.status = Status::of(is_safe, group.deadline, scene.study.delay);
        let reached = group
            .start
            .map(|start| nearest[start])
            .filter(|&place| place != NO_PLACE)
            .map(|place| refuges[place as usize]);
        group.refuge = if is_safe { Some(scene.safety.refuge[group.own]) } else { reached }
            .map(|refuge| refuge as usize);
        let mut next = group.start;
        while let Some(cell) = next.filter(|&cell| !walked.contains(cell)) {
            walked.insert(cell);
            next = routes.next(cell);
        }
    }
    scene.warn_if_unmodeled(walked.cells(), inputs);
    Ok(())
}

fn needed_speeds(scene: &Scene<'_>, groups: &mut [Group], engine: &Engine) -> Result<Grid<f64>> {
    let mut needed = Grid::filled(scene.frame.shape, f64::INFINITY)?;
    for (index, speed) in SPEEDS.into_iter().enumerate() {
        let deadlines = scene.deadline(&scene.costs(speed)?).field(engine)?.times;
        let in_time = needed
            .values_mut()
            .iter_mut()
            .zip(deadlines.values())
            .filter(|(_, deadline)| scene.study.delay < **deadline);
        in_time.for_each(|(needed, _)| *needed = needed.min(speed));
        for group in groups
            .iter_mut()
            .filter(|group| scene.study.delay < group.deadline_by(&deadlines, speed, scene))
        {
            group.needed_speed.get_or_insert(index);
        }
    }
    Ok(needed)
}
