//! A replay in color, under the keys.

mod paint;
mod screen;
#[cfg(all(test, unix))]
mod tests;

use std::io::{self, Write};
use std::time::{Duration, Instant};

use crossterm::event::{self, Event, KeyCode, KeyEvent, KeyModifiers};
use crossterm::style::Print;
use crossterm::terminal::{self, Clear, ClearType};
use crossterm::{cursor, queue};
use sandtide::Cell;
use sandtide_draw::replay::{Overview, Style, longest_story, steps_per_second, story};
use sandtide_draw::words::wrap;
use sandtide_puzzles::{Look, Replay};
use sandtide_text::say;
use unicode_width::UnicodeWidthStr;

use paint::{Paint, Rgb};
use screen::Screen;

const SHORTEST_FRAME: Duration = Duration::from_millis(40);

/// Plays on standard output, which must be a terminal, until the user quits or `is_stopped`.
pub fn play(replay: &Replay, is_stopped: impl Fn() -> bool) -> io::Result<()> {
    let pace = steps_per_second(replay);
    let mut player =
        Player { replay, step: 0, pace, is_paused: false, corner: None, paint: Paint::detect() };
    let _screen = Screen::take()?;
    let (mut shown_at, mut is_stale) = (Instant::now(), true);
    while !is_stopped() {
        if std::mem::take(&mut is_stale) {
            player.draw()?;
        }
        if event::poll(SHORTEST_FRAME)? {
            match event::read()? {
                Event::Key(key) if !key.is_release() && is_quit(key) => break,
                Event::Key(key) if !key.is_release() => player.press(key.code),
                _ => {}
            }
            is_stale = true;
        }
        let due = (shown_at.elapsed().as_secs_f64() * player.pace) as u32;
        if player.is_paused || player.step == replay.last_step() {
            shown_at = Instant::now();
        } else if due > 0 {
            player.step = player.step.saturating_add(due).min(replay.last_step());
            (shown_at, is_stale) = (Instant::now(), true);
        }
    }
    Ok(())
}

fn is_quit(key: KeyEvent) -> bool {
    matches!(key.code, KeyCode::Char('q') | KeyCode::Esc)
        || key.modifiers.contains(KeyModifiers::CONTROL)
            && matches!(key.code, KeyCode::Char('c' | 'd'))
}

struct Player<'a> {
    replay: &'a Replay,
    step: u32,
    /// Steps a second.
    pace: f64,
    is_paused: bool,
    /// When zoomed in on a large grid: the cell at the top left.
    corner: Option<Cell>,
    paint: Paint,
}

