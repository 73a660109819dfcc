//! The flags of `evacuate`, grouped by the question that they answer.

use clap::Command;

/// Each heading, with its flags in order. One that no heading lists goes under `Options`.
const GROUPS: [(&str, &str); 6] = [
    ("The hazard", "hazard scenarios hazard_unit hazard_zero hazard_time hazard_buffer margin"),
    (
        "The ground",
        "roads safe min_refuge climb capacity_column barriers off_road elevation land_cover classes \
         road_speeds road_column corners cell_size snap",
    ),
    (
        "The people",
        "people delay drive per_car people_column delay_column speed speed_sd speed_column",
    ),
    ("What to do", "orders add_refuges candidates closures without_refuge zones"),
    ("The results", "output title credit basemap show_homes json"),
    ("Reading and running", "crs band variable threads"),
];

/// What `-h` shows. It fits 24 lines of 80 columns.
const USUAL: [(&str, &str); 8] = [
    ("hazard", "When the hazard takes each cell"),
    ("roads", "Keep people on these roads, with queues"),
    ("safe", "Refuges [default: the ground that is spared]"),
    ("people", "Points, polygons, or a raster of counts"),
    ("delay", "When they leave: 20min, or a curve"),
    ("drive", "All go by car, or this share"),
    ("orders", "Find who should leave when, and which way"),
    ("add_refuges", "Find the best sites for new refuges"),
];

pub fn grouped(mut command: Command) -> Command {
    let flags = GROUPS
        .iter()
        .flat_map(|&(heading, flags)| flags.split(' ').map(move |flag| (heading, flag)));
    for (order, (heading, flag)) in flags.enumerate() {
        command = command.mut_arg(flag, |own| {
            let own = own.help_heading(heading).display_order(order);
            match USUAL.iter().find(|(usual, _)| *usual == flag).zip(own.get_help().cloned()) {
                Some(((_, brief), whole)) => own.long_help(whole).help(brief),
                None => own.hide_short_help(true),
            }
        });
    }
    command
}
