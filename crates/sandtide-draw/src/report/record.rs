//! What a study was given, for someone who did not run it. A report is sent on, so it names no folders.

use sandtide_geo::{Size, tidy};
use sandtide_study::{Corners, Description, HazardTime, Meters, Minutes, Scene, Zero};

use crate::privacy::Audience;
use crate::words::{self, duration, figure};

type Rows = Vec<(&'static str, String)>;

/// A path's folder with its last separator, and the rest. What is inside a zip is part of the rest.
pub(crate) fn split_folder(path: &str) -> (&str, &str) {
    let outer = path.to_ascii_lowercase().find(".zip:").map_or(path, |at| &path[..at]);
    path.split_at(outer.rfind(std::path::is_separator).map_or(0, |at| at + 1))
}

pub(super) fn inputs(scene: &Scene) -> Rows {
    let mut rows = Rows::new();
    for role in scene.description.roles().into_iter().filter(|role| !role.inputs.is_empty()) {
        let mut names = Vec::from_iter(role.inputs.iter().map(|input| split_folder(&input.name).1));
        // Python gives a picture band by band.
        if role.key == "basemap" {
            names.dedup();
        }
        rows.push((role.title, names.join(", ")));
    }
    let frame = scene.frame();
    let Size { width, height } =
        scene.ground().sizes().in_row(frame.shape.rows() / 2).map(words::minutes);
    let crs = frame.crs.as_ref().map_or(String::new(), |crs| format!(", {crs}"));
    rows.push(("Grid", format!("{} cells of {width} × {height} m{crs}", frame.shape)));
    rows
}

pub(super) fn warnings(scene: &Scene, warnings: &[String], audience: Audience) -> Vec<String> {
    let inputs = scene.description.roles().into_iter().flat_map(|role| role.inputs);
    let mut paths = Vec::from_iter(inputs.map(|input| &input.name));
    paths.sort_by_key(|path| std::cmp::Reverse(split_folder(path).0.len()));
    // By the stem, so that a file's companions lose their folder too.
    let without_folder = |text: String, path: &&String| {
        let (folder, name) = split_folder(path);
        let stem = name.split('.').next().unwrap_or(name);
        text.replace(&format!("{folder}{stem}"), stem)
    };
    let texts = warnings.iter().map(|text| paths.iter().fold(text.clone(), without_folder));
    match audience {
        Audience::Public => texts.map(|text| without_homes(&text, scene)).collect(),
        Audience::Planner => texts.collect(),
    }
}

/// A warning may point to someone's home, as a place to look at.
fn without_homes(text: &str, scene: &Scene) -> String {
    let homes = scene.people().map_or(&[][..], |people| &people.groups);
    let is_home = |word: &&str| {
        let Some((x, y)) = word.split_once(',') else { return false };
        let (Ok(x), Ok(y)) = (x.parse::<f64>(), y.parse::<f64>()) else { return false };
        homes.iter().any(|home| tidy(home.position.x) == x && tidy(home.position.y) == y)
    };
    let words = text.split(' ').map(|word| word.trim_end_matches([',', ';', '.']));
    words.filter(is_home).fold(text.into(), |text: String, place| {
        text.replace(place, "a place that summary.json gives")
    })
}

pub(super) fn settings(scene: &Scene) -> Rows {
    let Description { hazard, ground, people, plan, .. } = &scene.description;
    let meters = |length: Meters| format!("{} m", figure(length.0));
    let off_road =
        ground.off_road.map_or("not allowed".into(), |share| format!("{share} × the speed"));
    let diagonal = match ground.corners {
        Corners::OneOpen => "may pass the corner of a wall, but not between two",
        Corners::BothOpen => "may not pass the corner of a wall",
        Corners::Any => "may pass between two walls",
    };
    let has_hazard = scene.hazard().is_some();
    let has_times = has_hazard && hazard.hazard_time.is_none();
    let has_spared = hazard.safe.is_empty() || hazard.safe.iter().any(|safe| safe.name == "spared");
    let least_refuge = format!("{} m²", words::count(hazard.min_refuge));
    let rows = [
        ("Delay", has_hazard.then(|| words::delay(&hazard.delay))),
        ("Speed on the flat", Some(format!("{} m/s", ground.speed))),
        ("Deviation of speeds", plan.speed_sd.map(|deviation| format!("{deviation} m/s"))),
        (
            "By car",
            ground.drive.map(|share| {
                format!("{}%, with {} in each", figure(100.0 * share), ground.per_car)
            }),
        ),
        ("Safety margin", has_hazard.then(|| duration(hazard.margin))),
        ("Off the roads", ground.roads.is_some().then_some(off_road)),
        ("Least refuge", (has_hazard && has_spared).then_some(least_refuge)),
        ("Straight to walkable ground", Some(format!("within {}", meters(ground.snap)))),
        ("Diagonal steps", (!scene.ground().walks_lines()).then(|| diagonal.into())),
        (
            "Hazard read in",
            hazard.hazard_unit.filter(|_| has_times).map(|unit| unit.symbol().into()),
        ),
        ("A time of 0 means", (hazard.hazard_zero == Some(Zero::Never)).then(|| "never".into())),
        match &hazard.hazard_time {
            Some(HazardTime::Column(name)) => ("Hazard's times from", Some(name.clone())),
            Some(HazardTime::At(time)) => ("Hazard zone taken after", Some(duration(*time))),
            None => ("", None),
        },
        ("Hazard widened by", hazard.hazard_buffer.map(meters)),
        ("People counted by", people.people_column.clone()),
        ("Own delays from", plan.delay_column.clone()),
        ("Own speeds from", plan.speed_column.clone()),
        ("Capacities from", plan.capacity_column.clone()),
        (
            "Refuges left out",
            (!plan.without_refuge.is_empty()).then(|| plan.without_refuge.join(", ")),
        ),
        ("Climb", (hazard.climb > Minutes::ZERO).then(|| duration(hazard.climb))),
    ];
    rows.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
}
