//! Studies of files in memory, asked for in the command's own flags.

use std::io::{Cursor, Write};
use std::ops::ControlFlow;

use clap::Parser;
use sandtide::Engine;
use sandtide_draw::{Gazetteer, Presentation, coordinates, finding, on_map, words};
use sandtide_files::study::{Run, Sink, write_study};
use sandtide_files::{Held, Inputs};
use sandtide_flags::{EvacuateFlags, MapOptions, Shell, advice};
use sandtide_geo::{Budget, Pixel};
use sandtide_study::Evacuation;
use serde::Deserialize;
use serde_json::{Value, json};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::exports::progress;
use crate::refusal::{Refusal, Result};
use crate::series::{self, Series};

/// A module has 4 GB at most, which the files and the report need their share of.
pub const BUDGET: Budget = Budget { bytes: 1.5e9 };
const FOLDER: &str = "study";

#[derive(Parser)]
#[command(no_binary_name = true, disable_help_flag = true, args_override_self = true)]
struct Flags {
    #[command(flatten)]
    study: EvacuateFlags,
    #[command(flatten)]
    map: MapOptions,
}

/// What follows `sandtide evacuate`.
#[derive(Clone, Deserialize, PartialEq)]
pub struct Scenario {
    words: Vec<String>,
    /// More of them, as they were typed.
    more: String,
    /// What follows `sandtide arrival`, if the hazard is a series of depths.
    series: Vec<String>,
}

impl Scenario {
    fn arguments(&self) -> Result<Vec<String>> {
        let more = shlex::split(&self.more).ok_or_else(|| Refusal::new("a quote is not closed"))?;
        Ok([self.words.clone(), more, vec!["-o".into(), FOLDER.into()]].concat())
    }

    pub fn command(&self, is_windows: bool) -> Result<String> {
        let shell = if is_windows { Shell::Windows } else { Shell::Posix };
        let joined = |words: &[String]| shell.join(words.iter().map(|word| &**word));
        let study = format!("sandtide evacuate {}", joined(&self.arguments()?));
        Ok(match self.series[..] {
            [] => study,
            _ => {
                format!("sandtide arrival {} -o {}\n{study}", joined(&self.series), series::OUTPUT)
            }
        })
    }
}

struct Solved {
    scenario: Scenario,
    evacuation: Evacuation,
    presentation: Presentation,
    notes: Vec<String>,
}

#[derive(Default)]
pub struct Studies {
    files: Held,
    series: Option<Series>,
    latest: Option<Solved>,
}

impl Studies {
    pub fn keep(&mut self, name: String, bytes: Vec<u8>) {
        self.files.insert(name.into(), bytes.into());
        self.series = None;
        self.latest = None;
    }

    pub fn files(&self) -> &Held {
        &self.files
    }

    fn solved(&mut self, scenario: &Scenario) -> Result<&Solved> {
        // Taken first, so that two are never held at once.
        let kept = self.latest.take().filter(|solved| solved.scenario == *scenario);
        let solved = match kept {
            Some(solved) => solved,
            None => self.solve(scenario, Flags::try_parse_from(scenario.arguments()?)?)?,
        };
        Ok(self.latest.insert(solved))
    }

    fn solve(&mut self, scenario: &Scenario, Flags { study, map }: Flags) -> Result<Solved> {
        let engine = &Engine::default().on_progress(|share| {
            progress(share);
            ControlFlow::Continue(())
        });
        let mut files = self.files.clone();
        let mut lines = Vec::new();
        if !scenario.series.is_empty() {
            let series = match self.series.take().filter(|known| known.words == scenario.series) {
                Some(known) => known,
                None => Series::read(&scenario.series, &files)?,
            };
            files.insert(series::OUTPUT.into(), series.tiff.clone());
            lines.clone_from(&series.notes);
            self.series = Some(series);
        }
        let inputs = &mut Inputs::in_memory(map.reading(BUDGET), files);
        let notes = &mut Vec::new();
        let (evacuation, basemap) = Run { inputs, engine, notes }.evacuate(study.description())?;
        Ok(Solved {
            scenario: scenario.clone(),
            evacuation,
            presentation: Presentation { basemap, warnings: advice::warnings(notes) },
            notes: lines.into_iter().chain(advice::lines(notes)).collect(),
        })
    }

