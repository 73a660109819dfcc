//! From a description's inputs to a study's layers. Each input keeps its name, and gets its hash.

use sandtide_formats::{Columns, RoadsWanted, Wanted, minutes_of_dates};
use sandtide_geo::{Column, Extent, Features, Layer, Picture, Place, Raster};
use sandtide_study::{
    Classes, Closures, Cover, Delay, Description, GroundOptions, HazardTime, Input, LandCover,
    Layers, Meters, Minutes, PeopleOptions, RoadClass, RoadSpeeds, Source, Speed, WayRules,
};

use crate::error::InFile;
use crate::{Error, Inputs, Note, Result, hash};

const NAMES: Columns = Columns::Where(sandtide_geo::is_name_column);

pub(super) struct Reader<'a> {
    pub inputs: &'a mut Inputs,
    pub notes: &'a mut Vec<Note>,
}

impl Reader<'_> {
    pub fn hazard(&mut self, input: &mut Input, time: Option<&HazardTime>) -> Result<Layer> {
        let Some(HazardTime::Column(column)) = time else {
            return self.layer(input, &Wanted::default());
        };
        let mut layer = self.layer(input, &Wanted::of(Columns::All))?;
        if let Layer::Features(perimeters) = &mut layer {
            self.count_dates_from_first(perimeters, column).in_file(input.name.as_ref())?;
        }
        Ok(layer)
    }

    pub fn barriers(&mut self, inputs: &mut [Input]) -> Result<Vec<Place>> {
        self.places(inputs, &Wanted::placed(Columns::None))
    }

    /// If it names a table, it becomes the curve in that.
    pub fn delay(&mut self, delay: &mut Delay) -> Result<()> {
        if let Delay::File(path) = delay {
            let points = self.inputs.departures(path, self.notes)?;
            let points = points.into_iter().map(|(minute, share)| (Minutes(minute), share));
            *delay = Delay::of_points(points.collect()).in_file(path)?;
        }
        Ok(())
    }

    /// If a column holds dates, they become durations.
    fn count_dates_from_first(&mut self, perimeters: &mut Features, name: &str) -> Result<()> {
        let Some(column) = perimeters.attributes.named(name) else { return Ok(()) };
        let fields = Vec::from_iter((0..perimeters.count()).map(|row| column.get(row).trim()));
        let Some(minutes) = minutes_of_dates(&fields)? else { return Ok(()) };
        let mut durations = Column::new(name);
        for (row, minute) in minutes.into_iter().enumerate() {
            durations.set(row, &format!("{minute}min"));
        }
        perimeters.attributes.columns = vec![durations];
        let file = perimeters.name.clone();
        self.notes.push(sandtide_formats::Note::CountsFromFirst { file }.into());
        Ok(())
    }

    /// The roads come last, since the other layers tell where they matter.
    pub fn layers(
        &mut self,
        description: &mut Description,
        hazard: Option<&Layer>,
    ) -> Result<Layers> {
        let Description { hazard: threat, ground, people, plan, travel, .. } = description;
        let mut layers = Layers::default();
        if let Some(input) = &mut plan.closures {
            layers.closures = Some(self.closures(input)?);
        }
        if let Some(input) = &mut ground.elevation {
            layers.elevation = Some(self.raster(input)?);
        }
        if let Some((raster, classes)) = ground.land_cover.as_mut().zip(ground.classes.as_mut()) {
            layers.land_cover =
                Some(LandCover { raster: self.raster(raster)?, classes: self.classes(classes)? });
        }
        if let Some(input) = &mut ground.road_speeds {
            let column = ground.road_column.as_deref().unwrap_or("highway");
            layers.road_speeds = Some(self.road_speeds(input, column)?);
        }
        layers.barriers = self.barriers(&mut ground.barriers)?;
        layers.safe = self.places(&mut threat.safe, &Wanted::of(Columns::All))?;
        layers.safe.extend(self.places(&mut travel.to, &Wanted::of(NAMES))?);
        layers.people = self.people(people)?;
        layers.candidates = self.places(&mut plan.candidates, &Wanted::default())?;
        layers.zones = self.places(plan.zones.as_mut_slice(), &Wanted::of(NAMES))?.pop();
        let wanted = of_roads(layers.road_area(hazard), ground);
        if let Some(input) = &mut ground.roads {
            layers.roads = Some(self.layer(input, &wanted)?);
        }
        Ok(layers)
    }

    /// The picture in one file, or in a raster for each band.
    pub fn picture(&mut self, inputs: &mut [Input]) -> Result<Option<Picture>> {
        if let [input] = inputs
            && let Some(Source::File(path)) = input.source.clone()
        {
            return self.read(input, |_, inputs, notes| inputs.picture(&path, notes)).map(Some);
        }
        let bands =
            inputs.iter_mut().map(|input| self.raster(input)).collect::<Result<Vec<_>>>()?;
        Ok((!bands.is_empty()).then(|| Picture::from_bands(&bands)).transpose()?)
    }

    fn read<T>(
        &mut self,
        input: &mut Input,
        read: impl FnOnce(Source, &mut Inputs, &mut Vec<Note>) -> Result<T>,
    ) -> Result<T> {
        let source = input.source.take().expect("a description is read only once");
        let of_given = hash::of_given(&source);
        let (value, of_files) = self.inputs.hashing(|inputs| read(source, inputs, self.notes))?;
        input.hash = of_files.or(of_given);
        Ok(value)
    }

    fn layer(&mut self, input: &mut Input, wanted: &Wanted) -> Result<Layer> {
        self.read(input, |source, inputs, notes| inputs.layer_of(source, wanted, notes))
    }

    fn raster(&mut self, input: &mut Input) -> Result<Raster<f64>> {
        self.read(input, |source, inputs, notes| inputs.raster_of(source, notes))
    }

    fn places(&mut self, inputs: &mut [Input], wanted: &Wanted) -> Result<Vec<Place>> {
        let place = |input| {
            self.read(input, |source, inputs, notes| inputs.place_of(source, wanted, notes))
        };
        inputs.iter_mut().map(place).collect()
    }

    /// A shapefile without its table has lost any counts that it had.
    fn people(&mut self, options: &mut PeopleOptions) -> Result<Option<Place>> {
        let known = self.notes.len();
        let place =
            self.places(options.people.as_mut_slice(), &Wanted::placed(Columns::All))?.pop();
        let needs_counts = options.people_column.is_none() && !options.are_uncounted;
        for note in self.notes[known..].iter().filter(|_| needs_counts) {
            if let Note::Format(sandtide_formats::Note::NoDbf { file, .. }) = note {
                return Err(Error::NoCounts(file.clone()));
            }
        }
        Ok(place)
    }

    fn closures(&mut self, input: &mut Input) -> Result<Closures> {
        if matches!(input.source, Some(Source::Roads)) {
            return Ok(Closures::Roads);
        }
        match self.layer(input, &Wanted::placed(NAMES))? {
            Layer::Features(features) => Ok(Closures::Barriers(features.into())),
            Layer::Raster(raster) => Err(Error::NotShapes(raster.frame.name)),
        }
    }

    fn classes(&mut self, input: &mut Input) -> Result<Classes> {
        let mut classes = Classes::new(input.name.clone());
        let mut add = |class, text: &str, number| classes.insert(class, Cover::new(text, number)?);
        self.read(input, |source, inputs, notes| match source {
            Source::File(path) => inputs.classes(&path, notes)?.into_iter().try_for_each(|row| {
                let added = add(row.class, &row.text, row.number);
                added.map_err(|cause| Error::InLine { line: row.line, cause }).in_file(&path)
            }),
            Source::Table(name, rows) => rows.into_iter().try_for_each(|row| {
                let class = row.class.parse().map_err(|_| Error::NotATable(name.clone()))?;
                Ok(add(class, &row.text, row.number)?)
            }),
            other => Err(Error::NotATable(other.name())),
        })?;
        Ok(classes)
    }

    /// `column` is the roads' that holds their classes.
    fn road_speeds(&mut self, input: &mut Input, column: &str) -> Result<RoadSpeeds> {
        let mut speeds = RoadSpeeds::new(input.name.clone());
        self.read(input, |source, inputs, notes| match source {
            Source::File(path) => {
                inputs.road_speeds(&path, column, notes)?.into_iter().try_for_each(|row| {
                    let speed = Speed(row.speed);
                    let width = row.width.map(Meters);
                    let added = speeds
                        .insert(&row.class, RoadClass { speed, capacity: row.capacity, width });
                    added.map_err(|cause| Error::InLine { line: row.line, cause }).in_file(&path)
                })
            }
            Source::Table(_, rows) => rows.into_iter().try_for_each(|row| {
                let speed = Speed(row.number.unwrap_or(f64::NAN));
                Ok(speeds.insert(&row.class, RoadClass { speed, capacity: None, width: None })?)
            }),
            other => Err(Error::NotATable(other.name())),
        })?;
        Ok(speeds)
    }
}

fn of_roads(within: Option<Extent>, ground: &GroundOptions) -> Wanted {
    let WayRules { may_use, stops } = WayRules::of(ground.modes());
    Wanted {
        columns: if ground.road_column.is_some() {
            Columns::All
        } else {
            Columns::Where(sandtide_study::is_road_column)
        },
        roads: Some(RoadsWanted {
            within,
            class_of: sandtide_study::class_of,
            may_use,
            stops,
            keys: sandtide_study::road_keys().collect(),
        }),
        needs_places: true,
    }
}
