//! A town under one hazard, ready for questions.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;
use sandtide::Engine;
use sandtide_geo::{Frame, Pixel, Raster};

use crate::description::delay::Delay;
use crate::description::study::Description;
use crate::error::{Error, Result};
use crate::exposure::exposed::Exposure;
use crate::exposure::person::Person;
use crate::exposure::threat::Threat;
use crate::geometry::runs::Runs;
use crate::ground::terrain::{Ground, Ways};
use crate::hazard::gates::Gates;
use crate::hazard::times::Hazard;
use crate::note::Note;
use crate::pace::Pace;
use crate::people::groups::{Group, People};
use crate::refuges::kept::{Refuge, Refuges};
use crate::refuges::listing::{Listing, Safe, usual_capacity_column};
use crate::search::answers::Search;
use crate::search::cells::OnCells;
use crate::search::roads::OnRoads;
use crate::support::ids::PieceId;
use crate::town::Town;
use crate::traffic::links::Links;
use crate::units::Minutes;

/// A town, one hazard on it or none, and the refuges that follow from both.
pub struct Scene {
    /// It may have other scenes too.
    pub town: Arc<Town>,
    /// What it is asked.
    pub description: Description,
    pub(crate) exposure: Exposure,
    /// One for each group.
    pub(crate) persons: Vec<Person>,
    /// Along roads.
    pub(crate) links: Option<Arc<Links>>,
}

/// The groups that travel at one pace, by their positions.
pub(crate) struct Cohort {
    pub pace: Pace,
    pub members: Vec<usize>,
}

impl Scene {
    /// Reads a hazard onto a town. That takes time in proportion to its cells or its roads, and its people.
    pub fn new(
        town: Arc<Town>,
        hazard: Option<Hazard>,
        description: Description,
        notes: &mut Vec<Note>,
    ) -> Result<Arc<Self>> {
        let description = Self::settled(description, &town, hazard.as_ref())?;
        let layout = &town.ground.layout;
        let gates =
            hazard.map(|hazard| Gates::new(hazard, layout, &description, notes)).transpose()?;
        Self::behind(gates, town, description, notes)
    }

    /// With what the files settle, which the record shows.
    pub(crate) fn settled(
        description: Description,
        town: &Town,
        hazard: Option<&Hazard>,
    ) -> Result<Description> {
        let mut description = description.checked()?;
        if let Delay::File(path) = &description.hazard.delay {
            return Err(Error::UnreadCurve(path.display().to_string()));
        }
        if let Some(hazard) = hazard {
            description.hazard.hazard_unit = Some(hazard.unit);
            let given = description.plan.capacity_column.take();
            let has_counts = town.people.is_some() && !description.people.are_uncounted;
            let usual = usual_capacity_column(&town.safe).filter(|_| has_counts);
            description.plan.capacity_column = given.or(usual);
        }
        Ok(description)
    }

    /// Fails unless it has a refuge.
    pub(crate) fn behind(
        gates: Option<Gates>,
        town: Arc<Town>,
        description: Description,
        notes: &mut Vec<Note>,
    ) -> Result<Arc<Self>> {
        let threat = Threat {
            gates: gates.map(Arc::new),
            climb: description.hazard.climb,
            is_on_cells: town.ground.layout.is_walked,
            surprise: None,
        };
        let scene = Self::under(threat, town, &[], description, notes)?;
        scene.exposure.refuges.account(scene.goal(), scene.ground(), &scene.description, notes)?;
        Ok(Arc::new(scene))
    }

    /// It may be left with no refuge. Any `sites` are refuges besides the town's.
    pub(crate) fn under(
        threat: Threat,
        town: Arc<Town>,
        sites: &[Safe],
        description: Description,
        notes: &mut Vec<Note>,
    ) -> Result<Self> {
        let ground = &town.ground;
        let safe = town.safe.iter().chain(sites);
        let listing =
            Listing::new(safe, &ground.layout, threat.gates.as_deref(), &description, notes)?;
        let refuges = Refuges::new(listing, ground);
        let exposure = Exposure::new(Arc::clone(ground), threat, refuges, description.budget)?;
        let groups = town.people.as_ref().map_or(&[][..], |people| &people.groups);
        let person = |group: &Group| {
            Person::new(ground.frame().to_pixel(group.position), group.snap, &exposure)
        };
        let persons: Vec<Person> = groups.par_iter().map(person).collect();
        let links = Links::new(&exposure, &persons).map(Arc::new);
        Ok(Self { town, description, exposure, persons, links })
    }

