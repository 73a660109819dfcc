//! The flags of each kind of study. The options themselves belong to its description.

use std::path::PathBuf;

use sandtide_study::{
    Description, GroundOptions, HazardOptions, PeopleOptions, PlanOptions, ReportOptions, Source,
    TravelOptions,
};

#[derive(clap::Args)]
#[command(mut_arg("hazard", |own| own.required(false).required_unless_present("scenarios").conflicts_with("scenarios")))]
pub struct EvacuateFlags {
    #[command(flatten)]
    hazard: HazardOptions,
    #[command(flatten)]
    ground: GroundOptions,
    #[command(flatten)]
    people: PeopleOptions,
    #[command(flatten)]
    report: ReportOptions,
    /// The folder for the results
    #[arg(short, long, value_name = "DIR")]
    pub output: PathBuf,
    #[command(flatten)]
    plan: PlanOptions,
}

#[derive(clap::Args)]
pub struct EscapeFlags {
    /// Where the person stands
    #[arg(long, value_name = "PLACE", allow_hyphen_values = true)]
    start: Source,
    #[command(flatten)]
    hazard: HazardOptions,
    #[command(flatten)]
    ground: GroundOptions,
}

#[derive(clap::Args)]
pub struct TravelFlags {
    #[command(flatten)]
    travel: TravelOptions,
    #[command(flatten)]
    ground: GroundOptions,
    #[command(flatten)]
    people: PeopleOptions,
    #[command(flatten)]
    report: ReportOptions,
    /// The folder for the results
    #[arg(short, long, value_name = "DIR")]
    pub output: PathBuf,
}

impl EvacuateFlags {
    pub fn description(&self) -> Description {
        Description {
            hazard: self.hazard.clone(),
            ground: self.ground.clone(),
            people: self.people.clone(),
            plan: self.plan.clone(),
            report: self.report.clone(),
            ..Description::default()
        }
    }
}

impl EscapeFlags {
    pub fn description(&self) -> Description {
        let start = Some(self.start.clone().into());
        Description {
            hazard: self.hazard.clone(),
            ground: self.ground.clone(),
            people: PeopleOptions { people: start, people_column: None, are_uncounted: true },
            ..Description::default()
        }
    }
}

impl TravelFlags {
    pub fn description(&self) -> Description {
        Description {
            travel: self.travel.clone(),
            ground: self.ground.clone(),
            people: self.people.clone(),
            report: self.report.clone(),
            ..Description::default()
        }
    }
}
