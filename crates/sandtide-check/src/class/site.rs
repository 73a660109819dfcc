//! The names that course sites give to what a student hands in.

use std::sync::LazyLock;

use regex_lite::Regex;

use crate::source::regex;

/// Moodle's and Canvas's.
static PATTERNS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
    [
        r"^(?P<name>.+)_(?P<id>\d+)_assignsubmission_(?:file|onlinetext)_?(?P<file>.*)$",
        r"^(?P<name>[^_ ]+)_(?:LATE_)?(?P<id>\d{3,})_\d{3,}_(?P<file>.+)$",
    ]
    .map(regex)
});

pub(super) struct SiteName {
    pub student: String,
    pub id: String,
    /// As the student called it. It is empty for a folder.
    pub file: String,
}

impl SiteName {
    pub fn of(name: &str) -> Option<Self> {
        let found = PATTERNS.iter().find_map(|pattern| pattern.captures(name))?;
        let [student, id, file] = ["name", "id", "file"].map(|part| found[part].to_string());
        Some(Self { student, id, file })
    }
}
