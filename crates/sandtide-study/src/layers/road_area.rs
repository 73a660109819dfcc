//! Where a study's roads matter, so that a country's file need not be held.

use sandtide_geo::{Coord, Crs, Extent, Layer, Place, Rect, Reprojection, Unit, bounds};

use crate::layers::base::reach_of;
use crate::layers::given::Layers;
use crate::layers::nearby::{self, DETOUR};

const METERS_IN_A_DEGREE: f64 = 111_000.0;

/// Some points, and their system.
struct Outline {
    points: Vec<Coord>,
    crs: Option<Crs>,
}

impl Layers {
    /// The surroundings of the hazard, the people, and the refuges that matter to them. Without a hazard, a
    /// raster of the ground stands in for it, or else the people do. `None` means everywhere.
    pub fn road_area(&self, hazard: Option<&Layer>) -> Option<Extent> {
        let raster = self.ground_rasters().next();
        let people = self.people.as_ref().and_then(Outline::of_place);
        let has_ground = hazard.is_some() || raster.is_some();
        let Outline { mut points, crs } = match (hazard, raster) {
            (Some(hazard), _) => Outline::of_layer(hazard),
            (None, Some(raster)) => {
                Outline { points: raster.frame.corners().into(), crs: raster.frame.crs.clone() }
            }
            (None, None) => self.people.as_ref().and_then(Outline::of_place)?,
        };
        let crs = crs.or_else(|| self.ground_rasters().find_map(|raster| raster.frame.crs.clone()));
        let middle = bounds(points.iter().copied())?.center();
        let placed = |outline: Outline| outline.into_system(crs.as_ref(), middle);
        points.extend(people.into_iter().flat_map(placed));

        let core = bounds(points.iter().copied())?;
        let unit = meters_in_unit(crs.as_ref(), middle);
        let in_meters = |point: Coord| Coord { x: point.x * unit.x, y: point.y * unit.y };
        let core = Rect::new(in_meters(core.min()), in_meters(core.max()));
        for place in &self.safe {
            let refuges = Outline::of_each_refuge(place).map_or(Vec::new(), placed);
            let spots: Vec<Rect> =
                refuges.iter().map(|&at| Rect::new(in_meters(at), in_meters(at))).collect();
            let matter = nearby::matter(core, &spots);
            points.extend(
                refuges.into_iter().zip(matter).filter_map(|(at, matters)| matters.then_some(at)),
            );
        }

        let held = bounds(points)?;
        // With no raster, nothing says how far the user means the ground to go.
        let longest_side = (held.width() * unit.x).max(held.height() * unit.y);
        let meters = if has_ground { DETOUR } else { DETOUR + longest_side / 2.0 };
        let margin = Coord { x: meters / unit.x, y: meters / unit.y };
        Some(Extent { bounds: Rect::new(held.min() - margin, held.max() + margin), crs })
    }
}

impl Outline {
    /// Its corners.
    fn of_layer(layer: &Layer) -> Self {
        match layer {
            Layer::Raster(raster) => {
                let frame = &raster.frame;
                let points = frame.transform.map_or(Vec::new(), |_| frame.corners().into());
                Self { points, crs: frame.crs.clone() }
            }
            Layer::Features(features) => {
                let sides = reach_of(features).into_iter().flat_map(|reach| reach.to_lines());
                Self { points: sides.map(|side| side.start).collect(), crs: features.crs.clone() }
            }
        }
    }

    fn of_place(place: &Place) -> Option<Self> {
        match place {
            Place::Layer(layer) => Some(Self::of_layer(layer)),
            Place::Point(point) => Some(Self { points: vec![*point], crs: None }),
            Place::LonLat(point) => Some(Self { points: vec![*point], crs: Some(Crs::wgs84()) }),
            _ => None,
        }
    }

    /// Every point of a layer of shapes.
    fn of_each_refuge(place: &Place) -> Option<Self> {
        if let Place::Layer(layer) = place
            && let Layer::Features(features) = &**layer
        {
            let points = features.parts().iter().flat_map(|part| part.points()).collect();
            return Some(Self { points, crs: features.crs.clone() });
        }
        Self::of_place(place)
    }

    /// Longitudes come out on the turn of the globe that is nearest to `middle`. What cannot be
    /// reprojected is left out here, and refused later with its reason.
    fn into_system(self, target: Option<&Crs>, middle: Coord) -> Vec<Coord> {
        let mut points = self.points;
        if let (Some(from), Some(to), Some(&near)) =
            (&self.crs, target, points.get(points.len() / 2))
        {
            let Ok(way) = Reprojection::new(from, to, near) else { return Vec::new() };
            points = points.into_iter().filter_map(|point| way.apply(point).ok()).collect();
        }
        if let Some(turn) = target.and_then(Crs::full_turn) {
            for point in &mut points {
                point.x -= ((point.x - middle.x) / turn).round() * turn;
            }
        }
        points
    }
}

/// About how many meters one of a system's units is near a point, across and up.
fn meters_in_unit(crs: Option<&Crs>, near: Coord) -> Coord {
    match crs.map(Crs::unit) {
        Some(Unit::Degrees(degrees)) => {
            let y = METERS_IN_A_DEGREE * degrees;
            Coord { x: y * (near.y * degrees).to_radians().cos().max(0.01), y }
        }
        Some(Unit::Meters(meters)) => Coord { x: meters, y: meters },
        _ => Coord { x: 1.0, y: 1.0 },
    }
}
