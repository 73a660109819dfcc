//! What to do about a study's finding, in words that a council can read.

use std::collections::HashSet;

use sandtide_geo::Coord;
use sandtide_study::{Closure, Delay, Evacuation, Minutes, Summary};

use crate::finding;
use crate::gazetteer::Gazetteer;
use crate::privacy::{Audience, LEAST_GROUP};
use crate::words::{are, count, duration, lost, named, refuge, verb, whole};

/// The advice to leave sooner is for about this many minutes.
const SOONER: Minutes = Minutes(5.0);
/// A smaller difference in people is only rounding.
const ROUNDING: f64 = 1e-6;

/// One thing to do.
pub struct Advice {
    /// One sentence.
    pub lead: String,
    /// Any that follow it.
    more: Vec<String>,
    /// How many it would save, if it is a remedy.
    pub(crate) saves: f64,
}

impl Advice {
    fn new(lead: impl Into<String>, saves: f64) -> Self {
        Self { lead: lead.into(), more: Vec::new(), saves }
    }

    /// All its sentences.
    pub fn text(&self) -> String {
        self.more.iter().fold(self.lead.clone(), |text, sentence| text + " " + sentence)
    }
}

/// Words the advice of one study.
pub struct Adviser<'a> {
    evacuation: &'a Evacuation,
    summary: &'a Summary,
    pub(crate) audience: Audience,
    /// For its scene.
    pub places: Gazetteer<'a>,
}

impl<'a> Adviser<'a> {
    /// The public is told of no place where under 10 people are at stake.
    pub fn new(evacuation: &'a Evacuation, audience: Audience) -> Self {
        let places = Gazetteer::new(&evacuation.scene);
        Self { evacuation, summary: &evacuation.summary, audience, places }
    }

    /// For each question that was asked.
    pub fn on_plan(&self) -> Vec<Advice> {
        let all = [
            self.where_to_build(),
            self.more_room(),
            self.what_to_keep_open(),
            self.where_to_start(),
            self.orders(),
            self.where_to_widen(),
        ];
        all.into_iter().flatten().collect()
    }

    /// What any study of people tells.
    pub(crate) fn on_finding(&self) -> Vec<Advice> {
        let all = [self.leaving_sooner(), self.second_way_out(), self.most_needed_refuge()];
        all.into_iter().flatten().collect()
    }

    fn where_to_build(&self) -> Option<Advice> {
        let summary = self.summary;
        let sites = self.summary.sites.as_ref()?;
        let most = summary.sites_save_at_most?;
        let trapped = summary.lost();
        let Some(first) = sites.first().filter(|site| self.audience.may_know(site.saves)) else {
            let lead = match sites[..] {
                [] if trapped == 0.0 => "No new refuge is needed.".into(),
                [] => "A new refuge would save no one at any of the sites allowed.".into(),
                _ => format!("The first new refuge would save under {LEAST_GROUP} people."),
            };
            return Some(Advice::new(lead, 0.0));
        };
        let saved: f64 = sites.iter().map(|site| site.saves).sum();
        let are_all = saved > trapped - ROUNDING;
        let share = if are_all { "all".into() } else { count(saved) };
        let whom = match summary.scenarios {
            Some(_) => format!("{} on average", count(saved)),
            None => format!("{share} of the {} {}", count(trapped), lost(summary)),
        };
        let place = self.places.place(first.position());
        let lead = match sites.len() {
            1 => {
                let floor = count(first.floor_area_m2.ceil());
                format!("Build a refuge {place}: with {floor} m² of floor, it would save {whom}.")
            }
            number => format!(
                "Build {number} refuges, the first {place}: together they would save {whom}."
            ),
        };
        let mut advice = Advice::new(lead, saved);
        if most > saved + ROUNDING && most < trapped - ROUNDING {
            advice
                .more
                .push(format!("No other choice could save more than {}.", count(most.ceil())));
        } else if most <= saved + ROUNDING && !are_all {
            advice.more.push("No other choice saves more.".into());
        }
        Some(advice)
    }

    fn more_room(&self) -> Option<Advice> {
        let people = self.summary.without_place?;
        let lead = if people > 0.0 {
            format!(
                "Make room for {} more in the refuges that are full: even the best sharing leaves that many outside.",
                count(people)
            )
        } else {
            "The refuges have room for all who can reach them, if each goes to the one in the plan."
                .into()
        };
        Some(Advice::new(lead, people))
    }

