//! What changed from one study to another, and who gained or lost, in sentences.

use std::collections::HashMap;

use sandtide_study::Summary;

use super::changes::Changes;
use crate::finding;
use crate::privacy::Audience;
use crate::words::{are, count, list, lost, named, whole};

/// One study against the first.
pub(super) struct Story<'a> {
    pub names: [&'a str; 2],
    pub summaries: [&'a Summary; 2],
    /// Each input or setting that differs between the two: its key, and both values.
    pub differences: Vec<(&'a str, [String; 2])>,
    pub changes: &'a Changes,
    pub audience: Audience,
}

impl Story<'_> {
    pub fn sentences(&self) -> Vec<String> {
        let all = [Some(self.what_differs()), self.how_many(), self.who(), self.which_zones()];
        all.into_iter().flatten().collect()
    }

    fn what_differs(&self) -> String {
        let [first, own] = self.names;
        let clause =
            |(key, [before, after]): &(&str, [String; 2])| match key.strip_suffix("_content") {
                Some(role) => format!("the file for {} was edited", role.replace('_', " ")),
                None => {
                    let (name, unit) = name_and_unit(key);
                    format!("{name} is {after}{unit} in place of {before}")
                }
            };
        match &Vec::from_iter(self.differences.iter().map(clause))[..] {
            [] => format!("{own} was given the same as {first}."),
            clauses => format!("In {own}, {}.", list(clauses)),
        }
    }

    fn how_many(&self) -> Option<String> {
        let in_all = |own: &Summary| {
            own.people.map(|_| whole(finding::trapped(own) + own.without_place.unwrap_or(0.0)))
        };
        let (before, after) = (in_all(self.summaries[0])?, in_all(self.summaries[1])?);
        let change = match after - before {
            0.0 => "as many as".into(),
            more @ 0.0.. => format!("{} more than", count(more)),
            more => format!("{} fewer than", count(-more)),
        };
        let fate = lost(self.summaries[usize::from(self.summaries[1].without_place.is_some())]);
        Some(format!(
            "{} {} {fate}, which is {change} in {}.",
            count(after),
            are(after),
            self.names[0]
        ))
    }

    fn who(&self) -> Option<String> {
        let counts = self.changes.people?;
        let fates = [(counts.saved, "saved"), (counts.lost, "lost")];
        let mut clauses = Vec::new();
        for ((people, fate), (part, most)) in fates.into_iter().zip(self.changes.most) {
            let place = match self.audience.may_know(most) {
                true if whole(most) >= whole(people) => format!(" (all in the {part} of the map)"),
                true => format!(" ({} of them in the {part} of the map)", count(most)),
                false => String::new(),
            };
            if people > 0.0 {
                clauses.push(format!("{} {} {fate}{place}", count(people), are(people)));
            }
        }
        Some(match clauses[..] {
            [] => "No one's fate changes.".into(),
            _ => format!("Person by person, {}.", list(&clauses)),
        })
    }

    fn which_zones(&self) -> Option<String> {
        let [before, after] = self.summaries.map(|own| own.zones.as_ref());
        let mut gains = HashMap::<&str, f64>::new();
        let shared = |name: &String| Some(after?.iter().any(|zone| zone.name == *name));
        for zone in self.audience.zones(before?) {
            *gains.entry(&zone.name).or_default() += zone.lost();
        }
        for zone in after? {
            gains.entry(&zone.name).and_modify(|gain| *gain -= zone.lost());
        }
        let mut gains = Vec::from_iter(gains.into_iter().filter(|(_, gain)| gain.abs() >= 0.5));
        gains.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(b.0)));
        let is_in_both = |&&(name, _): &&(&str, f64)| shared(&name.into()) == Some(true);
        let mut clauses = Vec::new();
        if let Some((name, gain)) = gains.iter().find(is_in_both).filter(|own| own.1 > 0.0) {
            clauses.push(format!(
                "{} gains the most, with {} fewer lost",
                named("zone", name),
                count(*gain)
            ));
        }
        if let Some((name, gain)) = gains.iter().rfind(is_in_both).filter(|own| own.1 < 0.0) {
            clauses.push(format!(
                "{} loses the most, with {} more lost",
                named("zone", name),
                count(-gain)
            ));
        }
        (!clauses.is_empty()).then(|| format!("Of the zones, {}.", list(&clauses)))
    }
}

/// A summary's key, as a flag spells it.
fn name_and_unit(key: &str) -> (String, &'static str) {
    let units = [("_m_s", " m/s"), ("_min", " min"), ("_m2", " m²"), ("_m", " m")];
    let split = units.into_iter().find_map(|(end, unit)| Some((key.strip_suffix(end)?, unit)));
    let (name, unit) = split.unwrap_or((key, ""));
    (format!("“{}”", name.replace('_', " ")), unit)
}
