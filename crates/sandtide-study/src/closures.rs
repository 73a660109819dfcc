//! What each bridge or road is worth: who is trapped without it.

use sandtide::Engine;
use sandtide_geo::{Features, Layer, Part, Place};

use crate::ways::Walk;
use crate::{Departure, Error, Evacuation, Layers, Note, Result, Scene, Settings};

/// What to lose, one at a time.
#[derive(Debug)]
pub enum Closures {
    /// Each feature becomes a barrier.
    Barriers(Box<Features>),
    /// Each road is taken away.
    Roads,
}

/// The study without one bridge or road.
#[derive(Clone, Debug)]
pub struct Closure {
    /// The feature's name, or its number from 1.
    pub name: String,
    /// In all.
    pub trapped: f64,
    /// Its shape, in the hazard's system.
    pub parts: Vec<Part>,
}

impl Evacuation {
    /// The worst first. `layers` are those that the scene was made of.
    pub(crate) fn closures(
        &self,
        closures: &Closures,
        layers: &Layers,
        engine: &Engine,
        notes: &mut Vec<Note>,
    ) -> Result<Vec<Closure>> {
        let features = match (closures, &layers.roads) {
            (Closures::Barriers(features), _) => features,
            (Closures::Roads, Some(Layer::Features(roads))) => roads,
            (Closures::Roads, _) => return Err(Error::NoRoadsToClose),
        };
        let placed = features.clone().into_system_of(self.scene.frame(), notes)?;
        let mut more = vec![0.0; features.count()];
        let mut to_rerun: Vec<usize> =
            (0..features.count()).filter(|&index| !placed.parts_of(index).is_empty()).collect();
        if let (Closures::Roads, Some(network)) = (closures, self.scene.network()) {
            for cohort in self.scene.cohorts(self.departure) {
                network.close_each(&self.scene, self.departure, &cohort, &mut more, engine)?;
            }
            to_rerun = network.only_ways_in().into_iter().map(|road| road as usize).collect();
        }
        for (done, &index) in to_rerun.iter().enumerate() {
            engine.report(done as f64 / to_rerun.len() as f64)?;
            let (mut layers, name) = (
                layers.clone(),
                format!(
                    "{}'s feature {}",
                    features.name,
                    sandtide_geo::excerpt(&features.name_of(index))
                ),
            );
            match (closures, &mut layers.roads) {
                (Closures::Roads, Some(Layer::Features(roads))) => roads.clear(index),
                _ => layers
                    .barriers
                    .push(Place::from(Layer::Features(features.only(index, name.clone())))),
            }
            let has_no_road =
                matches!(&layers.roads, Some(Layer::Features(roads)) if roads.parts().is_empty());
            if has_no_road && self.scene.settings().off_road.is_none() {
                more[index] = self
                    .people()
                    .filter(|(group, outcome)| group.shelter.is_none() && outcome.status.survives())
                    .map(|(group, _)| group.count)
                    .sum();
            } else if placed
                .only(index, name.clone())
                .burn(self.scene.frame(), sandtide_geo::Outline::Always, &mut (), |_, _, _| {})
                .is_err()
            {
                notes.push(Note::ClosureOffGrid(name));
            } else {
                more[index] =
                    self.rerun(layers, &name, &engine.quiet(), notes)? - self.summary.trapped();
            }
        }
        let closure = |(index, more): (usize, f64)| Closure {
            name: features.name_of(index),
            trapped: self.summary.trapped() + more,
            parts: placed.parts_of(index).to_vec(),
        };
        let mut closures: Vec<Closure> = more.into_iter().enumerate().map(closure).collect();
        closures.sort_by(|a, b| b.trapped.total_cmp(&a.trapped));
        Ok(closures)
    }

    /// The trapped on other layers. Of their notes, it passes on only that the barrier `name` closes nothing.
    fn rerun(
        &self,
        layers: Layers,
        name: &str,
        engine: &Engine,
        notes: &mut Vec<Note>,
    ) -> Result<f64> {
        let (settings, mut own) =
            (Settings { may_lose_refuges: true, ..self.scene.settings().clone() }, Vec::new());
        let scene = Scene::new(layers, settings, &mut own)?;
        notes.extend(
            own.into_iter()
                .filter(|note| matches!(note, Note::IdleBarrier { layer, .. } if layer == name)),
        );
        scene.trapped(self.departure, engine)
    }
}

impl Scene {
    fn trapped(&self, departure: Departure, engine: &Engine) -> Result<f64> {
        let mut trapped = 0.0;
        for cohort in self.cohorts(departure) {
            let walk = Walk::at(cohort.speed);
            let deadlines = self.ways().deadlines(&self.site, walk, engine)?;
            let groups = cohort.members.iter().map(|&index| &self.groups()[index]);
            trapped += groups
                .filter(|group| !self.fate(group, &deadlines, walk, departure).1.survives())
                .fold(0.0, |sum, group| sum + group.count);
        }
        Ok(trapped)
    }
}
