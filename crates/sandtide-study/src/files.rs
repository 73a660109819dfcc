//! A study's results on disk.

use std::io::Write;
use std::path::Path;

use super::{Evacuation, Status};
use crate::error::{InFile, invalid};
use crate::frame::tidy;
use crate::{Inputs, Outputs, Result};

const PEOPLE_HEADER: &str = "x,y,count,deadline,status,refuge,moved_m\n";

impl Evacuation {
    /// Stages every result in `folder`, which is made if need be. They appear together, once the
    /// outputs are [committed](Outputs::commit).
    pub fn stage(&self, folder: &Path, inputs: &mut Inputs) -> Result<Outputs> {
        if folder.is_file() {
            return Err(invalid!("it is a file, but the results need a folder")).in_file(folder);
        }
        std::fs::create_dir_all(folder).in_file(folder)?;
        let mut outputs = Outputs::new(inputs);
        for (name, values) in [
            ("deadline.tif", &self.deadline),
            ("walk.tif", &self.walk),
            ("needed-speed.tif", &self.needed_speed),
        ] {
            outputs.stage_raster(&folder.join(name), &self.layers.frame, values, inputs)?;
        }
        outputs.stage_classes(
            &folder.join("status.tif"),
            &self.layers.frame,
            &self.status,
            &Status::ALL.map(Status::color),
        )?;
        outputs
            .stage_text(&folder.join("summary.json"), &format!("{:#}\n", self.summary.json()))?;
        let people = folder.join("people.csv");
        if self.people_are_points {
            outputs.stage(&people, |file| self.write_people(file))?;
        } else if std::fs::read(&people).is_ok_and(|old| old.starts_with(PEOPLE_HEADER.as_bytes()))
        {
            outputs.stage_sidecar(&people, None)?;
        }
        Ok(outputs)
    }

    fn write_people(&self, file: &mut impl Write) -> Result<()> {
        file.write_all(PEOPLE_HEADER.as_bytes())?;
        let mut table = csv::Writer::from_writer(file);
        for group in &self.people {
            let refuge = group.refuge.map_or("", |refuge| &self.summary.people_by_refuge[refuge].0);
            // A spreadsheet would run a name that starts like a formula.
            let refuge = if refuge.trim_start().starts_with(['=', '+', '-', '@']) {
                format!("'{refuge}")
            } else {
                refuge.into()
            };
            let [x, y, count, deadline] =
                [tidy(group.position[0]), tidy(group.position[1]), group.count, group.deadline]
                    .map(|number| number.to_string());
            table
                .write_record([
                    x,
                    y,
                    count,
                    deadline,
                    group.status.name().into(),
                    refuge,
                    format!("{:.1}", group.moved),
                ])
                .map_err(std::io::Error::from)?;
        }
        Ok(table.flush()?)
    }
}
