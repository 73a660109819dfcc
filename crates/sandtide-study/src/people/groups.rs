//! People as groups, each at one point.

use geo::{Coord, InteriorPoint};
use rayon::prelude::*;
use sandtide_geo::{Attributes, Features, Marks, Part, Pixel, PixelMap, Region};

use crate::description::study::Description;
use crate::error::{Error, Result};
use crate::ground::layout::{BYTES_PER_CELL, STREET_CELL};
use crate::ground::position::Snap;
use crate::ground::terrain::Ground;
use crate::note::Note;
use crate::people::counts;
use crate::people::departures::Departures;
use crate::units::Meters;

/// A group with its outcome, and its point as it was read.
const BYTES_PER_GROUP: f64 = 320.0;
const MOST_PEOPLE: f64 = 1e12;

/// Everyone in a town.
#[derive(Debug)]
pub struct People {
    /// In the order of the input. A polygon or a raster's cell is split into several.
    pub groups: Vec<Group>,
    /// The input's own columns. A raster has none.
    pub attributes: Option<Attributes>,
    pub(crate) departures: Departures,
}

/// The people at one point.
#[derive(Clone, Debug, PartialEq)]
pub struct Group {
    /// In the study's system.
    pub position: Coord,
    /// How many they are.
    pub count: f64,
    /// Their feature's position in the input.
    pub feature: u32,
    /// Whether they are a share of a polygon's people.
    pub is_share: bool,
    pub(crate) snap: Option<Snap>,
}

impl Group {
    fn at(position: Coord, count: f64, feature: usize) -> Self {
        Self { position, count, feature: feature as u32, is_share: false, snap: None }
    }
}

impl People {
    pub(crate) fn new(
        region: &Region,
        ground: &Ground,
        description: &Description,
        notes: &mut Vec<Note>,
    ) -> Result<Self> {
        let placer = Placer { ground, description };
        let plan = &description.plan;
        let (mut groups, departures) = match region {
            Region::Features(features) => {
                (placer.of_features(features, notes)?, Departures::read(features, plan, notes)?)
            }
            Region::Marks(marks) if plan.delay_column.is_some() || plan.speed_column.is_some() => {
                return Err(Error::NoColumns { layer: marks.frame.name.clone() });
            }
            Region::Marks(marks) => (placer.of_raster(marks, notes)?, Departures::default()),
            Region::Edge => return Err(Error::NotForPeople("edge".into())),
        };
        groups.par_iter_mut().filter(|group| group.snap.is_none()).for_each(|group| {
            group.snap = ground.snap(ground.frame().to_pixel(group.position));
        });
        Ok(Self { groups, attributes: None, departures })
    }
}

struct Placer<'a> {
    ground: &'a Ground,
    description: &'a Description,
}

impl Placer<'_> {
    fn require_room(&self, groups: f64) -> Result<()> {
        let cells =
            if self.ground.walks_lines() { 0 } else { self.ground.frame().shape.cell_count() };
        let bytes = cells as f64 * BYTES_PER_CELL as f64 + groups * BYTES_PER_GROUP;
        let what = || format!("the study's ground and people in {groups} places");
        Ok(self.description.budget.require(bytes, what)?)
    }

    fn of_features(&self, features: &Features, notes: &mut Vec<Note>) -> Result<Vec<Group>> {
        self.require_room(features.parts().len() as f64)?;
        let frame = self.ground.frame();
        let count_of = counts::reader(features, &self.description.people, notes)?;
        let mut groups = Vec::with_capacity(features.parts().len());
        let mut left_out = Vec::new();
        let mut own = Vec::new();
        for index in 0..features.count() {
            self.add_places(features, index, &mut own)?;
            own.retain(|group| frame.cell_at(group.position).is_some());
            if own.is_empty() {
                left_out.push(index);
                continue;
            }
            self.require_room((groups.len() + own.len()) as f64)?;
            let count = count_of(index)?;
            let weight: f64 = own.iter().map(|group| group.count).sum();
            groups.extend(
                own.drain(..).map(|group| Group { count: count * group.count / weight, ..group }),
            );
        }
        if groups.is_empty() {
            return Err(features.off_the_grid(frame).into());
        }
        features.note_left_out(left_out, notes);
        Ok(groups)
    }

    /// Adds the places among which a feature's people are shared, each with its weight as its count.
    fn add_places(&self, features: &Features, index: usize, places: &mut Vec<Group>) -> Result<()> {
        let frame = self.ground.frame();
        let parts = features.parts_of(index);
        for part in parts {
            match (part, part.in_pixels(frame)) {
                (&Part::Point(position), _) => places.push(Group::at(position, 1.0, index)),
                (_, Part::Polygon(polygon)) => {
                    for (position, weight) in self.ground.within(&polygon) {
                        let point = frame.to_coord(self.ground.pixel_of(position));
                        let snap = Some(Snap { position, meters: Meters::ZERO });
                        places.push(Group {
                            snap,
                            is_share: true,
                            ..Group::at(point, weight, index)
                        });
                    }
                }
                _ => {
                    return Err(Error::PeopleOnALine {
                        layer: features.name.clone(),
                        number: index + 1,
                    });
                }
            }
        }
        if places.is_empty() {
            // With no walkable ground of their own, they start from its middle, like people at a point.
            for part in parts {
                if let Part::Polygon(polygon) = part {
                    places.extend(
                        polygon.interior_point().map(|middle| Group::at(middle.0, 1.0, index)),
                    );
                }
            }
        }
        Ok(())
    }

    /// A cell that is larger than the study's, or along roads than a street's width, is split evenly. So the
    /// total is kept on any grid and in any system.
    fn of_raster(&self, marks: &Marks, notes: &mut Vec<Note>) -> Result<Vec<Group>> {
        let layout = &self.ground.layout;
        let map = PixelMap::placing(&marks.frame, &layout.frame, notes)?;
        let side = if layout.is_walked {
            map.scale()
        } else {
            map.scale().zip(layout.plane.cell, |cells, meters| cells * meters / STREET_CELL)
        };
        let pieces = side.map(|side| (side - 1e-6).ceil().max(1.0));
        let peopled =
            || marks.frame.shape.cells().filter_map(|cell| Some((cell, marks.label(cell)?)));
        let places = peopled().count() as f64 * pieces.area();
        self.require_room(places)?;

        let mut groups = Vec::with_capacity(places as usize);
        let across = pieces.width as usize;
        for (cell, count) in peopled() {
            if !(0.0..MOST_PEOPLE).contains(&count) {
                let layer = marks.frame.name.clone();
                return Err(Error::BadCellCount { layer, row: cell.row, col: cell.col, count });
            }
            for piece in 0..pieces.area() as usize {
                let col = cell.col as f64 + ((piece % across) as f64 + 0.5) / pieces.width;
                let row = cell.row as f64 + ((piece / across) as f64 + 0.5) / pieces.height;
                let Some(position) = map.to_coord(Pixel { col, row }) else {
                    let (layer, base) = (marks.frame.clone().into(), layout.frame.clone().into());
                    return Err(sandtide_geo::Error::NoOverlap { layer, base }.into());
                };
                groups.push(Group::at(position, count / pieces.area(), 0));
            }
        }
        Ok(groups)
    }
}
