//! What the user should know, when it does not stop the work.

use crate::Crs;

/// How much a note matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// An assumption that is usually right.
    Remark,
    /// Something that may make the result wrong.
    Warning,
}

/// An assumption about where a layer lies. A message leaves advice to the caller.
#[derive(Clone, Debug, displaydoc::Display)]
#[expect(missing_docs, reason = "the messages explain the fields")]
pub enum Note {
    /// {layer} has no coordinate system, so it is taken to be in {crs}, like the other layers
    SystemBorrowed { layer: String, crs: Crs },
    /// {layer} has no coordinate system, so its unit is taken as meters
    MetersAssumed { layer: String },
    /// {layer}: the unit of {crs} is unknown, so it is taken as meters
    UnknownUnit { layer: String, crs: Crs },
    /// {layer} is taken to be in {crs}, as it says, but its coordinates could be degrees
    MayBeDegrees { layer: String, crs: Crs },
    /// {layer} is wider than the globe, so no route crosses from its last column to its first
    NoWrap { layer: String },
    /// {layer} is reprojected from {from} to {to}
    Reprojected { layer: String, from: Crs, to: Crs },
    /// {layer}: the datum shift from {from} to {to} is only good to {meters} m, which is more than a cell
    RoughShift { layer: String, from: Crs, to: Crs, meters: f64 },
    /// {layer} declares heights in units of {meters:.4} m, so they are converted to meters
    HeightsConverted { layer: String, meters: f64 },
    /// {layer}: {count} of {all} features are empty or off the grid, and are left out, the first being number {first}
    LeftOut { layer: String, count: usize, all: usize, first: usize },
}

impl Note {
    /// How much it matters.
    pub fn severity(&self) -> Severity {
        match self {
            Self::SystemBorrowed { .. }
            | Self::MetersAssumed { .. }
            | Self::Reprojected { .. }
            | Self::HeightsConverted { .. } => Severity::Remark,
            _ => Severity::Warning,
        }
    }
}

/// Takes notes. A list of anything that can hold one does.
pub trait Notes {
    /// Takes one more.
    fn add(&mut self, note: Note);
}

impl<T: From<Note>> Notes for Vec<T> {
    fn add(&mut self, note: Note) {
        self.push(note.into());
    }
}

/// For work that has been remarked on already.
impl Notes for () {
    fn add(&mut self, _: Note) {}
}

/// The start of a user's text, short and printable enough for a message.
pub fn excerpt(text: &str) -> String {
    const LONGEST: usize = 60;
    let printable = |character: char| if character.is_control() { ' ' } else { character };
    let more = text.chars().nth(LONGEST).map(|_| '…');
    text.chars().take(LONGEST).map(printable).chain(more).collect()
}
