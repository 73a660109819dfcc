//! The searches along roads, against plain ones that share no code with them.

use geo::{Coord, Distance, Euclidean, Point};
use sandtide::Engine;
use sandtide_geo::Raster;
use sandtide_study::{Closures, Layers, Minutes, Scene};

use crate::plan::{Plan, is_near};

/// The plain walker looks at the hazard this often, in meters.
const STRIDE: f64 = 0.02;

/// Level towns whose people keep to the roads.
fn plans() -> impl Iterator<Item = Plan> {
    (0..16)
        .map(Plan::new)
        .filter(|plan| plan.heights.is_none() && plan.description.ground.off_road.is_none())
}

/// A road in one direction.
struct Way {
    from: Coord,
    to: Coord,
    minutes: f64,
    /// One must set out before this.
    latest: f64,
}

fn meters(from: Coord, to: Coord) -> f64 {
    Euclidean.distance(Point(from), Point(to))
}

fn way(line: &[Coord], hazard: &Raster<f64>, meters_a_minute: f64) -> Way {
    let mut way =
        Way { from: line[0], to: line[line.len() - 1], minutes: 0.0, latest: f64::INFINITY };
    for &[start, end] in line.array_windows() {
        let strides = (meters(start, end) / STRIDE).ceil();
        for stride in 1..=strides as u32 {
            way.minutes += meters(start, end) / strides / meters_a_minute;
            let here = start + (end - start) * (f64::from(stride) / strides);
            way.latest =
                way.latest.min(hazard.values[hazard.frame.cell_at(here).unwrap()] - way.minutes);
        }
    }
    way
}

fn ways(plan: &Plan) -> Vec<Way> {
    let hazard = plan.raster(&plan.times);
    let back = plan.roads.iter().map(|road| road.iter().rev().copied().collect());
    let lines = plan.roads.iter().cloned().chain(back);
    lines.map(|line: Vec<_>| way(&line, &hazard, 60.0 * plan.description.ground.speed.0)).collect()
}

/// The best value at each home, where each refuge has `at_refuge`, and a way passes one on by the `rule`.
fn best(plan: &Plan, ways: &[Way], at_refuge: f64, rule: fn(&Way, f64) -> f64) -> Vec<f64> {
    let mut known = Vec::from_iter(plan.refuges.iter().map(|&at| (at, at_refuge)));
    let value = |known: &[(Coord, f64)], at: Coord| {
        known.iter().filter(|own| own.0 == at).map(|own| own.1).fold(f64::NEG_INFINITY, f64::max)
    };
    while let Some(way) =
        ways.iter().find(|way| rule(way, value(&known, way.to)) > value(&known, way.from))
    {
        known.push((way.from, rule(way, value(&known, way.to))));
    }
    plan.homes.iter().map(|&(at, _)| value(&known, at)).collect()
}

#[test]
fn deadlines_and_walks_are_those_of_a_walker_who_takes_small_strides() {
    for plan in plans() {
        let ways = ways(&plan);
        let deadlines =
            best(&plan, &ways, f64::INFINITY, |way, after| way.latest.min(after - way.minutes));
        let negated_walks = best(&plan, &ways, 0.0, |way, after| after - way.minutes);
        for (home, outcome) in plan.evacuate().outcomes.iter().enumerate() {
            assert!(
                is_near(outcome.deadline.0, deadlines[home], 1e-3),
                "{outcome:?}: {}",
                deadlines[home]
            );
            assert!(is_near(outcome.walk.0, -negated_walks[home], 1e-6), "{outcome:?}");
        }
    }
}

#[test]
fn one_escapes_just_before_the_deadline_and_not_after() {
    for mut plan in (0..12).map(Plan::new) {
        plan.step_off_the_roads(&mut fastrand::Rng::with_seed(1));
        let homes = plan.homes.clone().into_iter().zip(plan.deadlines());
        for (home, deadline) in homes.filter(|own| (0.1..1e3).contains(&own.1)).take(3) {
            plan.homes = vec![home];
            for (offset, gets_out) in [(-1e-6, true), (1e-6, false)] {
                plan.description.hazard.delay = Minutes(deadline + offset).into();
                let (town, notes) = (plan.town(plan.layers()), &mut Vec::new());
                let scene =
                    Scene::new(town, Some(plan.hazard()), plan.description.clone(), notes).unwrap();
                assert_eq!(scene.escape(&Engine::default()).unwrap().way.is_some(), gets_out);
            }
        }
    }
}

#[test]
fn closing_each_road_traps_as_many_as_a_study_without_it() {
    let mut more = 0.0;
    for mut plan in plans().take(4) {
        plan.step_off_the_roads(&mut fastrand::Rng::with_seed(2));
        let layers = Layers { closures: Some(Closures::Roads), ..plan.layers() };
        let summary = plan.evacuate_from(plan.town(layers)).summary;
        for closure in summary.closures.iter().flatten() {
            let mut without = plan.clone();
            without.roads.remove(closure.name.parse::<usize>().unwrap() - 1);
            assert_eq!(
                closure.trapped,
                without.evacuate().summary.trapped(),
                "road {}",
                closure.name
            );
            more += closure.trapped - summary.trapped();
        }
    }
    assert!(more > 0.0);
}

#[test]
fn a_site_saves_as_many_as_a_refuge_there() {
    let mut saved = 0.0;
    for mut plan in (0..12).map(Plan::new) {
        plan.step_off_the_roads(&mut fastrand::Rng::with_seed(3));
        plan.description.plan.add_refuges = Some(1);
        let before = plan.evacuate().summary;
        let Some(site) = before.sites.iter().flatten().next() else { continue };
        plan.refuges.push(site.position());
        assert_eq!(plan.evacuate().summary.trapped(), before.trapped() - site.saves);
        saved += site.saves;
    }
    assert!(saved > 0.0);
}

#[test]
fn each_road_is_a_link_in_both_directions() {
    for plan in plans() {
        let town = plan.town(plan.layers());
        let links = Vec::from_iter(town.ground.links());
        assert_eq!(links.len(), 2 * plan.roads.len());
        for way in ways(&plan) {
            let is_same = |line: &[Coord]| {
                meters(line[0], way.from) + meters(line[line.len() - 1], way.to) < 1e-6
            };
            let link = links.iter().find(|link| is_same(&link.line)).unwrap();
            assert!(is_near((link.length / plan.description.ground.speed).0, way.minutes, 1e-6));
        }
    }
}
