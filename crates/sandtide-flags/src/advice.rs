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
        Remedy::NameHazardUnit => "give it with --hazard-unit".into(),
        Remedy::LeaveOutHazardUnit => "leave out --hazard-unit, or mend the file's unit or name".into(),
        Remedy::NameHazardUnitOrTime => "if it is a zone give --hazard-time, and if it does hold times, --hazard-unit".into(),
        Remedy::NameHazardZero => "say which with --hazard-zero never or --hazard-zero start".into(),
        Remedy::NameTimeZero => "give the event's time on that clock with --time-zero, which may be 0".into(),
        Remedy::LeaveOutRate => "leave out --rate, or mend the file's unit".into(),
        Remedy::GiveSafeOrSpared => "give the refuges with --safe, or if all its nodata is safe, --safe spared".into(),
        Remedy::GiveSafeOrNoBuffer => "give the refuges with --safe, or if it does go no further, --safe spared --hazard-buffer 0".into(),
        Remedy::GiveElevation => "it needs --elevation".into(),
        Remedy::GiveSafe => "give the refuges with --safe".into(),
        Remedy::GiveSafeOrLessArea => "give refuges with --safe, or lower --min-refuge".into(),
        Remedy::GiveHazardTime => "give that with --hazard-time, as a duration or as the name of a column".into(),
        Remedy::NamePeopleColumn => "--people-column names one, or with `none` counts each feature as one person".into(),
        Remedy::SetCellSize => "--cell-size sets that".into(),
        Remedy::IgnoreCapacities => "mend it, or give --capacity-column with another column or `none`".into(),
        Remedy::Georeference => "save it with its place, as a GeoTIFF or an ESRI ASCII grid".into(),
        Remedy::UseFinerCells => "use --cell-size 10 or less".into(),
        Remedy::UseCellSize { meters } => format!("--cell-size {meters} would fit"),
        Remedy::Drive => "for cars, give --drive".into(),
        Remedy::SnapFarther => "see --snap".into(),
        Remedy::AllowOffRoad => "add --off-road 1 to let them cross it".into(),
        Remedy::BarTheSea => "if that is the sea, add --barriers below:0".into(),
        Remedy::BarWaterOrGiveSafe => {
            "give the water as --barriers or the refuges as --safe, or if it is all safe, --safe spared".into()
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
        Remedy::DeclareFeet { layer } => {
            format!("say which with `gdal_edit.py -units ft {}`, or -units m", quoted(&layer))
        }
        Remedy::DeclareAngles { layer } => format!(
            "say which with `gdal_edit.py -units radians {}`, or -units degrees",
            quoted(&layer)
        ),
        Remedy::DeclareNodata { layer, value } => {
            format!("`gdal_translate -a_nodata {value:e} {} declared.tif` does", quoted(&layer))
        }
        Remedy::WarpRaster { layer, target } => format!(
            "convert it with `gdalwarp -t_srs {target} -ot Float32 -dstnodata nan {} warped.tif`, adding -r sum for people, -r min for a hazard or -r bilinear for heights",
            quoted(&layer)
        ),
        Remedy::ConvertShapes { layer, target } => format!(
            "give coordinates in the raster's system, as `ogr2ogr -t_srs {target} converted.gpkg {}` does for a file",
            quoted(&layer)
        ),
    };
    printable(&format!("{cause}; {advice}"))
}