    /// The same waypoints, links and refuges, under another threat and at other delays.
    pub(crate) fn surprised(&self, threat: Threat, delay: Delay) -> Self {
        let exposure = self.exposure.under(threat);
        let mut persons = self.persons.clone();
        for person in &mut persons {
            person.gate = exposure.threat.gate_at(person.pixel);
        }
        let mut description = self.description.clone();
        description.hazard.delay = delay;
        Self {
            town: Arc::clone(&self.town),
            description,
            exposure,
            persons,
            links: self.links.clone(),
        }
    }

    pub(crate) fn search<'a>(&'a self, engine: &'a Engine) -> Box<dyn Search + 'a> {
        let exposure = &self.exposure;
        match (&self.ground().ways, exposure.roads()) {
            (Ways::Cells(surface), _) => Box::new(OnCells {
                exposure,
                surface,
                corners: self.description.ground.corners.into(),
                engine,
            }),
            (_, roads) => {
                Box::new(OnRoads { exposure, roads: roads.expect("roads have stretches") })
            }
        }
    }

    /// The town's.
    pub fn ground(&self) -> &Ground {
        &self.town.ground
    }

    /// The study's grid, on which its rasters and positions lie.
    pub fn frame(&self) -> &Frame {
        self.ground().frame()
    }

    /// `None` if no people were given.
    pub fn people(&self) -> Option<&People> {
        self.town.people.as_ref()
    }

    pub(crate) fn groups(&self) -> &[Group] {
        self.people().map_or(&[], |people| &people.groups)
    }

    /// That of the group at a position: its own, or else the study's.
    #[inline]
    pub(crate) fn delay_of(&self, group: usize) -> Cow<'_, Delay> {
        let own = self.people().and_then(|all| all.departures.delay_of(all.groups[group].feature));
        own.map_or(Cow::Borrowed(&self.description.hazard.delay), |own| Cow::Owned(own.into()))
    }

    pub(crate) fn pace_of(&self, group: usize) -> Pace {
        let Group { mode, speed, .. } = self.groups()[group];
        Pace { mode, speed }
    }

    /// The one that the rasters are for.
    pub(crate) fn usual_pace(&self) -> Pace {
        Pace { mode: self.ground().modes[0], speed: self.description.ground.speed }
    }

    /// The last has the usual pace, even if no one travels at it.
    pub(crate) fn cohorts(&self) -> Vec<Cohort> {
        let mut by_pace = BTreeMap::<_, Vec<usize>>::new();
        for group in 0..self.groups().len() {
            by_pace.entry(self.pace_of(group).key()).or_default().push(group);
        }
        let usual = self.usual_pace().key();
        let members = by_pace.remove(&usual).unwrap_or_default();
        let all = by_pace.into_iter().chain([(usual, members)]);
        all.map(|(key, members)| Cohort { pace: Pace::of_key(key), members }).collect()
    }

    /// That of a piece's road, or else the road's number from 1.
    pub(crate) fn name_of(&self, piece: PieceId) -> String {
        let (links, (network, _)) =
            self.links.as_ref().zip(self.exposure.roads()).expect("it has pieces");
        let street = links.pieces[piece].street;
        match &*network.road_of(street).name {
            "" => (network.streets[street].feature + 1).to_string(),
            name => name.into(),
        }
    }

    pub(crate) fn has_capacities(&self) -> bool {
        self.description.plan.capacity_column.is_some()
    }

    /// What a place where walks end is called: a refuge, or without a hazard a place.
    pub fn goal(&self) -> &'static str {
        if self.gates().is_some() { "refuge" } else { "place" }
    }

    pub(crate) fn gates(&self) -> Option<&Gates> {
        self.exposure.threat.gates.as_deref()
    }

    /// The minute at which each cell is taken, without the margin, on a grid that need not be the study's.
    /// +∞ and nodata mean never.
    pub fn hazard(&self) -> Option<&Raster<f64>> {
        self.gates().map(|gates| &gates.raster)
    }

    /// When the hazard takes a position, without the margin, or +∞.
    pub fn hazard_at(&self, pixel: Pixel) -> Minutes {
        self.gates().map_or(Minutes::INFINITY, |gates| gates.arrival_at(pixel))
    }

    /// The hazard's first and last time as given.
    pub fn hazard_range(&self) -> Option<[Minutes; 2]> {
        self.gates()?.range
    }

    /// Those that can be entered, by their ids.
    pub fn refuges(&self) -> &[Refuge] {
        &self.exposure.refuges.items
    }

    /// For each refuge, the cell of it that is nearest to its middle, and how many cells it has.
    pub fn refuge_markers(&self) -> Vec<(Pixel, usize)> {
        self.exposure.refuges.markers()
    }

    /// The cells that show each refuge.
    pub fn refuge_cells(&self) -> &Runs {
        &self.exposure.refuges.cells
    }
}