impl Player<'_> {
    fn press(&mut self, key: KeyCode) {
        const SCROLL: usize = 8;
        let last = self.replay.last_step();
        let mut go_to = |step: u32| (self.step, self.is_paused) = (step.min(last), true);
        match (key, &mut self.corner) {
            (KeyCode::Home, _) => go_to(0),
            (KeyCode::End, _) => go_to(last),
            (KeyCode::Left, _) => (self.step, self.is_paused) = (self.step.saturating_sub(1), true),
            (KeyCode::Right, _) => (self.step, self.is_paused) = ((self.step + 1).min(last), true),
            (KeyCode::Char(' '), _) if self.step == last => {
                (self.step, self.is_paused) = (0, false)
            }
            (KeyCode::Char(' '), _) => self.is_paused ^= true,
            (KeyCode::Char('+' | '=') | KeyCode::Up, _) => self.pace = (self.pace * 2.0).min(1e8),
            (KeyCode::Char('-') | KeyCode::Down, _) => self.pace = (self.pace / 2.0).max(0.1),
            (KeyCode::Char('z'), corner) => *corner = corner.xor(Some(Cell::new(0, 0))),
            (KeyCode::Char('w'), Some(corner)) => corner.row = corner.row.saturating_sub(SCROLL),
            (KeyCode::Char('a'), Some(corner)) => corner.col = corner.col.saturating_sub(SCROLL),
            (KeyCode::Char('s'), Some(corner)) => corner.row += SCROLL,
            (KeyCode::Char('d'), Some(corner)) => corner.col += SCROLL,
            _ => {}
        }
    }

    fn draw(&mut self) -> io::Result<()> {
        let (replay, shape) = (self.replay, self.replay.shape());
        let size = terminal::size()
            .ok()
            .filter(|&(width, height)| width > 1 && height > 0)
            .unwrap_or((80, 24));
        let (width, height) = (usize::from(size.0), usize::from(size.1));
        let lines_of = |story: String| wrap(&story, |line| line.width() < width);
        let legend = self.legend(width)?;
        let room = [
            width / 2,
            height.saturating_sub(lines_of(longest_story(replay)).len() + legend.len() + 3).max(1),
        ];
        let fits = shape.cols() <= room[0] && shape.rows() <= room[1];

        let (grid, view) = match &mut self.corner {
            Some(corner) if !fits => {
                *corner = Cell::new(
                    corner.row.min(shape.rows().saturating_sub(room[1])),
                    corner.col.min(shape.cols().saturating_sub(room[0])),
                );
                let corner = *corner;
                (
                    self.cells(corner, room)?,
                    say!(
                        "   from row {row}, column {column}",
                        row = corner.row + 1,
                        column = corner.col + 1
                    ),
                )
            }
            _ if fits => (self.cells(Cell::new(0, 0), room)?, String::new()),
            _ => self.overview([width, room[1]])?,
        };
        let pace = format!("{:.1}", self.pace);
        let state = if self.is_paused { say!("paused") } else { say!("{pace} a second", pace) };
        let step = say!("step {step} of {last}", step = self.step, last = replay.last_step());
        let status = format!("{}   {step}   {state}{view}", replay.puzzle().name());
        let mut keys = say!("space pause   ←→ step   +- speed   q quit");
        if !fits {
            keys += &say!("   z zoom   wasd scroll");
        }
        let lines = [
            vec![status],
            grid,
            legend,
            vec![keys, String::new()],
            lines_of(story(replay, self.step)),
        ]
        .concat();

        let mut out = Vec::new();
        for (row, line) in (0..size.1).zip(lines) {
            queue!(out, cursor::MoveTo(0, row), Clear(ClearType::CurrentLine), Print(line))?;
        }
        queue!(out, Clear(ClearType::FromCursorDown))?;
        io::stdout().write_all(&out)?;
        io::stdout().flush()
    }

    /// Two characters a cell, which makes it about square.
    fn cells(&self, corner: Cell, [cols, rows]: [usize; 2]) -> io::Result<Vec<String>> {
        let shape = self.replay.shape();
        let line = |row| {
            let cols = corner.col..shape.cols().min(corner.col + cols);
            self.paint
                .line(cols.map(|col| self.swatch(self.replay.look(Cell::new(row, col), self.step))))
        };
        (corner.row..shape.rows().min(corner.row + rows)).map(line).collect()
    }

    /// The whole grid, with two blocks in each character where there is color.
    fn overview(&self, [width, height]: [usize; 2]) -> io::Result<(Vec<String>, String)> {
        let stacked = if self.paint == Paint::None { 1 } else { 2 };
        let blocks = Overview::within(self.replay, self.step, width, height * stacked);
        let color = |look| Style::of(self.replay, look).ground;
        let line = |rows: &[Look]| {
            let (upper, lower) = (&rows[..blocks.cols], &rows[rows.len() - blocks.cols..]);
            self.paint.line(upper.iter().zip(lower).map(|(&upper, &lower)| {
                let text = if stacked == 2 { '▀' } else { self.replay.symbol(upper) };
                (text.into(), color(upper), color(lower))
            }))
        };
        let lines =
            blocks.looks.chunks(stacked * blocks.cols).map(line).collect::<io::Result<_>>()?;
        Ok((lines, say!("   scale 1:{scale}", scale = blocks.scale)))
    }

    fn legend(&self, width: usize) -> io::Result<Vec<String>> {
        let (mut lines, mut used) = (Vec::<String>::new(), width);
        for (look, meaning) in self.replay.legend() {
            let entry = format!("{} {meaning}  ", self.paint.line([self.swatch(look)])?);
            used += meaning.width() + 5;
            match lines.last_mut() {
                Some(line) if used <= width => *line += &entry,
                _ => {
                    used = meaning.width() + 5;
                    lines.push(entry);
                }
            }
        }
        Ok(lines)
    }

    fn swatch(&self, look: Look) -> (String, Rgb, Rgb) {
        let Style { ground, ink, badge } = Style::of(self.replay, look);
        let symbol = if self.paint == Paint::None { Some(self.replay.symbol(look)) } else { badge };
        (format!("{} ", symbol.unwrap_or(' ')), ink, ground)
    }
}
