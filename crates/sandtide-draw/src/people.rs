//! `people.csv`: what becomes of each person.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashSet};
use std::io::{self, Write};

use sandtide_geo::{Column, tidy};
use sandtide_study::{Evacuation, Group, Outcome, People};

/// Those that come before the input's own.
pub const PEOPLE_COLUMNS: [&str; 9] =
    ["x", "y", "count", "deadline", "status", "refuge", "moved_m", "walk_min", "needed_speed"];

/// A row for each point. A polygon has one for each status and refuge among its people.
pub struct PeopleTable<'a> {
    evacuation: &'a Evacuation,
    people: &'a People,
}

/// The people at a point. For those in a polygon, it is the point with the earliest deadline.
#[derive(Clone, Copy)]
pub struct PeopleRow<'a> {
    /// How many they are.
    pub count: f64,
    /// Where they are.
    pub group: &'a Group,
    /// What becomes of them.
    pub outcome: &'a Outcome,
}

impl<'a> PeopleTable<'a> {
    /// `None` if the study has no people.
    pub fn new(evacuation: &'a Evacuation) -> Option<Self> {
        Some(Self { evacuation, people: evacuation.scene.people.as_ref()? })
    }

    /// Whether the people were given as features, and not as a raster.
    pub fn has_features(&self) -> bool {
        self.people.attributes.is_some()
    }

    /// In the order of the input.
    pub fn rows(&self) -> impl Iterator<Item = PeopleRow<'a>> + use<'a> {
        let mut outcomes = &self.evacuation.outcomes[..];
        let is_same_polygon =
            |a: &Group, b: &Group| a.is_share && b.is_share && a.feature == b.feature;
        self.people.groups.chunk_by(is_same_polygon).flat_map(move |groups| {
            let mut rows = BTreeMap::new();
            for (group, outcome) in
                groups.iter().zip(outcomes.split_off(..groups.len()).unwrap_or_default())
            {
                let row = rows.entry((outcome.status, outcome.refuge)).or_insert(PeopleRow {
                    count: 0.0,
                    group,
                    outcome,
                });
                if (outcome.deadline, -outcome.walk) < (row.outcome.deadline, -row.outcome.walk) {
                    (row.group, row.outcome) = (group, outcome);
                }
                row.count += group.count;
            }
            rows.into_values()
        })
    }

    /// The input's own columns, each with a name that no other has. `input_` goes before one that is taken.
    pub fn own_columns(&self) -> Vec<(String, &'a Column)> {
        let mut taken: HashSet<String> = PEOPLE_COLUMNS.map(String::from).into();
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
        let (mut table, own, names) = (
            csv::Writer::from_writer(out),
            self.own_columns(),
            self.evacuation.scene.refuge_names(),
        );
        let header = PEOPLE_COLUMNS.into_iter().chain(own.iter().map(|(name, _)| &**name));
        table.write_record(header.map(|name| inert(name).into_owned()))?;
        for PeopleRow { count, group, outcome } in self.rows() {
            // The shares of a polygon add up with a little rounding.
            let count = if group.is_share { (count * 1e9).round() / 1e9 } else { count };
            for number in [tidy(group.position.x), tidy(group.position.y), count, outcome.deadline]
            {
                table.write_field(number.to_string())?;
            }
            table.write_field(outcome.status.name())?;
            table.write_field(&*inert(
                outcome.refuge.map_or("", |refuge| &names[refuge as usize]),
            ))?;
            table.write_field(format!("{:.1}", group.moved().unwrap_or(0.0)))?;
            table.write_field(outcome.walk.to_string())?;
            table.write_field(outcome.needed_meters_a_second().to_string())?;
            own.iter().try_for_each(|(_, column)| {
                table.write_field(&*inert(column.get(group.feature as usize)))
            })?;
            table.write_record(None::<&[u8]>)?;
        }
        table.flush()
    }
}

/// A spreadsheet would run text that starts like a formula. A negative number is none.
fn inert(text: &str) -> Cow<'_, str> {
    let is_number =
        text.starts_with('-') && sandtide_geo::parse_number(text).is_some_and(f64::is_finite);
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']) && !is_number;
    if is_formula { format!("'{text}").into() } else { text.into() }
}
