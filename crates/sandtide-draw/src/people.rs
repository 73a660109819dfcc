//! `people.csv`: what becomes of each person.

use std::borrow::Cow;
use std::collections::HashSet;
use std::fmt::Write as _;
use std::io::{self, Write};

use sandtide_geo::{Column, tidy};
use sandtide_study::{Evacuation, Group, Outcome, People, Share, Travel};

use Reader::{Number, Text};

type Columns = &'static [(&'static str, Reader)];

const X: (&str, Reader) = ("x", Number(|row| tidy(row.group.position.x)));
const Y: (&str, Reader) = ("y", Number(|row| tidy(row.group.position.y)));
const COUNT: (&str, Reader) = ("count", Number(|row| row.count));
const MOVED: (&str, Reader) = ("moved_m", Number(|row| row.outcome.moved.0));
const MODE: (&str, Reader) = ("travels_by", Text(|row| Some(row.group.mode.name())));
const STUDY_COLUMNS: Columns = &[
    X,
    Y,
    COUNT,
    ("deadline", Number(|row| row.outcome.deadline.0)),
    ("status", Text(|row| Some(row.outcome.name()))),
    ("refuge", Text(|row| row.refuge)),
    MOVED,
    ("walk_min", Number(|row| row.outcome.walk.0)),
    ("needed_speed", Number(|row| row.outcome.needed_meters_a_second())),
];
/// Columns that are added come after the input's own, so that those keep their places.
const LATER_STUDY_COLUMNS: Columns = &[
    ("chance_trapped", Number(|row| row.outcome.chance_trapped)),
    MODE,
    ("one_way_out", Text(|row| row.only_way)),
];
const TRAVEL_COLUMNS: Columns = &[
    X,
    Y,
    COUNT,
    ("minutes", Number(|row| row.outcome.walk.0)),
    ("place", Text(|row| row.refuge)),
    MOVED,
];

/// A row for each point and mode. A polygon has one for each status and refuge among its people, and so has a
/// point whose people a plan splits.
pub struct PeopleTable<'a> {
    evacuation: &'a Evacuation,
    people: &'a People,
    travel: Option<&'a Travel>,
}

/// The people at a point. For those in a polygon, it is the point that is worst off.
#[derive(Clone, Copy)]
pub struct PeopleRow<'a> {
    /// Where they are.
    pub group: &'a Group,
    count: f64,
    outcome: Outcome,
    refuge: Option<&'a str>,
    only_way: Option<&'a str>,
}

/// Gives a column's value in a row.
#[derive(Clone, Copy)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Reader {
    Number(fn(&PeopleRow) -> f64),
    Text(for<'a> fn(&PeopleRow<'a>) -> Option<&'a str>),
}

impl PeopleRow<'_> {
    /// Takes in more people. It shows whoever is worse off, unless it `stays` as it is.
    fn add(&mut self, other: Self, stays: bool) {
        let count = self.count + other.count;
        let [ours, theirs] = [self.outcome.chance_trapped, other.outcome.chance_trapped];
        let merit = |row: &Self| (row.outcome.deadline, row.outcome.walk.negated());
        let chance = ours + (theirs - ours) * other.count / count;
        if !stays && merit(&other) < merit(self) {
            *self = other;
        }
        self.count = count;
        if ours != theirs && count > 0.0 {
            self.outcome.set_chance(chance);
        }
    }
}

impl<'a> PeopleTable<'a> {
    /// `None` if the study has no people.
    pub fn new(evacuation: &'a Evacuation) -> Option<Self> {
        Some(Self { evacuation, people: evacuation.scene.people()?, travel: None })
    }

    /// The same for travel times, where a polygon has a row for each place and band.
    pub fn of_travel(travel: &'a Travel) -> Option<Self> {
        Some(Self { travel: Some(travel), ..Self::new(&travel.trips)? })
    }

    /// Whether the people were given as features, and not as a raster.
    pub fn has_features(&self) -> bool {
        self.people.attributes.is_some()
    }

    /// The positions in the input of the features that have rows, in order.
    pub fn features(&self) -> Vec<u32> {
        let mut features = Vec::from_iter(self.people.groups.iter().map(|group| group.feature));
        features.sort_unstable();
        features.dedup();
        features
    }

    /// Those that come before the input's own, and those that come after.
    pub fn columns(&self) -> [Columns; 2] {
        if self.travel.is_some() {
            [TRAVEL_COLUMNS, &[MODE]]
        } else {
            [STUDY_COLUMNS, LATER_STUDY_COLUMNS]
        }
    }

