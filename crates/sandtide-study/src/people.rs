//! Who is where.

use geo::{Coord, InteriorPoint};
use rayon::prelude::*;
use sandtide_geo::{
    Attributes, Column, Features, Marks, Part, Pixel, PixelMap, Region, column_key, excerpt,
};

use crate::columns::{amounts, bad_amount, require_column};
use crate::departures::Departures;
use crate::extent::STREET_CELL;
use crate::settings::minutes_for;
use crate::site::Site;
use crate::ways::{Approach, Walk, Ways};
use crate::{Error, Note, Result};

/// A group with its outcome, and its point as it was read.
const BYTES_PER_GROUP: f64 = 240.0;
const MOST_PEOPLE: f64 = 1e12;
const COUNT_COLUMNS: [&str; 7] =
    ["people", "population", "count", "pop", "persons", "residents", "occupants"];
/// A column with one of these in its name may hold counts.
const COUNT_WORDS: [&str; 6] = ["pop", "people", "person", "resident", "occupant", "inhabit"];

/// Everyone in a scene.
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
    /// In the hazard's system.
    pub position: Coord,
    /// How many they are.
    pub count: f64,
    /// Their feature's position in the input.
    pub feature: u32,
    /// Whether they are a share of a polygon's people.
    pub is_share: bool,
    /// The refuge that they stand in.
    pub(crate) shelter: Option<u32>,
    pub(crate) approach: Option<Approach>,
}

impl Group {
    fn at(position: Coord, count: f64, feature: usize) -> Self {
        Self {
            position,
            count,
            feature: feature as u32,
            is_share: false,
            shelter: None,
            approach: None,
        }
    }

    /// One person at a position in the hazard's system.
    pub(crate) fn placed(position: Coord, site: &Site, ways: &dyn Ways) -> Self {
        let mut person = Self::at(position, 1.0, 0);
        person.place(site, ways);
        person
    }

    /// The meters of their straight walk to walkable ground, or `None` if there is none within reach.
    pub fn moved(&self) -> Option<f64> {
        self.shelter.map(|_| 0.0).or(self.approach.map(|approach| approach.meters))
    }

    fn place(&mut self, site: &Site, ways: &dyn Ways) {
        let pixel = site.frame.to_pixel(self.position);
        self.shelter = ways.refuge_at(site, pixel);
        if self.approach.is_none() {
            self.approach = ways.approach(site, pixel);
        }
    }

    /// Where the hazard could stop their straight walk: each place as a share of that walk, with the minute
    /// by which they must be past it. The first is where they stand.
    pub(crate) fn gates(
        &self,
        approach: Approach,
        site: &Site,
        ways: &dyn Ways,
    ) -> impl Iterator<Item = (f64, f64)> {
        let home = site.frame.to_pixel(self.position);
        let on_the_way = (approach.meters > 0.0)
            .then(|| site.hazard.gates_between(home, ways.position_of(approach.foothold)));
        [(0.0, site.hazard.gate_at(home))]
            .into_iter()
            .chain(on_the_way.into_iter().flatten().map(|(gate, share)| (share, gate)))
    }

    /// The minute before which they must have gone in, if they stand in a refuge that counts.
    pub(crate) fn deadline_in_shelter(&self, walk: Walk, site: &Site) -> f64 {
        match self.shelter.filter(|&refuge| walk.may_end_in(refuge)) {
            Some(_) => {
                site.deadline_at_foot(|| site.hazard.gate_at(site.frame.to_pixel(self.position)))
            }
            None => f64::NEG_INFINITY,
        }
    }

    /// The minute before which they must leave for the hazard not to stop their straight walk.
    pub(crate) fn deadline_of_approach(
        &self,
        approach: Approach,
        speed: f64,
        site: &Site,
        ways: &dyn Ways,
    ) -> f64 {
        let minutes = minutes_for(approach.meters, speed);
        self.gates(approach, site, ways)
            .map(|(share, gate)| gate - share * minutes)
            .fold(f64::INFINITY, f64::min)
    }

