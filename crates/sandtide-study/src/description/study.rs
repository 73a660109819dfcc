//! A study's options together.

use sandtide_geo::Budget;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::description::hazard_time::HazardTime;
use crate::description::input::Input;
use crate::description::options::{
    GroundOptions, HazardOptions, PeopleOptions, PlanOptions, ReadingOptions, ReportOptions,
    TravelOptions,
};
use crate::error::{Error, Result};
use crate::pace::FASTEST_WALK;
use crate::units::{Minutes, Speed};

const MOST_SITES: usize = 100;
const MOST_BANDS: usize = 12;

/// All that a study is asked. A question ignores the options that are not its own.
#[derive(Clone, Debug, Default)]
#[expect(missing_docs, reason = "their types explain the fields")]
pub struct Description {
    pub hazard: HazardOptions,
    pub ground: GroundOptions,
    pub people: PeopleOptions,
    pub plan: PlanOptions,
    pub travel: TravelOptions,
    pub report: ReportOptions,
    pub reading: ReadingOptions,
    /// A study that needs more memory is refused.
    pub budget: Budget,
}

/// When people leave, and how fast they go.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Departure {
    /// After time 0. Of a curve, it is the median.
    pub delay: Minutes,
    /// On a flat road.
    pub speed: Speed,
}

/// The questions whose results are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    /// Who gets out ahead of a hazard.
    Evacuation,
    /// How far everyone is from some places.
    Travel,
}

/// What some of a study's inputs are for.
pub struct Role<'a> {
    /// In Python and in the summary.
    pub key: &'static str,
    /// In the report.
    pub title: &'static str,
    /// Whether there can be several.
    pub is_list: bool,
    /// Those that were given.
    pub inputs: &'a [Input],
    /// The only question that has it, if the other does not.
    pub only_in: Option<Question>,
}

/// A field that holds one input, or several.
trait Slot {
    const IS_LIST: bool;

    fn inputs(&self) -> &[Input];

    fn fill(&mut self, inputs: Vec<Input>);
}

impl Slot for Option<Input> {
    const IS_LIST: bool = false;

    fn inputs(&self) -> &[Input] {
        self.as_slice()
    }

    fn fill(&mut self, mut inputs: Vec<Input>) {
        *self = inputs.pop();
    }
}

impl Slot for Vec<Input> {
    const IS_LIST: bool = true;

    fn inputs(&self) -> &[Input] {
        self
    }

    fn fill(&mut self, inputs: Vec<Input>) {
        *self = inputs;
    }
}

fn role<'a, S: Slot>(
    key: &'static str,
    title: &'static str,
    slot: &'a S,
    only_in: Option<Question>,
) -> Role<'a> {
    Role { key, title, is_list: S::IS_LIST, inputs: slot.inputs(), only_in }
}

macro_rules! roles {
    ($($group:ident.$field:ident: $title:literal, $only_in:expr;)*) => {
        impl Description {
            /// Every kind of input, in the order in which the report lists them.
            pub fn roles(&self) -> Vec<Role<'_>> {
                vec![$(role(stringify!($field), $title, &self.$group.$field, $only_in)),*]
            }

            /// Gives the role with this key its inputs.
            pub fn set_inputs(&mut self, key: &str, inputs: Vec<Input>) -> Result<()> {
                match key {
                    $(stringify!($field) => self.$group.$field.fill(inputs),)*
                    _ => return Err(Error::NoSuchOption(key.into())),
                }
                Ok(())
            }
        }
    };
}

roles! {
    hazard.hazard: "Hazard", Some(Question::Evacuation);
    plan.scenarios: "Scenarios", Some(Question::Evacuation);
    people.people: "People", None;
    hazard.safe: "Refuges", Some(Question::Evacuation);
    travel.to: "Places", Some(Question::Travel);
    ground.roads: "Roads", None;
    ground.barriers: "Barriers", None;
    ground.elevation: "Elevation", None;
    ground.land_cover: "Land cover", None;
    ground.classes: "Classes", None;
    ground.road_speeds: "Road speeds", None;
    plan.candidates: "Candidates", Some(Question::Evacuation);
    plan.closures: "Closures", Some(Question::Evacuation);
    plan.zones: "Zones", Some(Question::Evacuation);
    report.basemap: "Basemap", None;
}

