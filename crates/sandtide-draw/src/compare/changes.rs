//! Who and what is saved or lost from one study to another, on the first one's grid.

use std::collections::BTreeMap;

use sandtide::Cell;
use sandtide_geo::{Coord, Notes, Resampling, Result, tidy};
use sandtide_study::Status;
use serde_json::{Value, json};

use super::{SavedPeople, SavedStudy};
use crate::blocks::Blocks;
use crate::canvas::Canvas;
use crate::color::{self, Rgb};
use crate::page::base64;
use crate::privacy::{Audience, Gathering, gather};
use crate::words::count;

/// The most pixels across and down.
const PICTURE: [usize; 2] = [900, 900];
/// People within a square of this many pixels share a dot.
const DOT_SPACING: f64 = 5.0;
/// A smaller difference in people is only rounding.
const ROUNDING: f64 = 1e-6;

const NINTHS: [&str; 9] = [
    "northwest",
    "north",
    "northeast",
    "west",
    "middle",
    "east",
    "southwest",
    "south",
    "southeast",
];

/// Of the cells that share a pixel, the greatest is shown.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Ground {
    Closed,
    InOne,
    Out,
    Trapped,
    Saved,
    Lost,
}

const KEYS: [(&str, Rgb); 6] = [
    ("not walkable", color::PAPER),
    ("walkable in only one", [236, 230, 218]),
    ("gets out in both", [200, 208, 214]),
    ("trapped in both", [96, 102, 110]),
    ("saved", [86, 180, 233]),
    ("lost", [230, 159, 0]),
];