    pub fn view(&mut self, scenario: &Scenario) -> Result<Value> {
        let Solved { evacuation, presentation, notes, .. } = self.solved(scenario)?;
        let summary = &evacuation.summary;
        let people = finding::trapped(summary) + summary.without_place.unwrap_or(0.0);
        let (trapped, unit) = match summary.people {
            Some(_) if summary.lost() > summary.trapped() => {
                (words::count(people), "people without a place or")
            }
            Some(_) => (words::count(people), "people"),
            None => (words::hectares(summary.area_m2_by_status.lost()), "hectares"),
        };
        let report = sandtide_draw::report(evacuation, presentation)?;
        let ordered = summary.trapped_with_orders.map(words::count);
        Ok(
            json!({ "trapped": trapped, "withOrders": ordered, "unit": unit, "notes": notes, "report": report }),
        )
    }

    /// What lies at a position on the report's map, or nearest to it.
    pub fn locate(&mut self, scenario: &Scenario, [col, row]: [f64; 2]) -> Result<Value> {
        let scene = &self.solved(scenario)?.evacuation.scene;
        let (frame, refuges) = (scene.frame(), scene.refuges());
        let picked = on_map(frame, Pixel { col, row });
        let place = |pixel| coordinates(frame.to_coord(pixel));
        let gazetteer = Gazetteer::new(scene);
        let worded = |pixel| gazetteer.place(frame.to_coord(pixel));
        let closing = scene.ground().points_to_close(picked);
        let road = closing.first().map(|&nearest| {
            let places = Vec::from_iter(closing.iter().copied().map(place));
            json!({ "places": places, "label": worded(nearest), "cellsAway": nearest.distance(picked) })
        });
        let within = frame.cell_at_pixel(picked).and_then(|cell| scene.refuge_cells().get(cell));
        let markers =
            scene.refuge_markers().into_iter().enumerate().filter(|(_, (_, size))| *size > 0);
        let nearest = (markers.map(|(refuge, (at, _))| (refuge, at.distance(picked))))
            .chain(within.map(|refuge| (refuge as usize, 0.0)))
            .min_by(|a, b| a.1.total_cmp(&b.1));
        let refuge = nearest.map(|(refuge, distance)| {
            let name = &refuges[refuge].name;
            let namesakes = refuges.iter().filter(|other| other.name == *name).count();
            json!({ "name": name, "label": words::refuge(name), "count": namesakes, "cellsAway": distance })
        });
        let here = frame
            .cell_at_pixel(picked)
            .map(|_| json!({ "place": place(picked), "label": worded(picked) }));
        Ok(json!({ "here": here, "road": road, "refuge": refuge }))
    }

    /// Where one more refuge saves the most, if it saves anyone.
    pub fn best_site(&mut self, scenario: &Scenario) -> Result<Value> {
        let asking =
            Scenario { more: format!("{} --add-refuges 1", scenario.more), ..scenario.clone() };
        let Evacuation { scene, summary, .. } = &self.solved(&asking)?.evacuation;
        let best = summary.sites.iter().flatten().next().map(|site| site.position());
        Ok(json!(best.map(
            |at| json!({ "place": coordinates(at), "label": Gazetteer::new(scene).place(at) })
        )))
    }

    pub fn zip(
        &mut self,
        scenario: &Scenario,
        is_windows: bool,
        with_inputs: bool,
    ) -> Result<Vec<u8>> {
        let mut archive = Archive(ZipWriter::new(Cursor::new(Vec::new())));
        archive.put("command.txt", (scenario.command(is_windows)? + "\n").as_bytes())?;
        for (name, bytes) in self.files.iter().filter(|_| with_inputs) {
            archive.put(&name.to_string_lossy(), bytes)?;
        }
        let Solved { evacuation, presentation, .. } = self.solved(scenario)?;
        write_study(evacuation, presentation, &mut archive)?;
        Ok(archive.0.finish()?.into_inner())
    }
}

struct Archive(ZipWriter<Cursor<Vec<u8>>>);

impl Archive {
    fn put(&mut self, name: &str, bytes: &[u8]) -> std::io::Result<()> {
        self.0.start_file(name, SimpleFileOptions::default())?;
        self.0.write_all(bytes)
    }
}

impl Sink for Archive {
    type File = Cursor<Vec<u8>>;

    fn add(
        &mut self,
        name: &str,
        write: impl FnOnce(&mut Self::File) -> sandtide_files::Result<()>,
    ) -> sandtide_files::Result<()> {
        let mut file = Cursor::default();
        write(&mut file)?;
        Ok(self.put(&format!("{FOLDER}/{name}"), file.get_ref())?)
    }
}
