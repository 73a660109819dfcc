//! What `evacuate` and `travel` both tell.

use std::path::Path;

use sandtide_draw::LEAST_GROUP;
use sandtide_draw::words::{self, count};
use sandtide_study::Evacuation;

/// More would not be read aloud. The summary file has them all.
pub const ROWS_SHOWN: usize = 12;

/// With which of its files are fit to send on.
pub fn tell_folder(folder: &Path, evacuation: &Evacuation) -> String {
    let report = folder.join("report.html");
    let mut text = format!(
        "The results are in {}. Open {} to see them.\n",
        folder.display(),
        report.display()
    );
    if evacuation.scene.people().is_none() {
        return text;
    }
    if evacuation.scene.description.report.show_homes {
        text += "No file is fit to send on: the report and the others show single homes.\n";
    } else {
        text += &format!(
            "The report is fit to send on, with people in groups of {LEAST_GROUP} or more. The other files can show single homes.\n"
        );
    }
    if evacuation.orders.is_some() {
        text +=
            "The orders are in orders.csv. Give each page of handouts.html only to its own area.\n";
    }
    text
}

/// Who goes where, and who first walks straight to walkable ground.
pub fn tell_refuges(heading: &str, Evacuation { scene, summary, .. }: &Evacuation) -> String {
    let refuges = summary.busiest_refuges();
    let mut text = if refuges.is_empty() { String::new() } else { format!("{heading}\n") };
    for refuge in refuges.iter().take(ROWS_SHOWN) {
        let needing = refuge.no_other.filter(|_| summary.refuges.len() > 1);
        let needing = needing
            .map_or(String::new(), |people| format!(" ({} can reach no other)", count(people)));
        text += &format!(
            "{:>9} to {}{needing}\n",
            count(refuge.people),
            words::named(scene.goal(), &refuge.name)
        );
    }
    if let Some(rest @ [_, ..]) = refuges.get(ROWS_SHOWN..) {
        text += &format!(
            "{:>9} to {} more\n",
            count(rest.iter().map(|refuge| refuge.people).sum()),
            rest.len()
        );
    }
    let moved = summary.moved_people;
    if moved.count > 0.0 {
        text += &format!(
            "{} first walk straight to walkable ground: {:.0} m on average, {:.0} m at most.\n",
            count(moved.count),
            moved.mean_m,
            moved.max_m
        );
    }
    text
}
