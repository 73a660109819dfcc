//! What would help, in the command's own terms.

use sandtide_files::{Message, Note, Remedy, digest, printable};
use sandtide_geo::Severity;

use crate::Shell;

/// A line for each note.
pub fn lines(notes: &[Note]) -> impl Iterator<Item = String> {
    digest(notes).into_iter().map(|Message { severity, text, remedy }| {
        let label = if severity == Severity::Warning { "warning" } else { "note" };
        format!("{label}: {}", with_advice(&text, remedy))
    })
}

/// The warnings among the notes, as results record them.
pub fn warnings(notes: &[Note]) -> Vec<String> {
    let warnings =
        digest(notes).into_iter().filter(|message| message.severity == Severity::Warning);
    warnings.map(|message| with_advice(&message.text, message.remedy)).collect()
}

/// A cause, and what would get past it.
pub fn with_advice(cause: &str, remedy: Option<Remedy>) -> String {
    let Some(remedy) = remedy else { return cause.into() };
    let quoted = |name: &str| Shell::OWN.quote(name).into_owned();
    let advice = match remedy {
        Remedy::PickBand => "--band picks another".into(),
        Remedy::PickVariable => "choose one with --variable".into(),
        Remedy::NameSystem => "name the system, for example with --crs EPSG:4326".into(),
        Remedy::NameTimeUnit => "see --time-unit".into(),
        Remedy::NameHazardUnit => "see --hazard-unit".into(),
        Remedy::GiveElevation => "it needs --elevation".into(),
        Remedy::GiveSafe => "or give --safe".into(),
        Remedy::GiveSafeOrLessArea => "give refuges with --safe, or lower --min-refuge".into(),
        Remedy::GiveHazardTime => "give that with --hazard-time".into(),
        Remedy::GiveHazardBuffer => {
            "if it is a road through a fire, --hazard-buffer closes it".into()
        }
        Remedy::NamePeopleColumn => "--people-column names one".into(),
        Remedy::SetCellSize => "--cell-size sets that".into(),
        Remedy::UseFinerCells => "use --cell-size 10 or less".into(),
        Remedy::UseCellSize { meters } => format!("--cell-size {meters} would fit"),
        Remedy::SnapFarther => "see --snap".into(),
        Remedy::AllowOffRoad => "add --off-road 1 to let them cross it".into(),
        Remedy::BarTheSea => "if that is the sea, add --barriers below:0".into(),
        Remedy::BarWaterOrGiveSafe => {
            "give the water as --barriers, or the refuges as --safe".into()
        }
        Remedy::AllowMargin { minutes } => {
            format!("allow for that in a study with --margin {minutes}min")
        }
        Remedy::RenameOutput => "choose another name for the output".into(),
        Remedy::UseAnotherFolder => "choose another folder with -o".into(),
        Remedy::MakeUpright { layer } => {
            format!("`gdalwarp {} upright.tif` makes them so", quoted(&layer))
        }
        Remedy::Relabel { layer } => format!(
            "if they are, `gdal_translate -a_srs EPSG:4326 {} degrees.tif` says so",
            quoted(&layer)
        ),
        Remedy::DeclareFeet { layer } => format!(
            "if they are feet, use `gdal_translate -a_scale 0.3048 {} meters.tif`",
            quoted(&layer)
        ),
        Remedy::WarpRaster { layer, target } => format!(
            "convert it with `gdalwarp -t_srs {target} {} warped.tif`, adding -r sum for people, -r min for a hazard or -r bilinear for heights",
            quoted(&layer)
        ),
        Remedy::ConvertShapes { target } => format!(
            "give coordinates in the raster's system, as `ogr2ogr -t_srs {target} OUT IN` does for a file"
        ),
    };
    printable(&format!("{cause}; {advice}"))
}
