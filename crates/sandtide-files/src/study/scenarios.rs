//! From a table of scenarios to their study. Their layers are read only while they are needed.

use std::path::Path;

use sandtide_draw::Basemap;
use sandtide_formats::ScenarioRow;
use sandtide_study::{
    Delay, Description, Error as StudyError, Evacuation, Hazard, Input, Scenario, Source,
    Threatening, Town, evacuate_all,
};

use super::questions::Run;
use super::reading::Reader;
use crate::{Error, Result, hash};

/// Some scenarios, and where their layers come from.
pub struct Scenarios<'a> {
    /// Each with what messages call it.
    pub rows: Vec<(Scenario, String)>,
    /// Gives the hazard and any barriers of the one at a position.
    pub sources: &'a mut dyn FnMut(usize) -> Result<(Source, Option<Source>)>,
}

impl Run<'_> {
    /// Those in the description's table.
    pub(super) fn evacuate_table(
        &mut self,
        mut description: Description,
    ) -> Result<(Evacuation, Option<Basemap>)> {
        let input = description.plan.scenarios.as_mut().expect("it has a table");
        let Some(Source::File(path)) = input.source.take() else {
            return Err(Error::NotATable(input.name.clone()));
        };
        let (table, hash) = self.inputs.hashing(|inputs| inputs.scenarios(&path, self.notes))?;
        input.hash = hash;
        let folder = path.parent().unwrap_or(Path::new(""));
        let mut rows = Vec::new();
        let mut sources = Vec::new();
        for row in table {
            let place = format!("{}: line {}", path.display(), row.line);
            let (scenario, own) = self
                .of_row(row, folder)
                .map_err(|cause| Error::InScenario { place: place.clone(), cause: cause.into() })?;
            rows.push((scenario, place));
            sources.push(own);
        }
        self.evacuate_each(
            description,
            Scenarios { rows, sources: &mut |index| Ok(sources[index].clone()) },
        )
    }

    fn of_row(
        &mut self,
        row: ScenarioRow,
        folder: &Path,
    ) -> Result<(Scenario, (Source, Option<Source>))> {
        let mut delay = (!row.delay.is_empty()).then(|| row.delay.parse::<Delay>()).transpose()?;
        if let Some(Delay::File(path)) = &mut delay {
            *path = folder.join(&path);
        }
        if let Some(delay) = &mut delay {
            Reader { inputs: self.inputs, notes: self.notes }.delay(delay)?;
        }
        let barriers = match (!row.barriers.is_empty()).then(|| row.barriers.parse()).transpose()? {
            Some(Source::File(path)) => Some(Source::File(folder.join(path))),
            other => other,
        };
        let scenario =
            Scenario { name: row.name, weight: row.weight, is_yearly: row.is_yearly, delay };
        Ok((scenario, (Source::File(folder.join(row.hazard)), barriers)))
    }

    /// The description's own `scenarios` only lend their name to the record.
    pub fn evacuate_each(
        &mut self,
        description: Description,
        scenarios: Scenarios,
    ) -> Result<(Evacuation, Option<Basemap>)> {
        let mut description = self.with_reading(description).checked()?;
        let (rows, places): (Vec<Scenario>, Vec<String>) = scenarios.rows.into_iter().unzip();
        let named = |index: usize, cause: Error| Error::InScenario {
            place: places[index].clone(),
            cause: cause.into(),
        };
        let time = description.hazard.hazard_time.clone();
        let mut read = |reader: &mut Reader, index: usize| {
            let (hazard, barriers) = (scenarios.sources)(index)?;
            let mut hazard = Input::from(hazard);
            let mut barriers = barriers.map(Input::from);
            let layers = Threatening {
                hazard: reader.hazard(&mut hazard, time.as_ref())?,
                barriers: reader.barriers(barriers.as_mut_slice())?.pop(),
            };
            Result::Ok((layers, [hazard.hash, barriers.and_then(|own| own.hash)]))
        };

        // A bad row is refused before any work begins.
        let mut reader = Reader { inputs: self.inputs, notes: self.notes };
        let mut hashes =
            Vec::from_iter(description.plan.scenarios.iter().map(|input| input.hash.clone()));
        let mut first = None;
        for index in 0..rows.len() {
            self.engine.report(index as f64 / rows.len() as f64).map_err(StudyError::from)?;
            let (layers, own) = read(&mut reader, index).map_err(|cause| named(index, cause))?;
            hashes.extend(own);
            first = first.or(Some(layers.hazard));
        }
        if let Some(input) = &mut description.plan.scenarios {
            input.hash = Some(hash::of_hashes(&hashes));
        }
        reader.delay(&mut description.hazard.delay)?;
        let picture = reader.picture(&mut description.report.basemap)?;
        let layers = reader.layers(&mut description, first.as_ref())?;

        let mut notes = Vec::new();
        let first = first.map(|layer| Hazard::new(layer, &description, &mut notes)).transpose();
        let first = first.map_err(|cause| named(0, cause.into()))?;
        let town = Town::new(layers, first.as_ref(), &description, &mut notes)?;
        drop(first);
        let mut failure = None;
        let load = &mut |index| {
            // What there is to say of its files has been said.
            let layers = read(&mut Reader { inputs: self.inputs, notes: &mut Vec::new() }, index);
            layers.map(|(layers, _)| layers).map_err(|cause| {
                failure = Some(named(index, cause));
                StudyError::Unloaded
            })
        };
        let found = evacuate_all(&town, &rows, load, &description, self.engine, &mut notes);
        self.notes.extend(notes.into_iter().map(Into::into));
        let evacuation = found.map_err(|error| match error {
            StudyError::InScenario { index, cause } => named(index, (*cause).into()),
            other => failure.unwrap_or(other.into()),
        })?;
        let basemap = picture
            .map(|picture| Basemap::new(picture, &evacuation.scene, self.notes))
            .transpose()?;
        Ok((evacuation, basemap))
    }
}
