//! What a study was given, for someone who did not run it. A report is sent on, so it names no folders.

use sandtide::Corners;
use sandtide_geo::Size;
use sandtide_study::{Evacuation, LayerNames};

use super::Presentation;
use crate::words::{self, duration, figure};

type Rows = Vec<(&'static str, String)>;

fn files<'a>(
    names: &'a LayerNames,
    presentation: &'a Presentation,
) -> [(&'static str, Vec<&'a String>); 12] {
    [
        ("Hazard", names.hazard.iter().collect()),
        ("People", names.people.iter().collect()),
        (if names.hazard.is_some() { "Refuges" } else { "Places" }, names.safe.iter().collect()),
        ("Roads", names.roads.iter().collect()),
        ("Barriers", names.barriers.iter().collect()),
        ("Elevation", names.elevation.iter().collect()),
        ("Land cover", names.land_cover.iter().collect()),
        ("Classes", names.classes.iter().collect()),
        ("Road speeds", names.road_speeds.iter().collect()),
        ("Candidates", names.candidates.iter().collect()),
        ("Zones", names.zones.iter().collect()),
        ("Basemap", presentation.basemap.iter().map(|basemap| &basemap.name).collect()),
    ]
}

/// A path's folder with its last separator, and the rest. What is inside a zip is part of the rest.
pub(crate) fn split_folder(path: &str) -> (&str, &str) {
    let outer = path.to_ascii_lowercase().find(".zip:").map_or(path, |at| &path[..at]);
    path.split_at(outer.rfind(std::path::is_separator).map_or(0, |at| at + 1))
}

pub(super) fn inputs(evacuation: &Evacuation, presentation: &Presentation) -> Rows {
    let (scene, frame) = (&evacuation.scene, evacuation.scene.frame());
    let given =
        files(&scene.names, presentation).into_iter().filter(|(_, paths)| !paths.is_empty());
    let named = given.map(|(role, paths)| {
        (role, Vec::from_iter(paths.into_iter().map(|path| split_folder(path).1)).join(", "))
    });
    let Size { width, height } = scene.sizes().in_row(frame.shape.rows() / 2).map(words::minutes);
    let crs = frame.crs.as_ref().map_or(String::new(), |crs| format!(", {crs}"));
    named.chain([("Grid", format!("{} cells of {width} × {height} m{crs}", frame.shape))]).collect()
}

pub(super) fn warnings(evacuation: &Evacuation, presentation: &Presentation) -> Vec<String> {
    let mut paths = files(&evacuation.scene.names, presentation).map(|(_, paths)| paths).concat();
    paths.sort_by_key(|path| std::cmp::Reverse(split_folder(path).0.len()));
    // By the stem, so that a file's companions lose their folder too.
    let without_folder = |text: String, path: &&String| {
        let (folder, name) = split_folder(path);
        let stem = name.split('.').next().unwrap_or(name);
        text.replace(&format!("{folder}{stem}"), stem)
    };
    presentation
        .warnings
        .iter()
        .map(|text| paths.iter().fold(text.clone(), without_folder))
        .collect()
}

pub(super) fn settings(evacuation: &Evacuation) -> Rows {
    let (scene, departure, settings) =
        (&evacuation.scene, evacuation.departure, evacuation.scene.settings());
    let meters = |meters: f64| format!("{} m", figure(meters));
    let off_road =
        settings.off_road.map_or("not allowed".into(), |share| format!("{share} × the speed"));
    let diagonal = match settings.corners {
        Corners::OneOpen => "may pass the corner of a wall, but not between two",
        Corners::BothOpen => "may not pass the corner of a wall",
        _ => "may pass between two walls",
    };
    let has_spared =
        scene.names.safe.is_empty() || scene.names.safe.iter().any(|name| name == "spared");
    let has_hazard = scene.names.hazard.is_some();
    let rows = [
        ("Delay", has_hazard.then(|| duration(departure.delay))),
        ("Speed on the flat", Some(format!("{} m/s", departure.speed))),
        ("Safety margin", has_hazard.then(|| duration(settings.margin))),
        ("Off the roads", scene.names.roads.is_some().then_some(off_road)),
        ("Least refuge", has_spared.then(|| format!("{} m²", words::count(settings.min_refuge)))),
        ("Moved to walkable ground", Some(format!("within {}", meters(settings.snap)))),
        ("Diagonal steps", (!scene.walks_lines()).then(|| diagonal.into())),
        (
            "Hazard read in",
            (has_hazard && settings.hazard_time.is_none())
                .then(|| settings.hazard_unit.symbol().into()),
        ),
        ("Hazard zone taken after", settings.hazard_time.map(duration)),
        (
            "Hazard widened by",
            (settings.hazard_buffer > 0.0).then(|| meters(settings.hazard_buffer)),
        ),
        ("People counted by", settings.people_column.clone()),
        ("Own delays from", settings.delay_column.clone()),
        ("Own speeds from", settings.speed_column.clone()),
        ("Capacities from", settings.capacity_column.clone()),
        ("Climb", (settings.climb > 0.0).then(|| duration(settings.climb))),
    ];
    rows.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
}
