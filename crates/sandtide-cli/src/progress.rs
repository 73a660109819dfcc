//! A progress bar that shows only on a terminal, and only once the work has taken a second. A program
//! that runs the command can ask for lines in its place.

use std::io::{self, IsTerminal, Write};
use std::ops::ControlFlow;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use sandtide::Engine;
use sandtide_text::say;

const PATIENCE: Duration = Duration::from_secs(1);
const STEPS: u64 = 1000;

pub struct Progress {
    bar: ProgressBar,
    prints_lines: bool,
    /// Dropping the sender tells the thread that shows the bar that it is not needed.
    timer: Option<(Sender<()>, JoinHandle<()>)>,
}

impl Progress {
    pub fn start() -> Self {
        let bar = ProgressBar::with_draw_target(Some(STEPS), ProgressDrawTarget::hidden());
        let (shown, (finished, is_finished)) = (bar.clone(), mpsc::channel());
        let show_later = move || {
            if is_finished.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout) {
                shown.set_draw_target(ProgressDrawTarget::stderr());
                shown.enable_steady_tick(Duration::from_millis(100));
            }
        };
        let prints_lines = std::env::var_os("SANDTIDE_PROGRESS").is_some_and(|how| how == "lines");
        let timer = (io::stderr().is_terminal() && !prints_lines)
            .then(|| thread::Builder::new().spawn(show_later).ok())
            .flatten();
        let progress = Self { bar, prints_lines, timer: timer.map(|timer| (finished, timer)) };
        progress.stage("Reading");
        progress
    }

    /// Names work whose length is not known.
    pub fn stage(&self, name: &'static str) {
        set_style(&self.bar, "{spinner} {msg} {elapsed}");
        self.bar.set_message(name);
        if self.prints_lines {
            print_line(name, 0.0);
        }
    }

    /// Names work of which `done` parts out of `all` are done.
    pub fn count(&self, name: &str, done: usize, all: usize) {
        set_style(&self.bar, "{spinner} {msg} {bar:40} {elapsed}");
        self.bar.set_message(say!("{name} {number} of {all}", name, number = done + 1, all));
        self.bar.set_position(STEPS * done as u64 / all as u64);
    }

    /// Lets the engine move the bar.
    pub fn attach(&self, engine: Engine) -> Engine {
        let (bar, prints_lines) = (self.bar.clone(), self.prints_lines);
        engine.on_progress(move |share| {
            set_style(&bar, "{spinner} Computing {bar:40} {percent}% {elapsed}");
            bar.set_position((share * STEPS as f64) as u64);
            if prints_lines {
                print_line("Computing", share);
            }
            ControlFlow::Continue(())
        })
    }
}

fn print_line(stage: &str, share: f64) {
    let _ = writeln!(io::stderr(), "progress: {:.0}% {stage}", 100.0 * share);
}

fn set_style(bar: &ProgressBar, template: &str) {
    bar.set_style(ProgressStyle::with_template(template).expect("the template is valid"));
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some((finished, timer)) = self.timer.take() {
            drop(finished);
            let _ = timer.join();
        }
        self.bar.finish_and_clear();
    }
}
