//! What holds for queues and orders in every town.

use geo::Coord;
use sandtide_study::Summary;

use crate::plan::{Plan, is_near};

/// Crowded towns whose people keep to the roads. In every other one, most drive.
fn plans() -> impl Iterator<Item = Plan> {
    let crowded = |seed: u64| {
        let mut plan = Plan::new(seed);
        plan.crowding = 6.5;
        plan.description.ground.drive = seed.is_multiple_of(2).then_some(0.8);
        plan
    };
    (0..16).map(crowded).filter(|plan| plan.description.ground.off_road.is_none())
}

fn in_queues(summary: &Summary) -> f64 {
    summary.trapped() - summary.trapped_without_queues.unwrap()
}

#[test]
fn with_ample_room_the_roads_are_as_good_as_empty() {
    let mut caught = 0.0;
    for mut plan in plans() {
        let crowded = plan.evacuate().summary;
        assert!(in_queues(&crowded) >= -1e-9);
        caught += in_queues(&crowded);
        plan.crowding *= 1e-6;
        let sparse = plan.evacuate().summary;
        assert!(is_near(1e6 * sparse.trapped(), crowded.trapped_without_queues.unwrap(), 1e-6));
    }
    assert!(caught > 500.0);
}

#[test]
fn neither_the_order_of_the_input_nor_the_threads_matter() {
    let on = |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    for mut plan in plans() {
        let first = on(1).install(|| plan.evacuate().summary);
        let rng = &mut fastrand::Rng::with_seed(1);
        rng.shuffle(&mut plan.homes);
        rng.shuffle(&mut plan.roads);
        let second = on(5).install(|| plan.evacuate().summary);
        assert!(is_near(first.trapped(), second.trapped(), 1e-6));
        let cleared = |summary: &Summary| summary.clearance_min.map_or(0.0, |times| times.all.0);
        assert!(is_near(cleared(&first), cleared(&second), 1e-6));
    }
}

#[test]
fn no_plan_beats_the_bound_and_orders_do_no_harm() {
    let mut saved = 0.0;
    for mut plan in plans() {
        plan.description.plan.orders = true;
        let evacuation = plan.evacuate();
        let summary = &evacuation.summary;
        let (least, ordered) =
            (summary.trapped_at_least.unwrap(), summary.trapped_with_orders.unwrap());
        assert!(least <= ordered + 1e-6 && ordered <= summary.trapped() + 1e-6);
        assert!(least <= summary.trapped_unguided.unwrap() + 1e-6);
        let orders = &evacuation.orders.as_ref().unwrap().items;
        let in_orders: f64 = orders.iter().map(|order| order.trapped).sum();
        assert!(is_near(in_orders + summary.people_by_status.no_route, ordered, 1e-6));
        saved += summary.trapped() - ordered;
    }
    assert!(saved > 100.0);
}

/// The junctions from which a refuge is reached without one road.
fn joined(plan: &Plan, lost: Option<usize>) -> Vec<Coord> {
    let mut found = plan.refuges.clone();
    let open = plan.roads.iter().enumerate().filter(|(number, _)| Some(*number) != lost);
    let ends = open.map(|(_, road)| [road[0], road[road.len() - 1]]);
    while let Some(both) =
        ends.clone().find(|both| found.contains(&both[0]) != found.contains(&both[1]))
    {
        found.extend(both);
    }
    found
}

#[test]
fn those_with_one_way_out_are_those_whom_some_one_road_cuts_off() {
    let mut all = 0.0;
    for plan in (0..60).map(Plan::new).filter(|plan| plan.description.ground.off_road.is_none()) {
        let without_each =
            Vec::from_iter((0..plan.roads.len()).map(|road| joined(&plan, Some(road))));
        let depends = |home: &&(Coord, u32)| {
            joined(&plan, None).contains(&home.0)
                && without_each.iter().any(|own| !own.contains(&home.0))
        };
        let people: f64 = plan.homes.iter().filter(depends).map(|home| f64::from(home.1)).sum();
        assert_eq!(plan.evacuate().summary.one_way_out, Some(people));
        all += people;
    }
    assert!(all > 100.0);
}
