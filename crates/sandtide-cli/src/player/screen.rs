//! Taking over the terminal, and giving it back.

use std::io;

use crossterm::style::ResetColor;
use crossterm::{cursor, execute, terminal};

/// The terminal, borrowed. It is given back on any way out, and before a panic's message.
pub struct Screen;

impl Screen {
    pub fn take() -> io::Result<Self> {
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            Self::restore();
            report(panic);
        }));
        terminal::enable_raw_mode()?;
        let screen = Self;
        execute!(
            io::stdout(),
            terminal::EnterAlternateScreen,
            terminal::DisableLineWrap,
            cursor::Hide
        )?;
        Ok(screen)
    }

    fn restore() {
        if terminal::is_raw_mode_enabled().unwrap_or(true) {
            let _ = execute!(
                io::stdout(),
                ResetColor,
                cursor::Show,
                terminal::EnableLineWrap,
                terminal::LeaveAlternateScreen
            );
            let _ = terminal::disable_raw_mode();
        }
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        Self::restore();
    }
}
