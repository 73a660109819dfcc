//! What the web page asks of the engine. `web/src/protocol.ts` has the same requests, and their answers.

mod board;
mod exports;
mod guess;
mod playground;
mod refusal;
mod series;
mod study;

use sandtide_text::Locale;
use serde::Deserialize;
use serde_json::{Value, json};

use refusal::Result;
use study::{Scenario, Studies};

/// Any request may name the language of its answer.
#[derive(Deserialize)]
struct Spoken {
    #[serde(default)]
    lang: String,
}

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Request {
    Puzzles,
    Generate {
        puzzle: String,
        kind: String,
        seed: u64,
    },
    Edit(playground::Edit),
    Show(playground::Show),
    Lesson {
        puzzle: String,
        mistake: String,
    },
    /// The bytes that come with it are the file.
    Keep {
        name: String,
    },
    Guess,
    Command {
        scenario: Scenario,
        is_windows: bool,
    },
    Study {
        scenario: Scenario,
    },
    Locate {
        scenario: Scenario,
        position: [f64; 2],
    },
    BestSite {
        scenario: Scenario,
    },
    /// The bytes that come back are a zip.
    Results {
        scenario: Scenario,
        is_windows: bool,
        with_inputs: bool,
    },
}

/// A request may bring `bytes`, and leave others there.
fn answer(request: &[u8], bytes: &mut Vec<u8>, studies: &mut Studies) -> Result<Value> {
    Locale::of_tag(&serde_json::from_slice::<Spoken>(request)?.lang).adopt();
    match serde_json::from_slice(request)? {
        Request::Puzzles => playground::puzzles(),
        Request::Generate { puzzle, kind, seed } => playground::generate(&puzzle, &kind, seed),
        Request::Edit(edit) => edit.apply(),
        Request::Show(show) => show.view(),
        Request::Lesson { puzzle, mistake } => playground::lesson(&puzzle, &mistake),
        Request::Keep { name } => {
            studies.keep(name, std::mem::take(bytes));
            Ok(Value::Null)
        }
        Request::Guess => Ok(json!(guess::roles(studies.files()))),
        Request::Command { scenario, is_windows } => Ok(scenario.command(is_windows)?.into()),
        Request::Study { scenario } => studies.view(&scenario),
        Request::Locate { scenario, position } => studies.locate(&scenario, position),
        Request::BestSite { scenario } => studies.best_site(&scenario),
        Request::Results { scenario, is_windows, with_inputs } => {
            *bytes = studies.zip(&scenario, is_windows, with_inputs)?;
            Ok(Value::Null)
        }
    }
}
