//! What must change nothing, what must never make things worse, and what must add up.

use std::sync::Arc;

use fastrand::Rng;
use geo::Coord;
use sandtide::{Cell, Grid};
use sandtide_study::{Minutes, Summary};

use crate::plan::{Plan, WIDTH, deadlines_of, is_near};

const TOWNS: u64 = 24;
const ROUNDING: f64 = 1e-6;

/// Homes and refuges lie off the roads here.
fn assert_changes_nothing(change: impl Fn(&mut Plan, &mut Rng)) {
    for seed in 0..TOWNS {
        let rng = &mut Rng::with_seed(!seed);
        let mut plan = Plan::new(seed);
        plan.step_off_the_roads(rng);
        let before = plan.deadlines();
        change(&mut plan, rng);
        for (before, after) in before.into_iter().zip(plan.deadlines()) {
            assert!(is_near(before, after, ROUNDING), "seed {seed}: {before} became {after}");
        }
    }
}

/// `plans` gives a worse and a better one. No one may have less time in the better, and someone must have more.
fn assert_never_worse(plans: impl Fn(Plan, &mut Rng) -> [Plan; 2]) {
    let mut saved = 0.0;
    for seed in 0..TOWNS {
        let [worse, better] =
            plans(Plan::new(seed), &mut Rng::with_seed(!seed)).map(|plan| plan.evacuate());
        for (worse, better) in deadlines_of(&worse).into_iter().zip(deadlines_of(&better)) {
            assert!(better >= worse - ROUNDING, "seed {seed}: {worse} became {better}");
        }
        assert!(better.summary.trapped() <= worse.summary.trapped(), "seed {seed}");
        saved += worse.summary.trapped() - better.summary.trapped();
    }
    assert!(saved > 0.0);
}

fn changed(plan: &Plan, change: impl FnOnce(&mut Plan)) -> Plan {
    let mut plan = plan.clone();
    change(&mut plan);
    plan
}

#[test]
fn shifting_a_town_changes_nothing() {
    assert_changes_nothing(|plan, rng| {
        let shift = Coord { x: rng.f64(), y: -rng.f64() } * 4e5;
        plan.corner = shift;
        plan.move_shapes(|point| point + shift);
    });
}

#[test]
fn mirroring_a_town_changes_nothing() {
    assert_changes_nothing(|plan, _| {
        for grid in [&mut plan.times].into_iter().chain(&mut plan.heights) {
            let last = grid.shape().cols() - 1;
            *grid = Grid::from_fn(grid.shape(), |cell| grid[Cell::new(cell.row, last - cell.col)])
                .unwrap();
        }
        plan.move_shapes(|point| Coord { x: WIDTH - point.x, ..point });
    });
}

#[test]
fn the_order_and_the_direction_of_features_change_nothing() {
    assert_changes_nothing(|plan, rng| {
        rng.shuffle(&mut plan.roads);
        plan.roads.iter_mut().filter(|_| rng.bool()).for_each(|road| road.reverse());
        plan.refuges.reverse();
    });
}

#[test]
fn the_order_of_homes_changes_no_total() {
    for seed in 0..TOWNS {
        let plan = Plan::new(seed);
        let [before, after] =
            [changed(&plan, |plan| plan.homes.reverse()), plan].map(|plan| plan.evacuate().summary);
        assert_eq!(before.to_json(&[]), after.to_json(&[]), "seed {seed}");
    }
}

#[test]
fn splitting_roads_changes_nothing() {
    assert_changes_nothing(|plan, _| {
        plan.roads = plan.roads.iter().flat_map(|road| road.windows(2).map(Vec::from)).collect();
    });
}

#[test]
fn repeating_roads_changes_nothing() {
    assert_changes_nothing(|plan, rng| {
        for _ in 0..10 {
            let mut road = rng.choice(&plan.roads).unwrap().clone();
            road.reverse();
            road.truncate(rng.usize(2..=3));
            plan.roads.push(road);
        }
    });
}

