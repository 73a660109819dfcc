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
use crate::pace::Mode;
use crate::people::counts;
use crate::people::departures::{self, Departures};
use crate::units::{Meters, Speed};

/// A group with its outcome, and its point as it was read.
const BYTES_PER_GROUP: f64 = 480.0;
const MOST_PEOPLE: f64 = 1e12;
/// More than this are arranged in squares of so many meters.
const MANY_FEATURES: usize = 2000;
const SQUARE: f64 = 300.0;

/// Everyone in a town.
#[derive(Debug)]
pub struct People {
    /// In the order of the input, or if they are many, square by square. A polygon or a raster's cell is split into several, and so are people
    /// who travel in different ways or at different speeds.
    pub groups: Vec<Group>,
    /// The input's own columns. A raster has none.
    pub attributes: Option<Attributes>,
    pub(crate) departures: Departures,
}

/// The people at one point who travel alike.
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
    /// How they travel.
    pub mode: Mode,
    /// That of their walks.
    pub speed: Speed,
    pub(crate) snap: Option<Snap>,
}

impl People {
    pub(crate) fn new(
        region: &Region,
        ground: &Ground,
        description: &Description,
        notes: &mut Vec<Note>,
    ) -> Result<Self> {
        let placer = |mode| Placer { ground, description, mode };
        let mut groups = placer(ground.modes[0]).place(region, notes)?;
        for &mode in &ground.modes[1..] {
            // What there is to say of the layer has been said.
            groups.append(&mut placer(mode).place(region, &mut Vec::new())?);
            arrange(&mut groups, region, ground);
        }
        let plan = &description.plan;
        let departures = match region.features() {
            Some(features) => Departures::read(features, plan, notes)?,
            None if plan.delay_column.is_some() || plan.speed_column.is_some() => {
                return Err(Error::NoColumns { layer: region.name().into() });
            }
            None => Departures::default(),
        };
        for group in &mut groups {
            group.speed = departures.speed_of(group.feature).unwrap_or(group.speed);
        }
        if let Some(deviation) = plan.speed_sd {
            groups = placer(Mode::Foot).spread_speeds(groups, &departures, deviation)?;
        }
        Ok(Self { groups, attributes: None, departures })
    }
}

/// Keeps each feature's groups together. Neighbors meet the same roads, which are then still in the cache.
fn arrange(groups: &mut [Group], region: &Region, ground: &Ground) {
    let Some(features) = region.features().filter(|features| features.count() > MANY_FEATURES)
    else {
        return groups.sort_by_key(|group| group.feature);
    };
    groups.par_sort_by_cached_key(|group| {
        let first = features.parts_of(group.feature as usize).iter().flat_map(Part::points).next();
        let square = ground.layout.point_in_plane(first.unwrap_or(group.position)) / SQUARE;
        (square.y as u32, square.x as u32, group.feature)
    });
}

struct Placer<'a> {
    ground: &'a Ground,
    description: &'a Description,
    mode: Mode,
}

impl Placer<'_> {
    fn group(&self, position: Coord, count: f64, feature: usize) -> Group {
        let mode = self.mode;
        let speed = self.description.ground.speed;
        Group { position, count, feature: feature as u32, is_share: false, mode, speed, snap: None }
    }

    /// Those who travel in its mode, each with their way onto the roads.
    fn place(&self, region: &Region, notes: &mut Vec<Note>) -> Result<Vec<Group>> {
        let mut groups = match region {
            Region::Features(features) => self.of_features(features, notes)?,
            Region::Marks(marks) => self.of_raster(marks, notes)?,
            Region::Edge => return Err(Error::NotForPeople("edge".into())),
        };
        let ground = self.ground;
        let share = self.description.ground.share_of(self.mode);
        arrange(&mut groups, region, ground);
        groups.par_iter_mut().for_each(|group| {
            let home = ground.frame().to_pixel(group.position);
            group.snap = group.snap.or_else(|| ground.snap_home(home, group.mode, &[]));
            group.count *= share;
        });
        Ok(groups)
    }

    /// Splits each group of walkers that has no speed of its own.
    fn spread_speeds(
        &self,
        groups: Vec<Group>,
        own: &Departures,
        deviation: f64,
    ) -> Result<Vec<Group>> {
        let classes = departures::spread(self.description.ground.speed, deviation);
        self.require_room((groups.len() * classes.len()) as f64)?;
        let mut spread = Vec::new();
        for group in groups {
            if group.mode == Mode::Car || own.speed_of(group.feature).is_some() {
                spread.push(group);
                continue;
            }
            for &(speed, share) in &classes {
                spread.push(Group { speed, count: group.count * share, ..group });
            }
        }
        Ok(spread)
    }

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
                (&Part::Point(position), _) => places.push(self.group(position, 1.0, index)),
                (_, Part::Polygon(polygon)) => {
                    for (position, weight) in self.ground.within(&polygon, self.mode) {
                        let point = frame.to_coord(self.ground.pixel_of(position));
                        let snap = Some(Snap { position, meters: Meters::ZERO });
                        places.push(Group {
                            snap,
                            is_share: true,
                            ..self.group(point, weight, index)
                        });
                    }
                    for (pixel, weight) in self.ground.closed_within(&polygon, self.mode) {
                        let group = self.group(frame.to_coord(pixel), weight, index);
                        places.push(Group { is_share: true, ..group });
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
                        polygon.interior_point().map(|middle| self.group(middle.0, 1.0, index)),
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
                    let layer = marks.frame.clone().into();
                    let base = layout.frame.clone().into();
                    return Err(sandtide_geo::Error::NoOverlap { layer, base }.into());
                };
                groups.push(self.group(position, count / pieces.area(), 0));
            }
        }
        Ok(groups)
    }
}
