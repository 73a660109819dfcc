//! The flows and the queues over time, for the map to play.

use sandtide_study::{Evacuation, Flow, Rank};
use serde_json::{Value, json};

use super::lines::Lines;
use super::sheet::Sheet;
use crate::page::{pack_bytes, pack_floats};
use crate::privacy::{Audience, LEAST_GROUP};

/// Only the busiest are shown.
const MOST_LINKS: usize = 20_000;
const MOST_MOMENTS: usize = 120;

/// Null on open ground, and without people.
pub(super) fn data(evacuation: &Evacuation, sheet: Sheet, audience: Audience) -> Value {
    let unordered = shown(&evacuation.flows, audience);
    let ordered = evacuation.orders.as_ref().map(|orders| shown(&orders.flows, audience));
    let all = unordered.iter().chain(ordered.iter().flatten());
    let Some(steps) = all.map(|flow| flow.steps()).max() else { return Value::Null };
    let stride = steps.div_ceil(MOST_MOMENTS);
    let reel = Reel { evacuation, sheet, audience, stride, moments: steps.div_ceil(stride) };
    json!({
        "minutes": reel.minutes(),
        "moments": reel.moments,
        "unordered": reel.of(&unordered),
        "ordered": ordered.map(|flows| reel.of(&flows)),
    })
}

fn shown(flows: &[Flow], audience: Audience) -> Vec<&Flow> {
    let mut flows = Vec::from_iter(flows.iter().filter(|flow| audience.may_know(flow.entered)));
    flows.most_first(|flow| flow.entered);
    flows.truncate(MOST_LINKS);
    flows
}

struct Reel<'a> {
    evacuation: &'a Evacuation,
    sheet: Sheet<'a>,
    audience: Audience,
    /// The scene's steps of time in each moment.
    stride: usize,
    moments: usize,
}

impl Reel<'_> {
    /// Of each moment.
    fn minutes(&self) -> f64 {
        self.evacuation.scene.step_of_time().0 * self.stride as f64
    }

    /// Each link has a byte for each moment, which counts doublings.
    fn of(&self, flows: &[&Flow]) -> Value {
        let mut lines = Lines::default();
        let mut moving = Vec::new();
        let mut standing = Vec::new();
        for flow in flows {
            lines.add(flow.waypoints.iter().map(|&own| self.evacuation.pixel_of(own)), self.sheet);
            let in_one = self.evacuation.scene.description.ground.people_in_one(flow.mode);
            let mut moments = flow.moments(self.stride);
            moments.resize(self.moments, Default::default());
            let mut entering =
                Vec::from_iter(moments.iter().map(|own| f64::from(own.entering) * in_one));
            self.blur(&mut entering);
            moving.extend(entering.iter().map(|people| doublings(people / self.minutes())));
            let queues = moments.iter().map(|own| f64::from(own.queue) * in_one);
            standing.extend(queues.map(|people| doublings((people / LEAST_GROUP).floor())));
        }
        let tens = flows.iter().map(|flow| ((flow.entered / 10.0).round() * 10.0) as f32);
        json!({
            "lines": lines.data(),
            "people": pack_floats(tens),
            "moving": pack_bytes(&moving),
            "standing": pack_bytes(&standing),
        })
    }

    /// When someone passes tells how far away they live. So each span of time is evened out, until it holds
    /// a group. The last few are left out.
    fn blur(&self, entering: &mut [f64]) {
        let start = entering.iter().position(|&people| people > 0.0).unwrap_or(0);
        let mut first = start;
        let mut people = 0.0;
        for last in start..entering.len() {
            people += entering[last];
            if self.audience.may_know(people) {
                entering[first..=last].fill(people / (last + 1 - first) as f64);
                first = last + 1;
                people = 0.0;
            }
        }
        entering[first..].fill(0.0);
    }
}

/// 0 for none, 1 for under 2, 2 for under 4, and so on.
fn doublings(amount: f64) -> u8 {
    if amount > 0.0 { 1 + (amount as u32).max(1).ilog2() as u8 } else { 0 }
}
