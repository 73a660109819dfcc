//! How many are trapped at each delay.

use sandtide_study::Evacuation;
use serde_json::{Value, json};

use crate::finding;
use crate::words::{count, figure, hectares, minutes, round_step, ticks};

pub(super) struct Chart {
    pub delays: Vec<f64>,
    /// The position among the stops of the study's own.
    pub chosen: usize,
    /// People, or square meters if the study has none.
    trapped: Vec<f64>,
    counts_people: bool,
    /// The study's own delay, who is trapped, and how it differs, if it is no point on the curve.
    own: Option<(f64, f64, &'static str)>,
}

impl Chart {
    pub fn new(evacuation: &Evacuation) -> Self {
        let counts_people = evacuation.summary.people.is_some();
        let curve = if counts_people {
            &evacuation.summary.trapped_by_delay
        } else {
            &evacuation.summary.trapped_area_by_delay
        };
        let (delays, trapped): (Vec<f64>, _) =
            curve.iter().map(|own| (own.delay_min.0, own.trapped)).unzip();
        let usual = evacuation.delay().0;
        let description = &evacuation.scene.description;
        let differences = [
            (evacuation.summary.scenarios.is_some(), "over all scenarios"),
            (description.plan.delay_column.is_some(), "or their own"),
            (description.hazard.delay.is_curve(), "spread over time"),
        ];
        let difference = differences.into_iter().find(|&(holds, _)| holds && counts_people);
        let own = difference.map(|(_, how)| (usual, finding::trapped(&evacuation.summary), how));
        Self {
            chosen: if own.is_some() {
                delays.len()
            } else {
                delays.partition_point(|&delay| delay < usual)
            },
            own,
            delays,
            trapped,
            counts_people,
        }
    }

    /// For each delay, what the slider says and where the chart's marker goes. People's own delays come last.
    pub fn stops(&self) -> Value {
        let stop = |(&delay, &trapped): (&f64, &f64)| {
            let amount = if self.counts_people { count(trapped) } else { hectares(trapped) };
            json!({
                "delay": delay,
                "minutes": minutes(delay).to_string(),
                "amount": amount,
                "x": self.x(delay),
                "y": self.y(trapped),
            })
        };
        let own = self.own.map(|(delay, trapped, how)| {
            json!({
                "delay": delay,
                "minutes": format!("{}, {how}", minutes(delay)),
                "amount": count(trapped),
                "x": 0,
                "y": 0,
                "isOwn": true,
            })
        });
        self.delays.iter().zip(&self.trapped).map(stop).chain(own).collect()
    }

    /// The line and the axes, in hundredths of the plot.
    pub fn layout(&self) -> Value {
        let points = self
            .delays
            .iter()
            .zip(&self.trapped)
            .map(|(&delay, &trapped)| format!("{:.2},{:.2}", self.x(delay), self.y(trapped)));
        let across = ticks([0.0, self.last_delay()], 7, 0.0)
            .into_iter()
            .map(|delay| (self.x(delay), figure(delay)));
        let label =
            |amount: f64| if self.counts_people { count(amount) } else { figure(amount / 1e4) };
        let up = ticks([0.0, self.top()], 5, 1.0)
            .into_iter()
            .map(|amount| (self.y(amount), label(amount)));
        json!({
            "points": points.collect::<Vec<_>>().join(" "),
            "across": across.collect::<Vec<_>>(),
            "up": up.collect::<Vec<_>>(),
            "unit": if self.counts_people { "people" } else { "hectares" },
        })
    }

    fn last_delay(&self) -> f64 {
        self.delays.last().map_or(1.0, |last| last.max(1.0))
    }

    fn top(&self) -> f64 {
        let most = self.trapped.last().map_or(1.0, |most| most.max(1.0));
        let step = round_step(most / 5.0).max(1.0);
        (most / step).ceil() * step
    }

    fn x(&self, delay: f64) -> f64 {
        100.0 * delay / self.last_delay()
    }

    fn y(&self, trapped: f64) -> f64 {
        100.0 - 100.0 * trapped / self.top()
    }
}