    /// They are charged the straight walk to their foothold, and must stay ahead of the hazard on it.
    pub(crate) fn deadline(
        &self,
        deadlines: &[f64],
        walk: Walk,
        site: &Site,
        ways: &(dyn Ways + 'static),
    ) -> f64 {
        let in_shelter = self.deadline_in_shelter(walk, site);
        let Some(approach) = self.approach.filter(|_| in_shelter < f64::INFINITY) else {
            return in_shelter;
        };
        let by_ways = ways.deadline_at(deadlines, approach.foothold, walk)
            - minutes_for(approach.meters, walk.speed);
        by_ways.min(self.deadline_of_approach(approach, walk.speed, site, ways)).max(in_shelter)
    }
}

impl People {
    /// `reserved` bytes of the budget are taken already. `on_grid` splits a raster's cells to the study's.
    pub(crate) fn new(
        region: Region,
        site: &Site,
        ways: &dyn Ways,
        on_grid: bool,
        reserved: f64,
        notes: &mut Vec<Note>,
    ) -> Result<Self> {
        let require = |groups: f64| {
            let what = || format!("the study's ground and people in {groups} places");
            Ok(site.settings.budget.require(reserved + groups * BYTES_PER_GROUP, what)?)
        };
        let mut people = match region {
            Region::Features(features) => {
                require(features.parts().len() as f64)?;
                Self {
                    groups: from_features(&features, site, ways, require, notes)?,
                    departures: Departures::read(&features, &site.settings, notes)?,
                    attributes: Some(features.attributes),
                }
            }
            Region::Marks(marks)
                if site.settings.delay_column.is_some() || site.settings.speed_column.is_some() =>
            {
                return Err(Error::NoColumns { layer: marks.frame.name });
            }
            Region::Marks(marks) => Self {
                departures: Departures::default(),
                groups: from_raster(&marks, site, on_grid, require, notes)?,
                attributes: None,
            },
            Region::Edge => return Err(Error::NotForPeople("edge".into())),
        };
        people.groups.par_iter_mut().for_each(|group| group.place(site, ways));
        Ok(people)
    }
}

fn from_features(
    features: &Features,
    site: &Site,
    ways: &dyn Ways,
    require: impl Fn(f64) -> Result<()>,
    notes: &mut Vec<Note>,
) -> Result<Vec<Group>> {
    let count_of = counts(features, site.settings.people_column.as_deref(), notes)?;
    let (mut groups, mut left_out) = (Vec::with_capacity(features.parts().len()), Vec::new());
    for (index, parts) in features.iter().enumerate() {
        let first = groups.len();
        for part in parts {
            match (part, part.in_pixels(&site.frame)) {
                (&Part::Point(position), _) => groups.push(Group::at(position, 1.0, index)),
                (_, Part::Polygon(polygon)) => {
                    for (foothold, count) in ways.cover(site, &polygon) {
                        let position = site.frame.to_coord(ways.position_of(foothold));
                        let approach = Some(Approach { foothold, meters: 0.0 });
                        groups.push(Group {
                            approach,
                            is_share: true,
                            ..Group::at(position, count, index)
                        });
                    }
                    require(groups.len() as f64)?;
                }
                _ => {
                    return Err(Error::PeopleOnALine {
                        layer: features.name.clone(),
                        number: index + 1,
                    });
                }
            }
        }
        if groups.len() == first {
            // With no walkable ground of their own, they start from its middle, like people at a point.
            let middle = |part: &Part| {
                if let Part::Polygon(polygon) = part { polygon.interior_point() } else { None }
            };
            groups.extend(
                parts.iter().filter_map(middle).map(|middle| Group::at(middle.0, 1.0, index)),
            );
        }
        let kept: Vec<Group> = groups
            .drain(first..)
            .filter(|group| site.frame.cell_at(group.position).is_some())
            .collect();
        if kept.is_empty() {
            left_out.push(index);
            continue;
        }
        let (count, weight) = (count_of(index)?, kept.iter().map(|group| group.count).sum::<f64>());
        groups.extend(
            kept.into_iter().map(|group| Group { count: count * group.count / weight, ..group }),
        );
    }
    if groups.is_empty() {
        return Err(features.off_the_grid(&site.frame).into());
    }
    features.note_left_out(left_out, notes);
    Ok(groups)
}

/// Reads each feature's count of people.
fn counts<'a>(
    features: &'a Features,
    name: Option<&str>,
    notes: &mut Vec<Note>,
) -> Result<impl Fn(usize) -> Result<f64> + use<'a>> {
    let (attributes, layer) = (&features.attributes, || features.name.clone());
    let column = match name {
        Some(name) => Some(require_column(features, name)?),
        None => attributes.find(&COUNT_COLUMNS),
    };
    if column.is_none()
        && (features.count() > 1
            || !attributes.columns.is_empty()
            || !matches!(features.parts(), [Part::Point(_)]))
    {
        let may_count = |column: &&Column| {
            COUNT_WORDS.iter().any(|word| column_key(&column.name).contains(word))
        };
        notes.push(match attributes.columns.iter().find(may_count) {
            Some(column) => Note::CountsIgnored { layer: layer(), column: excerpt(&column.name) },
            None => Note::RowsCountAsOne { layer: layer() },
        });
    }
    const WHAT: &str = "count of people";
    let counts = column.map(|column| (column, amounts(features, column, WHAT)));
    Ok(move |index| match &counts {
        Some((column, count_of)) => {
            count_of(index)?.ok_or_else(|| bad_amount(features, column, index, WHAT))
        }
        None => Ok(1.0),
    })
}

/// A cell that is larger than the study's, or along roads than a street's width, is split evenly. So the
/// total is kept on any grid and in any system.
fn from_raster(
    marks: &Marks,
    site: &Site,
    on_grid: bool,
    require: impl Fn(f64) -> Result<()>,
    notes: &mut Vec<Note>,
) -> Result<Vec<Group>> {
    let map = PixelMap::placing(&marks.frame, &site.frame, notes)?;
    let side = if on_grid {
        map.scale()
    } else {
        map.scale().zip(site.plane.cell, |cells, meters| cells * meters / STREET_CELL)
    };
    let pieces = side.map(|side| (side - 1e-6).ceil().max(1.0));
    let peopled = || marks.frame.shape.cells().filter_map(|cell| Some((cell, marks.label(cell)?)));
    let places = peopled().count() as f64 * pieces.area();
    require(places)?;
    let (mut groups, across) = (Vec::with_capacity(places as usize), pieces.width as usize);
    for (cell, count) in peopled() {
        let bad = || Error::BadCellCount {
            layer: marks.frame.name.clone(),
            row: cell.row,
            col: cell.col,
            count,
        };
        (0.0..MOST_PEOPLE).contains(&count).then_some(()).ok_or_else(bad)?;
        for piece in 0..pieces.area() as usize {
            let col = cell.col as f64 + ((piece % across) as f64 + 0.5) / pieces.width;
            let row = cell.row as f64 + ((piece / across) as f64 + 0.5) / pieces.height;
            let position =
                map.to_coord(Pixel { col, row }).ok_or_else(|| sandtide_geo::Error::NoOverlap {
                    layer: marks.frame.clone().into(),
                    base: site.frame.clone().into(),
                })?;
            groups.push(Group::at(position, count / pieces.area(), 0));
        }
    }
    Ok(groups)
}