#[test]
fn a_later_hazard_never_traps_more() {
    assert_never_worse(|mut plan, rng| {
        plan.step_off_the_roads(rng);
        let later = changed(&plan, |plan| {
            plan.times.values_mut().iter_mut().for_each(|time| *time += rng.f64())
        });
        [plan, later]
    });
}

#[test]
fn a_shorter_delay_never_traps_more() {
    assert_never_worse(|mut plan, rng| {
        plan.step_off_the_roads(rng);
        let sooner =
            changed(&plan, |plan| plan.description.hazard.delay = Minutes(rng.f64()).into());
        [plan, sooner]
    });
}

#[test]
fn a_new_refuge_never_traps_more() {
    assert_never_worse(|mut plan, rng| {
        plan.step_off_the_roads(rng);
        let site = Coord { x: 0.2 + 0.6 * rng.f64(), y: 0.2 + 0.6 * rng.f64() } * WIDTH;
        let more = changed(&plan, |plan| plan.refuges.push(site));
        [plan, more]
    });
}

#[test]
fn a_new_road_never_traps_more() {
    assert_never_worse(|plan, _| {
        let more = changed(&plan, |plan| plan.roads.extend(plan.unbuilt.iter().take(3).cloned()));
        [plan, more]
    });
}

#[test]
fn a_barrier_never_traps_fewer() {
    assert_never_worse(|plan, rng| {
        let across = |_| {
            let bend = rng.choice(&plan.roads).unwrap()[1];
            vec![bend - Coord { x: 9.0, y: 8.0 }, bend + Coord { x: 9.0, y: 7.0 }]
        };
        let barriers = (0..6).map(across).collect();
        [Plan { barriers, ..plan.clone() }, plan]
    });
}

#[test]
fn every_total_adds_up() {
    for seed in 0..TOWNS {
        let mut plan = Plan::new(seed);
        plan.step_off_the_roads(&mut Rng::with_seed(!seed));
        let evacuation = plan.evacuate();
        let summary = &evacuation.summary;
        let everyone = f64::from(plan.homes.iter().map(|home| home.1).sum::<u32>());
        assert_eq!(summary.people, Some(everyone));
        assert_eq!(summary.people_by_status.total(), everyone);
        assert_eq!(summary.people_by_status.lost(), summary.trapped());
        assert_eq!(
            summary.people_by_needed_speed.iter().map(|own| own.people).sum::<f64>(),
            everyone
        );
        assert_eq!(
            summary.refuges.iter().map(|own| own.people).sum::<f64>(),
            everyone - summary.trapped()
        );
        assert!(summary.refuges.iter().all(|own| own.no_other <= Some(own.people)));
        assert!(summary.trapped_by_delay.is_sorted_by_key(|own| own.trapped));
        let at_own_delay =
            summary.trapped_by_delay.iter().find(|own| own.delay_min == evacuation.delay());
        assert_eq!(at_own_delay.unwrap().trapped, summary.trapped());
        assert!(
            evacuation.loads.iter().all(|load| load.peak <= load.people && load.people <= everyone)
        );

        let written = summary.to_json(&[]);
        assert_eq!(Summary::from_stored(written.clone()).unwrap().to_json(&[]), written);
    }
}

#[test]
fn two_hazards_share_one_ground() {
    let mut differ = false;
    for seed in 0..TOWNS {
        let first = Plan::new(seed);
        let second = Plan { times: Plan::new(!seed).times, ..first.clone() };
        let town = first.town(first.layers());
        let both = [&first, &second].map(|plan| plan.evacuate_from(Arc::clone(&town)));
        assert!(std::ptr::eq(both[0].scene.ground(), both[1].scene.ground()));
        assert_eq!(deadlines_of(&both[0]), first.deadlines());
        assert_eq!(deadlines_of(&both[1]), second.deadlines());
        differ |= both[0].summary.trapped != both[1].summary.trapped;
    }
    assert!(differ);
}
