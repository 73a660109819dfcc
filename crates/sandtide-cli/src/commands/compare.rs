use std::path::PathBuf;

use anyhow::Result;
use sandtide_draw::Audience;
use sandtide_files::{printable, study};
use sandtide_flags::{MapOptions, Threads};

use crate::help;
use crate::job::{self, Job, Report};

/// Set saved studies side by side: what differs, and who is saved or lost
#[derive(clap::Args)]
#[command(
    after_help = help::example("sandtide demo -o town\n  sandtide evacuate --hazard town/arrival.tif --roads town/roads.geojson \\\n      --safe town/refuges.csv --people town/residents.csv --delay 12min -o later\n  sandtide compare town later -o page.html")
)]
pub struct Compare {
    /// A folder that `evacuate` wrote
    #[arg(value_name = "DIR")]
    first: PathBuf,
    /// Others, each of which is measured against it
    #[arg(value_name = "DIR", required = true)]
    others: Vec<PathBuf>,
    /// A page with the table, the curves together, and a map of each change
    #[arg(short, long, value_name = "PAGE.html")]
    output: Option<PathBuf>,
    /// Show single homes on that page, which is then not fit to send on [default: only groups of 10 or more]
    #[arg(long, requires = "output")]
    show_homes: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Compare {
    pub fn run(self) -> Result<()> {
        job::run(&MapOptions::plain(self.json, Threads { threads: None }), |job| self.compute(job))
    }

    fn compute(&self, job: &mut Job) -> Result<Report> {
        let folders = [std::slice::from_ref(&self.first), &self.others].concat();
        let (page, audience) = (self.output.as_deref(), Audience::new(self.show_homes));
        let comparison = study::compare(&folders, page, audience, &mut job.inputs, &mut job.notes)?;
        let rows = comparison.table();
        let width = |column: usize| {
            rows.iter()
                .map(|row| row[column].chars().count())
                .max()
                .unwrap_or(0)
                .min(u16::MAX.into())
        };
        let line = |row: &Vec<String>| {
            let cells = row
                .iter()
                .enumerate()
                .map(|(column, text)| format!("{:1$}", printable(text), width(column)));
            Vec::from_iter(cells).join("   ").trim_end().to_owned() + "\n"
        };
        let wrote = self.output.iter().map(|page| format!("Wrote {}.\n", page.display()));
        let stories =
            comparison.words().into_iter().map(|story| format!("{}\n\n", printable(&story)));
        Ok(Report {
            text: stories.chain(rows.iter().map(line)).chain(wrote).collect(),
            json: comparison.json(),
        })
    }
}