impl Description {
    /// From settings under the summary's keys, with `title` and `credit`. It has no inputs yet.
    pub fn from_json(settings: &Map<String, Value>) -> Result<Self> {
        let all = &Value::Object(settings.clone());
        let description = Self {
            hazard: HazardOptions::deserialize(all)?,
            ground: GroundOptions::deserialize(all)?,
            people: PeopleOptions::deserialize(all)?,
            plan: PlanOptions::deserialize(all)?,
            travel: TravelOptions::deserialize(all)?,
            report: ReportOptions::deserialize(all)?,
            reading: ReadingOptions::deserialize(all)?,
            budget: Budget::default(),
        };
        let known = description.to_json();
        match settings.keys().find(|key| !known.contains_key(*key)) {
            Some(key) => Err(Error::NoSuchOption(key.clone())),
            None => Ok(description),
        }
    }

    /// All that [`from_json`](Self::from_json) reads.
    pub fn to_json(&self) -> Map<String, Value> {
        let mut all = self.settings(Question::Evacuation);
        all.extend(entries(&self.travel));
        all.extend(entries(&self.report));
        all
    }

    /// The options on which a question's answer depends, other than its inputs.
    pub fn settings(&self, question: Question) -> Map<String, Value> {
        let mut all = entries(&self.ground);
        all.extend(entries(&self.people));
        all.extend(entries(&self.reading));
        match question {
            Question::Evacuation => {
                all.extend(entries(&self.hazard));
                all.extend(entries(&self.plan));
            }
            Question::Travel => all.extend(entries(&self.travel)),
        }
        all
    }

    /// That of everyone who has none of their own.
    pub fn departure(&self) -> Departure {
        Departure { delay: self.hazard.delay.median(), speed: self.ground.speed }
    }

    /// Fails if a number is out of range. A factor, a share or a deviation of 0 becomes none.
    pub fn checked(mut self) -> Result<Self> {
        self.ground.off_road = self.ground.off_road.filter(|&factor| factor != 0.0);
        self.ground.drive = self.ground.drive.filter(|&share| share != 0.0);
        self.plan.speed_sd = self.plan.speed_sd.filter(|&deviation| deviation != 0.0);
        let Self { hazard, ground, plan, travel, .. } = &self;
        require_above_zero("speed", ground.speed.0)?;
        if ground.speed > FASTEST_WALK {
            return Err(Error::TooFastToWalk(ground.speed.0));
        }
        let drive = ground.drive.unwrap_or(0.0);
        let deviation = plan.speed_sd.unwrap_or(0.0);
        require((0.0..=1.0).contains(&drive), "share that drives, which is from 0 to 1,", drive)?;
        require(
            (1.0..=100.0).contains(&ground.per_car),
            "people in a car, who are from 1 to 100,",
            ground.per_car,
        )?;
        let is_likely = (0.0..=ground.speed.0 / 2.0).contains(&deviation);
        require(is_likely, "deviation of speeds, which is at most half the speed,", deviation)?;
        require_above_zero("cell size", ground.cell_size.map_or(1.0, |side| side.0))?;
        require_above_zero("off-road factor", ground.off_road.unwrap_or(1.0))?;
        require_from_zero("snap", ground.snap.0)?;
        require_from_zero("delay", hazard.delay.median().0)?;
        if let Some(HazardTime::At(time)) = hazard.hazard_time {
            require_from_zero("hazard's time", time.0)?;
        }
        require_from_zero("hazard's buffer", hazard.hazard_buffer.unwrap_or_default().0)?;
        require_from_zero("margin", hazard.margin.0)?;
        require_from_zero("climb", hazard.climb.0)?;
        require_from_zero("least refuge", hazard.min_refuge)?;
        for band in &travel.bands {
            require_from_zero("band", band.0)?;
        }
        let sites = plan.add_refuges.unwrap_or(1);
        require_count("number of new refuges, which is from 1 to 100,", sites, MOST_SITES)?;
        require_count("number of bands, which is from 1 to 12,", travel.bands.len(), MOST_BANDS)?;
        Ok(self)
    }
}

pub(crate) fn entries(options: &impl Serialize) -> Map<String, Value> {
    match serde_json::to_value(options) {
        Ok(Value::Object(entries)) => entries,
        _ => unreachable!("options are named fields of plain values"),
    }
}

fn require_above_zero(name: &'static str, value: f64) -> Result<()> {
    require((1e-9..1e15).contains(&value), name, value)
}

fn require_from_zero(name: &'static str, value: f64) -> Result<()> {
    require((0.0..1e15).contains(&value), name, value)
}

fn require_count(name: &'static str, count: usize, most: usize) -> Result<()> {
    require((1..=most).contains(&count), name, count as f64)
}

fn require(holds: bool, name: &'static str, value: f64) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::BadSetting { name, value }) }
}
