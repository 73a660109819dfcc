//! What to do about a finding.

use sandtide::Engine;
use sandtide_geo::{Features, Part};

use crate::shapes::Shapes;
use crate::{Closure, Closures, Error, Evacuation, Layers, Note, Result, Sites};

/// The most new refuges that can be asked for.
const MOST_SITES: usize = 100;

/// The answers to the questions that were asked.
#[derive(Debug, Default)]
pub struct Plan {
    /// Where to build.
    pub sites: Option<Sites>,
    /// Which bridge matters, the worst first.
    pub closures: Option<Vec<Closure>>,
    /// Who is where, in the order of the scene's zones.
    pub zones: Option<Vec<Zone>>,
}

/// The people in one of a scene's zones. Where zones overlap, they count in each.
#[derive(Clone, Debug)]
pub struct Zone {
    /// The feature's name, or its number from 1.
    pub name: String,
    /// Everyone.
    pub people: f64,
    /// Those who do not get out.
    pub trapped: f64,
    /// Its shape, in the hazard's system.
    pub parts: Vec<Part>,
}

impl Evacuation {
    /// Finds the best places for so many new refuges, among the scene's candidates.
    pub fn add_refuges(
        &mut self,
        count: usize,
        engine: &Engine,
        notes: &mut Vec<Note>,
    ) -> Result<()> {
        self.scene.people.as_ref().ok_or(Error::NeedsPeople("choosing sites"))?;
        if !(1..=MOST_SITES).contains(&count) {
            return Err(Error::BadSetting {
                name: "number of new refuges, which is from 1 to 100,",
                value: count as f64,
            });
        }
        self.plan.sites = Some(self.sites(count, engine, notes)?);
        Ok(())
    }

    /// Finds who is trapped without each of some bridges or roads. `layers` are those that the scene was made of.
    pub fn try_closures(
        &mut self,
        closures: &Closures,
        layers: &Layers,
        engine: &Engine,
        notes: &mut Vec<Note>,
    ) -> Result<()> {
        self.scene.people.as_ref().ok_or(Error::NeedsPeople("a closure"))?;
        self.plan.closures = Some(self.closures(closures, layers, engine, notes)?);
        Ok(())
    }

    pub(crate) fn zones(&self, features: &Features) -> Vec<Zone> {
        let (site, mut zones) = (&self.scene.site, Vec::new());
        for (index, parts) in features.iter().enumerate() {
            zones.push(Zone {
                name: features.name_of(index),
                people: 0.0,
                trapped: 0.0,
                parts: parts.to_vec(),
            });
        }
        let parts = (0..)
            .zip(features.iter())
            .flat_map(|(number, parts)| parts.iter().map(move |part| (part, number)));
        let polygons = parts.filter(|(part, _)| matches!(part, Part::Polygon(_)));
        let shapes = Shapes::new(
            polygons.map(|(part, number)| (site.plane.part(&part.in_pixels(&site.frame)), number)),
        );
        for (group, outcome) in self.people() {
            // Someone on the line between two zones counts in the one that is a hair to the south-east.
            let point = site.plane.point(site.frame.to_pixel(group.position));
            let mut holding: Vec<u32> =
                shapes.at(point + geo::Coord { x: 1e-6, y: 1.3e-6 }).collect();
            if holding.is_empty() {
                holding.extend(shapes.at(point).min());
            }
            holding.sort_unstable();
            holding.dedup();
            for zone in holding {
                zones[zone as usize].people += group.count;
                zones[zone as usize].trapped +=
                    if outcome.status.survives() { 0.0 } else { group.count };
            }
        }
        zones
    }
}
