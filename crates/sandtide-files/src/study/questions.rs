//! From a request to its answer, the same for the command and for Python.

use std::sync::Arc;

use sandtide::Engine;
use sandtide_draw::Basemap;
use sandtide_formats::{Columns, Wanted};
use sandtide_geo::{Layer, Picture};
use sandtide_study::{
    Closures, Departure, Evacuation, Layers, REFUGE_COLUMNS, Scene, Settings, Travel,
};

use super::Request;
use crate::{Error, Inputs, Note, Result, Source};

/// What an evacuation study is asked, besides who gets out.
#[derive(Debug, Default)]
pub struct Questions {
    /// Where to build this many.
    pub add_refuges: Option<usize>,
    /// What to lose, one at a time.
    pub closures: Option<ClosureSource>,
}

/// Where the closures come from.
#[derive(Clone, Debug)]
pub enum ClosureSource {
    /// The study's own.
    Roads,
    /// A layer's features.
    Features(Source),
}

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
    /// Reads the files, and puts the layers together.
    pub fn scene(&mut self, request: Request, settings: Settings) -> Result<Arc<Scene>> {
        let layers = request.read(&settings, self.inputs, self.notes)?;
        self.scene_of(layers, settings)
    }

    /// With the basemap, if there is one: a file, or a raster for each band.
    pub fn evacuate(
        &mut self,
        mut request: Request,
        settings: Settings,
        departure: Departure,
        questions: Questions,
    ) -> Result<(Evacuation, Option<Basemap>)> {
        let picture =
            Source::picture(std::mem::take(&mut request.basemap), self.inputs, self.notes)?;
        let closures = questions.closures.map(|source| self.closures(source)).transpose()?;
        let layers = request.read(&settings, self.inputs, self.notes)?;
        // Each closure starts from the layers again.
        let closures = closures.map(|closures| (closures, layers.clone()));
        let scene = self.scene_of(layers, settings)?;
        let basemap = self.basemap(picture, &scene)?;
        let evacuation = self.noting(|engine, notes| {
            let mut evacuation = scene.evacuate(departure, engine, notes)?;
            questions
                .add_refuges
                .map_or(Ok(()), |count| evacuation.add_refuges(count, engine, notes))?;
            closures.map_or(Ok(()), |(closures, layers)| {
                evacuation.try_closures(&closures, &layers, engine, notes)
            })?;
            Ok(evacuation)
        })?;
        Ok((evacuation, basemap))
    }

    /// The same for travel times.
    pub fn travel(
        &mut self,
        mut request: Request,
        settings: Settings,
        speed: f64,
        bands: &[f64],
    ) -> Result<(Travel, Option<Basemap>)> {
        let picture =
            Source::picture(std::mem::take(&mut request.basemap), self.inputs, self.notes)?;
        let scene = self.scene(request, settings)?;
        let basemap = self.basemap(picture, &scene)?;
        Ok((self.noting(|engine, notes| scene.travel(speed, bands, engine, notes))?, basemap))
    }

    fn scene_of(&mut self, layers: Layers, settings: Settings) -> Result<Arc<Scene>> {
        let settings = Settings { budget: self.inputs.options().budget, ..settings };
        self.noting(|_, notes| Scene::new(layers, settings, notes))
    }

    fn basemap(&mut self, picture: Option<Picture>, scene: &Scene) -> Result<Option<Basemap>> {
        Ok(picture.map(|picture| Basemap::new(picture, scene, self.notes)).transpose()?)
    }

    fn closures(&mut self, source: ClosureSource) -> Result<Closures> {
        let ClosureSource::Features(source) = source else { return Ok(Closures::Roads) };
        let wanted = Wanted { columns: Columns::Keys(REFUGE_COLUMNS), ..Wanted::default() };
        match source.into_layer(&wanted, self.inputs, self.notes)? {
            Layer::Features(features) => Ok(Closures::Barriers(features.into())),
            Layer::Raster(raster) => Err(Error::NotShapes(raster.frame.name)),
        }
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