    /// In the order of the input.
    pub fn rows(&self) -> impl Iterator<Item = PeopleRow<'a>> + use<'a> {
        let evacuation = self.evacuation;
        let travel = self.travel;
        let mut shares = evacuation.shares_as_given().peekable();
        let has_spread = evacuation.scene.description.plan.speed_sd.is_some();
        let of_next_feature = move || {
            let first = shares.next()?;
            let is_same = |next: &Share| {
                let (ours, theirs) = (first.group, next.group);
                let is_one_home = ours.position == theirs.position && ours.speed != theirs.speed;
                ours.feature == theirs.feature && (ours.is_share && theirs.is_share || is_one_home)
            };
            let mut rows = Vec::with_capacity(1);
            for share in [first].into_iter().chain(std::iter::from_fn(|| shares.next_if(is_same))) {
                let Share { group, count, outcome, .. } = share;
                // The speeds of one home are one row, which shows the usual speed.
                let is_spread = has_spread && !group.is_share;
                let fate = (!is_spread).then_some((outcome.status, outcome.refuge));
                let band = travel.map(|travel| travel.band_of(outcome.walk));
                let key = (group.mode, fate, outcome.has_no_place, band);
                let refuge = outcome.refuge.map(|refuge| &*evacuation.scene.refuges()[refuge].name);
                let only_way = share.only_way.map(|way| &*evacuation.only_ways[way].name);
                let own = PeopleRow { group, count, outcome: *outcome, refuge, only_way };
                match rows.binary_search_by_key(&key, |&(key, _)| key) {
                    Ok(position) => PeopleRow::add(&mut rows[position].1, own, is_spread),
                    Err(position) => rows.insert(position, (key, own)),
                }
            }
            Some(rows.into_iter().map(|(_, row)| row))
        };
        // Shares add up with a little rounding.
        let rounded = |row: PeopleRow<'a>| {
            let is_as_given = !row.group.is_share && row.count == row.group.count;
            PeopleRow {
                count: if is_as_given { row.count } else { (row.count * 1e9).round() / 1e9 },
                ..row
            }
        };
        std::iter::from_fn(of_next_feature).flatten().map(rounded)
    }

    /// The input's own columns, each with a name that no other has. `input_` goes before one that is taken.
    pub fn own_columns(&self) -> Vec<(String, &'a Column)> {
        let mut taken: HashSet<String> =
            self.columns().concat().iter().map(|&(name, _)| name.into()).collect();
        let with_name = |column: &'a Column| {
            let mut name = column.name.clone();
            while !taken.insert(name.to_lowercase()) {
                name.insert_str(0, "input_");
            }
            (name, column)
        };
        self.people
            .attributes
            .iter()
            .flat_map(|attributes| &attributes.columns)
            .map(with_name)
            .collect()
    }

    /// Writes the whole table.
    pub fn write_csv(&self, out: impl Write) -> io::Result<()> {
        let mut table = csv::Writer::from_writer(out);
        let own = self.own_columns();
        let [first, last] = self.columns();
        let names = |columns: Columns| columns.iter().map(|&(name, _)| name);
        let header = names(first).chain(own.iter().map(|(name, _)| &**name)).chain(names(last));
        table.write_record(header.map(|name| inert(name).into_owned()))?;
        let mut text = String::new();
        for row in self.rows() {
            write_fields(&mut table, first, &row, &mut text)?;
            for (_, column) in &own {
                table.write_field(&*inert(column.get(row.group.feature as usize)))?;
            }
            write_fields(&mut table, last, &row, &mut text)?;
            table.write_record(None::<&[u8]>)?;
        }
        table.flush()
    }
}

/// `text` is scratch space.
fn write_fields(
    table: &mut csv::Writer<impl Write>,
    columns: Columns,
    row: &PeopleRow,
    text: &mut String,
) -> csv::Result<()> {
    for &(name, reader) in columns {
        text.clear();
        let written = match reader {
            Number(meters) if name == MOVED.0 => write!(text, "{:.1}", meters(row)),
            Number(number) => write!(text, "{}", number(row)),
            Text(own) => text.write_str(&inert(own(row).unwrap_or_default())),
        };
        written.expect("writing to memory cannot fail");
        table.write_field(&text)?;
    }
    Ok(())
}

/// A negative number is no formula.
pub(crate) fn inert(text: &str) -> Cow<'_, str> {
    let is_number =
        text.starts_with('-') && sandtide_geo::parse_number(text).is_some_and(f64::is_finite);
    if is_number { text.into() } else { sandtide_text::as_cell(text) }
}
