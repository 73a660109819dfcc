/// Anything that the user should know, which does not stop the work.
#[derive(Clone, Debug)]
pub enum Note {
    /// From decoding a file.
    Format(sandtide_formats::Note),
}

impl From<sandtide_formats::Note> for Note {
    fn from(note: sandtide_formats::Note) -> Self {
        Self::Format(note)
    }
}
