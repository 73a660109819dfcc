//! What the user should know, when it does not stop the work.

use std::collections::{HashMap, HashSet};
use std::mem::{Discriminant, discriminant};

use sandtide_geo::Severity;

use crate::Remedy;

/// More notes of one kind than this are only counted.
const MOST_OF_A_KIND: usize = 4;

/// A note from any part of the work.
#[derive(Clone, Debug, displaydoc::Display)]
#[expect(missing_docs, reason = "the messages explain the fields")]
pub enum Note {
    /// {0}
    Format(sandtide_formats::Note),
    /// {0}
    Geo(sandtide_geo::Note),
    /// {0}
    Study(sandtide_study::Note),
    /// {output} cannot be given the system {crs}; a .tif keeps it
    SystemLost { output: String, crs: String },
    /// {output} has no coordinate system, but programs will take {prj} for it
    ForeignPrj { output: String, prj: String },
    /// source cells on nodata or walls were left out: {count}, the first at row {row}, column {col}
    SourcesOnWalls { count: usize, row: usize, col: usize },
    /// times grow too large to hold, first at row {row}, column {col}, so cells from there on count as never reached; a huge cost may be nodata that is not declared
    Overflow { row: usize, col: usize },
    /// the headings in {layer} count from the map's own north, and true north lies {degrees:.0} degrees off
    GridNorth { layer: String, degrees: f64 },
    /// the water was still advancing when the series ended, at minute {minute:.1}, so a study closes the ground ahead of it then
    StillAdvancing { minute: f64 },
    /// nothing floods: the water never rises to the ground at any source
    NothingFloods,
    /// the water is taken to rise evenly between two steps, so a sudden wave can come up to {minutes} min sooner
    Interval { minutes: String },
}

/// A note as it is shown.
#[derive(Clone, Debug, PartialEq)]
pub struct Message {
    /// How much it matters.
    pub severity: Severity,
    /// Safe to print.
    pub text: String,
    /// For the caller to word.
    pub remedy: Option<Remedy>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Kind {
    Format(Discriminant<sandtide_formats::Note>),
    Geo(Discriminant<sandtide_geo::Note>),
    Study(Discriminant<sandtide_study::Note>),
    Own(Discriminant<Note>),
}

impl Note {
    fn severity(&self) -> Severity {
        match self {
            Self::Format(note) => note.severity(),
            Self::Geo(note) => note.severity(),
            Self::Study(note) => note.severity(),
            Self::Interval { .. } | Self::GridNorth { .. } => Severity::Remark,
            _ => Severity::Warning,
        }
    }

    fn kind(&self) -> Kind {
        match self {
            Self::Format(note) => Kind::Format(discriminant(note)),
            Self::Geo(note) => Kind::Geo(discriminant(note)),
            Self::Study(note) => Kind::Study(discriminant(note)),
            own => Kind::Own(discriminant(own)),
        }
    }
}

/// Each note once, with only the first few of each kind, the last of which counts the rest. O(n).
pub fn digest(notes: &[Note]) -> Vec<Message> {
    let mut seen = HashSet::new();
    let mut kinds = HashMap::new();
    let mut messages: Vec<Message> = Vec::new();
    for note in notes {
        let text = printable(&note.to_string());
        if !seen.insert(text.clone()) {
            continue;
        }
        let (count, last) = kinds.entry(note.kind()).or_insert((0, 0));
        *count += 1;
        if *count <= MOST_OF_A_KIND {
            *last = messages.len();
            messages.push(Message { severity: note.severity(), text, remedy: note.remedy() });
        }
    }
    for (count, last) in kinds.into_values().filter(|&(count, _)| count > MOST_OF_A_KIND) {
        messages[last].text += &format!(" (and {} more like this)", count - MOST_OF_A_KIND);
    }
    messages
}

/// A message without anything that would steer a terminal.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

impl From<sandtide_formats::Note> for Note {
    fn from(note: sandtide_formats::Note) -> Self {
        Self::Format(note)
    }
}

impl From<sandtide_geo::Note> for Note {
    fn from(note: sandtide_geo::Note) -> Self {
        Self::Geo(note)
    }
}

impl From<sandtide_study::Note> for Note {
    fn from(note: sandtide_study::Note) -> Self {
        match note {
            sandtide_study::Note::Geo(note) => Self::Geo(note),
            other => Self::Study(other),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn like_notes_are_summed_up_and_printable() {
        let assumed =
            |number| sandtide_geo::Note::MetersAssumed { layer: format!("\x1b{number}") }.into();
        let mut notes: Vec<Note> = (0..50_000).chain(0..10).map(assumed).collect();
        notes.push(Note::NothingFloods);
        let messages = digest(&notes);
        assert_eq!(messages.len(), MOST_OF_A_KIND + 1);
        assert!(
            messages[3].text.starts_with(" 3 has")
                && messages[3].text.ends_with("(and 49996 more like this)")
        );
    }
}