    /// Those that may be told of, the worst first. Of the pieces of one street, it is the worst.
    pub fn closures(&self) -> impl Iterator<Item = &'a Closure> {
        let mut names = HashSet::new();
        let all = self.summary.closures.iter().flatten();
        let told = all.filter(|own| self.audience.may_know(own.lost() - self.summary.lost()));
        told.filter(move |own| names.insert(&own.name))
    }

    /// Its name, and where it is.
    pub fn closure(&self, closure: &Closure) -> String {
        match middle_of(closure) {
            Some(middle) => self.places.feature("road or crossing", &closure.name, middle),
            None => named("road or crossing", &closure.name),
        }
    }

    /// Unless it traps no one more.
    pub(crate) fn worst_closure(&self) -> Option<&'a Closure> {
        self.closures().next().filter(|worst| whole(worst.lost()) > whole(self.summary.lost()))
    }

    pub(crate) fn what_to_keep_open(&self) -> Option<Advice> {
        let summary = self.summary;
        let lost = lost(self.summary);
        summary.closures.as_ref()?;
        let lead = match self.worst_closure() {
            Some(worst) => {
                let more = count(whole(worst.lost()) - whole(summary.lost()));
                let without = match summary.scenarios {
                    Some(_) => format!("{more} more are {lost} on average"),
                    None => format!(
                        "{} {} {lost}, which is {more} more",
                        count(worst.lost()),
                        are(worst.lost())
                    ),
                };
                format!("Keep {} open: without it {without}.", self.closure(worst))
            }
            None if self.audience == Audience::Public => {
                format!(
                    "No single closure that was tried leaves another {LEAST_GROUP} people {lost}."
                )
            }
            None => format!("No one more is {lost} by any single closure that was tried."),
        };
        Some(Advice::new(lead, 0.0))
    }

    fn where_to_start(&self) -> Option<Advice> {
        let zones = self.audience.zones(self.summary.zones.as_ref()?);
        let zones = zones.filter(|zone| zone.lost() > 0.0);
        let worst = zones.rev().max_by(|a, b| a.lost().total_cmp(&b.lost()))?;
        let lead = format!(
            "Start with {}, where {} of {} {} {}.",
            named("zone", &worst.name),
            count(worst.lost()),
            count(worst.people),
            are(worst.lost()),
            lost(self.summary)
        );
        Some(Advice::new(lead, 0.0))
    }

    /// What orders would do.
    pub fn orders(&self) -> Option<Advice> {
        let summary = self.summary;
        let with_orders = whole(summary.trapped_with_orders?);
        let least = summary.trapped_at_least?;
        let without = whole(finding::trapped(summary) + summary.without_place.unwrap_or(0.0));
        let saves = (without - with_orders).max(0.0);
        let lead = if saves > 0.0 {
            let saved = count(saves);
            let left = count(with_orders);
            format!("Give the orders: they would save {saved}, and leave {left} {}.", lost(summary))
        } else {
            "The orders say where to go, but would save no one more.".into()
        };
        let mut advice = Advice::new(lead, saves);
        let beyond_room = self.evacuation.orders.as_ref()?.beyond_room;
        if beyond_room > 0.0 {
            let people = count(beyond_room.ceil());
            advice
                .more
                .push(format!("Room for {people} more where they send too many would save those."));
        }
        if with_orders > 0.0 {
            advice.more.push(match whole(least) < with_orders {
                true => format!(
                    "No plan of routes and times could leave fewer than {}.",
                    count(least.floor())
                ),
                false => "No plan of routes and times could do better.".into(),
            });
        }
        Some(advice)
    }

    fn where_to_widen(&self) -> Option<Advice> {
        let narrow = self.summary.bottlenecks.as_ref()?.first()?;
        let saves = narrow.one_more_lane_saves.filter(|&people| people >= 0.5)?;
        if !self.audience.may_know(narrow.people) {
            return None;
        }
        let road = self.places.feature("road", &narrow.name, Coord { x: narrow.x, y: narrow.y });
        let deed = if narrow.mode == "car" { "Add a lane to" } else { "Add 2 m of width to" };
        let lead =
            format!("{deed} {road}: the best plan could then save up to {} more.", count(saves));
        let mut advice = Advice::new(lead, saves);
        if narrow.can_reverse {
            advice
                .more
                .push("Its lane the other way is free, so turning that round would do.".into());
        }
        Some(advice)
    }

    fn leaving_sooner(&self) -> Option<Advice> {
        let summary = self.summary;
        let description = &self.evacuation.scene.description;
        let Delay::At(delay) = description.hazard.delay else { return None };
        if description.plan.delay_column.is_some() || summary.scenarios.is_some() {
            return None;
        }
        let aim = (delay - SOONER).max(Minutes::ZERO);
        let earlier = summary.trapped_by_delay.iter().rfind(|own| own.delay_min <= aim)?;
        let sooner = duration(delay - earlier.delay_min);
        let saved = whole(summary.trapped()) - whole(earlier.trapped);
        let lead = format!(
            "Warn early: leaving {sooner} sooner would let {} of the trapped reach a refuge.",
            count(saved)
        );
        (saved > 0.0).then(|| Advice::new(lead, saved))
    }

    /// Who has only one way out.
    pub fn second_way_out(&self) -> Option<Advice> {
        let people = self.summary.one_way_out.filter(|&people| people > 0.0)?;
        let first = self.summary.only_ways_out.as_ref()?.first();
        let most = first.filter(|way| self.audience.may_know(way.people)).map(|way| {
            let road = self.places.feature("road", &way.name, Coord { x: way.x, y: way.y });
            format!(", {} of them by {road}", count(way.people))
        });
        let have = verb(people, "has", "have");
        let lead =
            format!("{} {have} only one way out{}.", count(people), most.unwrap_or_default());
        Some(Advice::new(lead, 0.0))
    }

    fn most_needed_refuge(&self) -> Option<Advice> {
        let needed = self.summary.refuges.iter().filter_map(|own| Some((&own.name, own.no_other?)));
        let (name, people) = needed.rev().max_by(|a, b| a.1.total_cmp(&b.1))?;
        let lead = format!(
            "See that {} has room for at least {}, who can reach no other refuge in time.",
            refuge(name),
            count(people.ceil())
        );
        (people > 0.0 && self.audience.may_know(people)).then(|| Advice::new(lead, 0.0))
    }
}

pub(crate) fn middle_of(closure: &Closure) -> Option<Coord> {
    let points = Vec::from_iter(closure.parts.first()?.points());
    Some((*points.get(points.len() / 2)? + points[(points.len() - 1) / 2]) / 2.0)
}
