//! All of a study that no hazard changes.

use std::sync::Arc;

use sandtide_geo::Region;

use crate::description::study::Description;
use crate::error::{Error, Result};
use crate::ground::terrain::{Ground, GroundLayers};
use crate::hazard::times::Hazard;
use crate::layers::given::{Closures, Layers};
use crate::layers::regions::Regions;
use crate::note::Note;
use crate::people::groups::People;
use crate::people::zones::Zones;
use crate::refuges::listing::Safe;

/// A ground with its people, and the places that were given. It is built once, for any number of hazards.
pub struct Town {
    /// Where one can go.
    pub ground: Arc<Ground>,
    /// `None` if no people were given.
    pub people: Option<People>,
    pub(crate) safe: Vec<Safe>,
    pub(crate) candidates: Vec<Region>,
    pub(crate) zones: Option<Zones>,
    pub(crate) closures: Option<Closures>,
    /// They are kept if closures or scenarios may have to build the ground again.
    pub(crate) makings: Option<Makings>,
}

/// What a town's ground and people are made of.
#[derive(Clone)]
pub(crate) struct Makings {
    pub ground: GroundLayers,
    pub people: Option<Region>,
}

impl Town {
    /// A hazard only lends the town its system and its grid, and is what the places `cell:` and `nodata` speak
    /// of. Without one, the first raster does, or else the first shapes.
    pub fn new(
        layers: Layers,
        aligned_with: Option<&Hazard>,
        description: &Description,
        notes: &mut Vec<Note>,
    ) -> Result<Arc<Self>> {
        let description = &description.clone().checked()?;
        check_assumptions(&layers, aligned_with, description, notes)?;
        let mut regions =
            Regions::new(layers, aligned_with.map(|hazard| &hazard.raster), description, notes)?;
        let layout = regions.lay_out(description, notes)?;
        let Regions { ground, safe, people, candidates, closures, zones, .. } = regions;
        let may_change = closures.is_some() || description.plan.scenarios.is_some();
        let makings =
            may_change.then(|| Makings { ground: ground.clone(), people: people.clone() });
        let ground = Ground::new(ground, layout, description, notes)?;

        let Some(region) = people else {
            let asked = [(zones.is_some(), "a zone"), (closures.is_some(), "a closure")];
            if let Some((_, what)) = asked.into_iter().find(|&(is_asked, _)| is_asked) {
                return Err(Error::NeedsPeople(what));
            }
            let ground = Arc::new(ground);
            return Ok(Arc::new(Self {
                ground,
                people: None,
                safe,
                candidates,
                zones: None,
                closures: None,
                makings: None,
            }));
        };
        let mut people = People::new(&region, &ground, description, notes)?;
        let zones =
            zones.map(|zones| Zones::new(zones, &people.groups, region.features(), &ground.layout));
        if let Region::Features(features) = region {
            people.attributes = Some(features.attributes);
        }
        let ground = Arc::new(ground);
        Ok(Arc::new(Self {
            ground,
            people: Some(people),
            safe,
            candidates,
            zones,
            closures,
            makings,
        }))
    }

    /// The same town on the same grid, made of other layers.
    pub(crate) fn rebuilt(
        &self,
        makings: Makings,
        description: &Description,
        notes: &mut Vec<Note>,
    ) -> Result<Arc<Self>> {
        let ground = Ground::new(makings.ground, self.ground.layout.clone(), description, notes)?;
        let people = makings.people.map(|region| People::new(&region, &ground, description, notes));
        Ok(Arc::new(Self {
            people: people.transpose()?,
            ground: Arc::new(ground),
            safe: self.safe.clone(),
            candidates: Vec::new(),
            zones: None,
            closures: None,
            makings: None,
        }))
    }
}

fn check_assumptions(
    layers: &Layers,
    hazard: Option<&Hazard>,
    description: &Description,
    notes: &mut Vec<Note>,
) -> Result<()> {
    let keeps_to_roads = layers.roads.is_some() && description.ground.off_road.is_none();
    let is_all_open = layers.barriers.is_empty() && layers.land_cover.is_none() && !keeps_to_roads;
    if let Some(zone) =
        hazard.filter(|hazard| hazard.is_drawn && layers.safe.is_empty() && is_all_open)
    {
        return Err(Error::OutsideZoneMayBeSea { layer: zone.raster.frame.name.clone() });
    }
    if keeps_to_roads && layers.land_cover.is_some() {
        notes.push(Note::CoverUnused);
    }
    Ok(())
}
