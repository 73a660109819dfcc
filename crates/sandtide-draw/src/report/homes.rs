//! The people on the map: in groups, or as homes that each tell what `people.csv` does of them.

use std::collections::BTreeMap;

use sandtide_study::{Evacuation, Group, Minutes, Outcome, Share, Status, StopId};
use serde_json::{Value, json};

use super::chart::Chart;
use super::routes::Routes;
use super::sheet::Sheet;
use crate::page::pack_floats;
use crate::privacy::{Gathering, gather};

const MOST_DOTS: usize = 100_000;

pub(super) struct Homes<'a> {
    dots: Vec<Dot<'a>>,
    /// Whether people in different places share dots.
    pub are_merged: bool,
}

/// People who share a dot are shown as the one of them who has the least time.
#[derive(Clone, Copy)]
struct Dot<'a> {
    at: [f32; 2],
    count: f64,
    without_place: f64,
    /// The deadline, if refuges had room for all.
    latest: Minutes,
    group: &'a Group,
    outcome: &'a Outcome,
}

/// A column for each measure. Their fates are in tenths of each group, rounded up.
pub(super) fn in_groups(evacuation: &Evacuation, sheet: Sheet, meters: [f64; 2]) -> Value {
    let home = |share: Share| {
        let [x, y] = sheet.cells.place(sheet.frame.to_pixel(share.group.position));
        Gathering {
            at: [x * meters[0], y * meters[1]],
            people: share.count,
            trapped: share.trapped(),
            without_place: share.without_place(),
        }
    };
    let groups = gather(evacuation.shares().map(home));
    let column = |number: &dyn Fn(&Gathering) -> f64| {
        pack_floats(groups.iter().map(|own| number(own) as f32))
    };
    // Under a curve, nearly everyone has some small chance.
    let tenths =
        |some: f64, all: f64| if some < 0.5 { 0.0 } else { (10.0 * some / all - 1e-9).ceil() };
    let end = sheet.frame.end();
    json!({
        "x": column(&|group| (group.at[0] / meters[0]).min(end.col)),
        "y": column(&|group| (group.at[1] / meters[1]).min(end.row)),
        "count": column(&|group| group.people.round()),
        "tenthsTrapped": column(&|group| tenths(group.trapped, group.people)),
        "tenthsWithoutPlace": column(&|group| tenths(group.without_place, group.people)),
    })
}

impl<'a> Homes<'a> {
    pub fn new(evacuation: &'a Evacuation, sheet: Sheet) -> Self {
        let dot = |Share { group, count, outcome, latest, .. }: Share<'a>| {
            let at = sheet.cells.place(sheet.frame.to_pixel(group.position)).map(|at| at as f32);
            Dot {
                at,
                count,
                without_place: if outcome.has_no_place { count } else { 0.0 },
                latest,
                group,
                outcome,
            }
        };
        let everyone = evacuation.shares().filter(|share| share.count > 0.0).map(dot);
        let mut dots = merge(everyone.collect(), |dot| {
            [dot.group.position.y, dot.group.position.x].map(f64::to_bits)
        });
        let are_merged = dots.len() > MOST_DOTS;
        let mut reach = 1.0;
        while dots.len() > MOST_DOTS {
            dots = merge(dots, |dot| [dot.at[1], dot.at[0]].map(|at| (at / reach) as u64));
            reach *= 2.0;
        }
        Self { dots, are_merged }
    }

    pub fn first_stops(&self) -> impl Iterator<Item = StopId> {
        self.dots.iter().filter_map(|dot| dot.outcome.first_stop)
    }

    /// A column for each measure. NaN stands for none. Times are in tenths of a minute, rounded for the worse.
    pub fn data(
        &self,
        evacuation: &Evacuation,
        sheet: Sheet,
        chart: &Chart,
        routes: &Routes,
    ) -> Value {
        let column = |number: &dyn Fn(&Dot) -> Option<f64>| {
            pack_floats(self.dots.iter().map(|dot| number(dot).unwrap_or(f64::NAN) as f32))
        };
        let snap =
            |dot: &Dot, axis: usize| Some(sheet.place(evacuation.snap_of(dot.group)?)[axis].into());
        let hazard =
            |dot: &Dot| evacuation.scene.hazard_at(sheet.frame.to_pixel(dot.group.position));
        json!({
            "x": column(&|dot| Some(dot.at[0].into())),
            "y": column(&|dot| Some(dot.at[1].into())),
            "count": column(&|dot| Some(dot.count)),
            "isSafe": column(&|dot| Some((dot.outcome.status == Status::Safe).into())),
            "trappedFromStop": column(&|dot| Some(chart.delays.partition_point(|&delay| delay < dot.latest.0) as f64)),
            "isTrapped": column(&|dot| Some((!dot.outcome.status.survives()).into())),
            "withoutPlace": column(&|dot| Some(dot.without_place)),
            "deadline": column(&|dot| Some((dot.outcome.deadline.0 * 10.0).floor())),
            "hazard": column(&|dot| Some((hazard(dot).0 * 10.0).floor())),
            "walk": column(&|dot| Some((dot.outcome.walk.0 * 10.0).ceil())),
            "refuge": column(&|dot| dot.outcome.refuge.map(|refuge| refuge.index() as f64)),
            "footX": column(&|dot| snap(dot, 0)),
            "footY": column(&|dot| snap(dot, 1)),
            "start": column(&|dot| Some(routes.number_of(dot.outcome.first_stop?)? as f64)),
        })
    }
}

fn merge<'a>(dots: Vec<Dot<'a>>, key: impl Fn(&Dot) -> [u64; 2]) -> Vec<Dot<'a>> {
    let mut merged = BTreeMap::new();
    for dot in dots {
        let known =
            merged.entry(key(&dot)).or_insert(Dot { count: 0.0, without_place: 0.0, ..dot });
        let order = |dot: &Dot| {
            (
                dot.outcome.status.survives(),
                dot.latest,
                dot.outcome.has_no_place,
                dot.outcome.deadline,
                dot.outcome.walk.negated(),
            )
        };
        let worst = if order(&dot) < order(known) { dot } else { *known };
        *known = Dot {
            count: known.count + dot.count,
            without_place: known.without_place + dot.without_place,
            ..worst
        };
    }
    merged.into_values().collect()
}