pub(super) struct Changes {
    /// `None` unless both list the same people at the same points.
    pub people: Option<Counts>,
    /// The part of the map with the most of the saved, and that with the most of the lost, each with how many.
    pub most: [(&'static str, f64); 2],
    pub map: Value,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Counts {
    pub saved: f64,
    pub lost: f64,
}

pub(super) fn keys() -> Value {
    KEYS.iter()
        .rev()
        .map(|&(name, color)| json!({ "name": name, "color": color::css(color) }))
        .collect()
}

impl Changes {
    pub fn new(
        first: &SavedStudy,
        other: &SavedStudy,
        audience: Audience,
        notes: &mut dyn Notes,
    ) -> Result<Self> {
        let frame = &first.statuses.frame;
        let (before, after) =
            (&first.statuses.values, other.statuses.resample(frame, Resampling::Nearest, notes)?);
        let blocks = Blocks::within(frame.shape, PICTURE).north_up(frame);
        let grounds = blocks.reduce(|cell: Cell| Ground::of(before[cell], after[cell]), Ord::max);
        let mut canvas = Canvas::new(blocks.cols, blocks.rows);
        let mut png = Vec::new();
        canvas.fill([0, 0], [blocks.cols, blocks.rows], |x, y| {
            KEYS[grounds[y * blocks.cols + x] as usize].1
        });
        canvas.write_png(&mut png).expect("writing to memory cannot fail");

        let changes = first
            .people
            .as_deref()
            .zip(other.people.as_deref())
            .and_then(|(before, after)| gains(before, after));
        let people = changes.as_ref().map(|changes| Counts {
            saved: total(changes.iter().map(|(_, gain)| gain.max(0.0))),
            lost: total(changes.iter().map(|(_, gain)| (-gain).max(0.0))),
        });
        let meters = sandtide_geo::GroundSizes::of(frame, &mut ())
            .map_or([blocks.size as f64; 2], |sizes| blocks.meters(&sizes));
        let size = [blocks.cols as f64 * meters[0], blocks.rows as f64 * meters[1]];
        let place = |position| {
            let [x, y] = blocks.place(frame.to_pixel(position));
            [x * meters[0], y * meters[1]]
        };
        let changes = changes.unwrap_or_default();
        let [saved, lost] = [1.0, -1.0].map(|sign| changed(&changes, sign, &place));
        // The lost come last, so that they lie on top.
        let dots = [dots(&saved, "saved", size, audience), dots(&lost, "lost", size, audience)];
        let map = json!({
            "picture": format!("data:image/png;base64,{}", base64(&png)),
            "width": size[0],
            "height": size[1],
            "dots": dots.concat(),
            "people": people.map(|people| [people.saved, people.lost].map(count)),
        });
        Ok(Self { people, most: [most_in(&saved, size), most_in(&lost, size)], map })
    }
}

impl Ground {
    fn of(before: f32, after: f32) -> Self {
        let survives =
            |status: f32| (status > 0.0).then_some(status < f32::from(Status::Trapped as u8));
        match [before, after].map(survives) {
            [None, None] => Self::Closed,
            [None, _] | [_, None] => Self::InOne,
            [Some(true), Some(true)] => Self::Out,
            [Some(false), Some(false)] => Self::Trapped,
            [Some(false), Some(true)] => Self::Saved,
            [Some(true), Some(false)] => Self::Lost,
        }
    }
}

fn total(amounts: impl Iterator<Item = f64>) -> f64 {
    (amounts.sum::<f64>() / ROUNDING).round() * ROUNDING + 0.0
}

/// The points where more survive after than before, or fewer, each with how many more.
fn gains(before: &[SavedPeople], after: &[SavedPeople]) -> Option<Vec<(Coord, f64)>> {
    let mut points = BTreeMap::<[u64; 2], (Coord, f64, f64)>::new();
    for (row, sign) in
        before.iter().map(|row| (row, -1.0)).chain(after.iter().map(|row| (row, 1.0)))
    {
        let key = [row.position.y, row.position.x].map(|coordinate| tidy(coordinate).to_bits());
        let (_, people, gain) = points.entry(key).or_insert((row.position, 0.0, 0.0));
        *people += sign * row.count;
        *gain += sign * row.placed;
    }
    let are_same = points.values().all(|(_, people, _)| people.abs() < ROUNDING);
    are_same.then(|| {
        points
            .into_values()
            .filter(|(_, _, gain)| gain.abs() > ROUNDING)
            .map(|(at, _, gain)| (at, gain))
            .collect()
    })
}

/// Those who are saved, or with a `sign` of −1 those who are lost, in meters across and down the picture.
fn changed(gains: &[(Coord, f64)], sign: f64, place: &dyn Fn(Coord) -> [f64; 2]) -> Vec<Gathering> {
    let own = gains.iter().filter(|(_, gain)| sign * gain > 0.0);
    own.map(|&(position, gain)| Gathering {
        at: place(position),
        people: sign * gain,
        ..Gathering::default()
    })
    .collect()
}

/// In hundredths of a picture of this `size`.
fn dots(people: &[Gathering], kind: &str, size: [f64; 2], audience: Audience) -> Vec<Value> {
    let shown = match audience {
        Audience::Public => gather(people.iter().copied()),
        Audience::Planner => people.to_vec(),
    };
    let spacing = DOT_SPACING * size[0].max(size[1]) / PICTURE[0] as f64;
    let mut dots = BTreeMap::new();
    for own in shown {
        dots.entry(own.at.map(|at| (at / spacing) as i64)).or_insert((own.at, 0.0)).1 += own.people;
    }
    let dot = |(at, people): ([f64; 2], f64)| {
        let [x, y] =
            [0, 1].map(|axis| format!("{:.2}", (100.0 * at[axis] / size[axis]).min(100.0)));
        json!([x, y, kind, count(people)])
    };
    dots.into_values().map(dot).collect()
}

/// The ninth of the picture that has the most of some people, with how many.
fn most_in(people: &[Gathering], size: [f64; 2]) -> (&'static str, f64) {
    let mut sums = [0.0; 9];
    for own in people {
        let [col, row] = [0, 1].map(|axis| ((3.0 * own.at[axis] / size[axis]) as usize).min(2));
        sums[3 * row + col] += own.people;
    }
    NINTHS.into_iter().zip(sums).max_by(|a, b| a.1.total_cmp(&b.1)).expect("there are nine")
}
