//! From a description to its answer, the same for the command, the page and Python.

use std::num::NonZeroUsize;
use std::sync::Arc;

use sandtide::Engine;
use sandtide_draw::Basemap;
use sandtide_study::{
    Description, Evacuation, Hazard, HazardOptions, ReadingOptions, Scene, Town, Travel,
};

use super::reading::Reader;
use crate::{Inputs, Note, Result};

/// What a run works with.
pub struct Run<'a> {
    /// Reads its files.
    pub inputs: &'a mut Inputs,
    /// Does its searches.
    pub engine: &'a Engine,
    /// Takes what there is to say.
    pub notes: &'a mut Vec<Note>,
}

impl Run<'_> {
    /// Reads the files, builds the town, and puts the hazard on it if there is one.
    pub fn scene(&mut self, description: Description) -> Result<Arc<Scene>> {
        let mut description = self.with_reading(description).checked()?;
        let mut reader = Reader { inputs: self.inputs, notes: self.notes };
        reader.delay(&mut description.hazard.delay)?;
        let HazardOptions { hazard, hazard_time, .. } = &mut description.hazard;
        let hazard =
            hazard.as_mut().map(|input| reader.hazard(input, hazard_time.as_ref())).transpose()?;
        let layers = reader.layers(&mut description, hazard.as_ref())?;
        self.noting(|_, notes| {
            let hazard = hazard.map(|layer| Hazard::new(layer, &description, notes)).transpose()?;
            let town = Town::new(layers, hazard.as_ref(), &description, notes)?;
            Scene::new(town, hazard, description, notes)
        })
    }

    /// With the basemap, if there is one.
    pub fn evacuate(&mut self, description: Description) -> Result<(Evacuation, Option<Basemap>)> {
        if description.plan.scenarios.is_some() {
            return self.evacuate_table(description);
        }
        let (scene, basemap) = self.scene_with_basemap(description)?;
        Ok((self.noting(|engine, notes| scene.evacuate(engine, notes))?, basemap))
    }

    /// The same for travel times.
    pub fn travel(&mut self, description: Description) -> Result<(Travel, Option<Basemap>)> {
        let (scene, basemap) = self.scene_with_basemap(description)?;
        Ok((self.noting(|engine, notes| scene.travel(engine, notes))?, basemap))
    }

    fn scene_with_basemap(
        &mut self,
        mut description: Description,
    ) -> Result<(Arc<Scene>, Option<Basemap>)> {
        let mut reader = Reader { inputs: self.inputs, notes: self.notes };
        let picture = reader.picture(&mut description.report.basemap)?;
        let scene = self.scene(description)?;
        let basemap =
            picture.map(|picture| Basemap::new(picture, &scene, self.notes)).transpose()?;
        Ok((scene, basemap))
    }

    /// Records how the files are read.
    pub(super) fn with_reading(&self, description: Description) -> Description {
        let options = self.inputs.options();
        let reading = ReadingOptions {
            band: options.band.and_then(NonZeroUsize::new),
            variable: options.variable.clone(),
            crs: options.crs.as_ref().map(ToString::to_string),
        };
        Description { reading, budget: options.budget, ..description }
    }

    fn noting<T>(
        &mut self,
        work: impl FnOnce(&Engine, &mut Vec<sandtide_study::Note>) -> sandtide_study::Result<T>,
    ) -> Result<T> {
        let mut new = Vec::new();
        let result = work(self.engine, &mut new);
        self.notes.extend(new.into_iter().map(Note::from));
        Ok(result?)
    }
}
