//! The scenarios, read a few at a time so that memory does not grow with their number.

use std::sync::Arc;

use rayon::prelude::*;
use sandtide::Engine;
use sandtide_geo::{Backdrop, Layer, Place, Region};

use crate::description::delay::Delay;
use crate::description::study::Description;
use crate::error::{Error, Result};
use crate::exposure::threat::Threat;
use crate::ground::barriers::Barriers;
use crate::hazard::gates::Gates;
use crate::hazard::times::Hazard;
use crate::note::Note;
use crate::scene::Scene;
use crate::town::{Makings, Town};

/// A row of a table of scenarios.
#[derive(Clone, Debug)]
pub struct Scenario {
    /// What results call it.
    pub name: String,
    /// How likely it is beside the others.
    pub weight: f64,
    /// Whether that is how often it comes in a year.
    pub is_yearly: bool,
    /// In place of the study's.
    pub delay: Option<Delay>,
}

/// A scenario's layers.
pub struct Threatening {
    /// As a study's hazard is given.
    pub hazard: Layer,
    /// Besides the study's own.
    pub barriers: Option<Place>,
}

/// Gives the layers of the scenario at a position.
pub(crate) type Load<'a> = dyn FnMut(usize) -> Result<Threatening> + 'a;

pub(crate) struct Scenarios<'a> {
    pub rows: &'a [Scenario],
    pub town: &'a Arc<Town>,
    /// As it was given.
    pub description: &'a Description,
    pub load: &'a mut Load<'a>,
    pub engine: &'a Engine,
}

/// One of them, once it is read.
pub(crate) struct Loaded {
    pub index: usize,
    /// Its share of all the weights.
    pub weight: f64,
    pub gates: Gates,
    pub barriers: Option<Region>,
    /// With its own delay.
    pub description: Description,
}

impl Scenarios<'_> {
    /// Does some `work` on each of some, side by side, and gives the results to `take` in order. An error names its scenario.
    pub fn each<T: Send>(
        &mut self,
        indices: &[usize],
        notes: &mut Vec<Note>,
        work: &(dyn Fn(Loaded, &mut Vec<Note>) -> Result<T> + Sync),
        take: &mut dyn FnMut(T) -> Result<()>,
    ) -> Result<()> {
        let Self { rows, town, description, engine, .. } = *self;
        // On the grid, one scenario takes all the threads, and much memory.
        let at_once = if town.ground.walks_lines() { 2 * rayon::current_num_threads() } else { 1 };
        let all: f64 = rows.iter().map(|row| row.weight).sum();
        for (done, batch) in (0..).step_by(at_once).zip(indices.chunks(at_once)) {
            engine.report(done as f64 / indices.len() as f64)?;
            let read = batch.iter().map(|&index| Ok((index, (self.load)(index)?)));
            let one = |(index, layers): (usize, Threatening)| {
                let row = &rows[index];
                let mut notes = Vec::new();
                let loaded = Loaded::new(
                    index,
                    row,
                    row.weight / all,
                    layers,
                    town,
                    description,
                    &mut notes,
                );
                let found = loaded.and_then(|loaded| work(loaded, &mut notes));
                Ok((
                    found.map_err(|cause| Error::InScenario { index, cause: cause.into() })?,
                    notes,
                ))
            };
            let found: Vec<Result<_>> =
                read.collect::<Result<Vec<_>>>()?.into_par_iter().map(one).collect();
            for result in found {
                let (found, mut own_notes) = result?;
                notes.append(&mut own_notes);
                take(found)?;
            }
        }
        Ok(())
    }

    /// The same for all, where there is nothing new to say of them.
    pub fn all<T: Send>(
        &mut self,
        work: &(dyn Fn(Loaded) -> Result<T> + Sync),
        take: &mut dyn FnMut(T),
    ) -> Result<()> {
        let indices = Vec::from_iter(0..self.rows.len());
        let take = &mut |found| {
            take(found);
            Ok(())
        };
        self.each(&indices, &mut Vec::new(), &|loaded, _| work(loaded), take)
    }
}

impl Loaded {
    fn new(
        index: usize,
        row: &Scenario,
        weight: f64,
        layers: Threatening,
        town: &Town,
        description: &Description,
        notes: &mut Vec<Note>,
    ) -> Result<Self> {
        let hazard = Hazard::new(layers.hazard, description, notes)?;
        let mut description = description.clone();
        description.hazard.delay = row.delay.clone().unwrap_or(description.hazard.delay);
        let description = Scene::settled(description, town, Some(&hazard))?;
        let gates = Gates::new(hazard, &town.ground.layout, &description, notes)?;
        let backdrop = Backdrop {
            frame: town.ground.frame(),
            values: None,
            elevation: town.ground.elevation(),
        };
        let barriers =
            layers.barriers.map(|place| place.into_region(backdrop, notes)).transpose()?;
        Ok(Self { index, weight, gates, barriers, description })
    }

    /// What the town is made of in this scenario.
    pub fn makings(&self, town: &Town) -> Makings {
        let mut makings = town.makings.clone().expect("a town with scenarios keeps them");
        makings.ground.barriers.extend(self.barriers.clone());
        makings
    }

    /// The scene of its own study.
    pub fn own_scene(self, town: &Arc<Town>, notes: &mut Vec<Note>) -> Result<Arc<Scene>> {
        let town = match self.barriers {
            Some(_) => town.rebuilt(self.makings(town), &self.description, notes)?,
            None => Arc::clone(town),
        };
        Scene::behind(Some(self.gates), town, self.description, notes)
    }

    /// The `common` scene of all scenarios, as this one turns out.
    pub fn surprise(self, common: &Scene) -> Result<Scene> {
        surprise(common, Arc::new(self.gates), self.barriers, self.description.hazard.delay)
    }
}

pub(crate) fn surprise(
    common: &Scene,
    gates: Arc<Gates>,
    barriers: Option<Region>,
    delay: Delay,
) -> Result<Scene> {
    let barriers = barriers
        .map(|region| Barriers::new(vec![region], &common.ground().layout, &mut Vec::new()));
    let surprise = barriers.transpose()?.map(Arc::new);
    Ok(common.surprised(
        Threat { gates: Some(gates), surprise, ..common.exposure.threat.clone() },
        delay,
    ))
}
