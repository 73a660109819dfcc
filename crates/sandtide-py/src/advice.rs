//! Errors and warnings, with what would help in Python's own terms.

use pyo3::exceptions::{PyFileExistsError, PyMemoryError, PyValueError};
use pyo3::prelude::*;
use sandtide_files::{Error, Note, Remedy, digest, printable};
use sandtide_geo::Severity;

pub fn refuse(error: impl Into<Error>) -> PyErr {
    let error = error.into();
    let text = printable(&with_advice(error.to_string(), error.remedy()));
    match error.root() {
        _ if error.is_out_of_memory() => PyMemoryError::new_err(text),
        Error::Io(cause) => std::io::Error::new(cause.kind(), text).into(),
        Error::NotOurs(_) | Error::HoldsOther(_) | Error::IsInput => {
            PyFileExistsError::new_err(text)
        }
        _ => PyValueError::new_err(text),
    }
}

/// Remarks are left out, but for those that count people as one each.
pub fn warnings(notes: &[Note]) -> Vec<String> {
    let messages = digest(notes).into_iter();
    let shown = messages.filter(|message| {
        message.severity == Severity::Warning || message.remedy == Some(Remedy::NamePeopleColumn)
    });
    shown.map(|message| with_advice(message.text, message.remedy)).collect()
}

fn with_advice(cause: String, remedy: Option<Remedy>) -> String {
    let advice = match remedy {
        None => return cause,
        Some(Remedy::PickBand) => "band= picks another".into(),
        Some(Remedy::PickVariable) => "choose one with variable=".into(),
        Some(Remedy::NameSystem) => {
            "name the system, for example with crs=\"EPSG:4326\" or `.rio.write_crs(4326)`".into()
        }
        Some(Remedy::NameTimeUnit) => "see time_unit=".into(),
        Some(Remedy::NameHazardUnit) => "give it with hazard_unit=".into(),
        Some(Remedy::LeaveOutHazardUnit) => "leave out hazard_unit=, or mend the layer's unit or name".into(),
        Some(Remedy::NameHazardUnitOrTime) => "if it is a zone give hazard_time=, and if it does hold times, hazard_unit=".into(),
        Some(Remedy::NameHazardZero) => "say which with hazard_zero=\"never\" or hazard_zero=\"start\"".into(),
        Some(Remedy::NameTimeZero) => "give the event's time on that clock with time_zero=, which may be 0".into(),
        Some(Remedy::LeaveOutRate) => "leave out rate=, or mend the attribute".into(),
        Some(Remedy::DeclareAngles { .. }) => "say which, as with `.assign_attrs(units=\"radians\")`".into(),
        Some(Remedy::DeclareNodata { .. }) => "make it NaN, as `.where` does".into(),
        Some(Remedy::GiveSafeOrSpared) => "give the refuges with safe=, or if all its nodata is safe, safe=\"spared\"".into(),
        Some(Remedy::GiveSafeOrNoBuffer) => "give the refuges with safe=, or if it does go no further, safe=\"spared\" and hazard_buffer=0".into(),
        Some(Remedy::GiveElevation) => "it needs elevation=".into(),
        Some(Remedy::GiveSafe) => "give the refuges with safe=".into(),
        Some(Remedy::GiveSafeOrLessArea) => "give refuges with safe=, or lower min_refuge=".into(),
        Some(Remedy::GiveHazardTime) => "give that with hazard_time=, as a duration or as the name of a column".into(),
        Some(Remedy::NamePeopleColumn) => "people_column= names one, or with \"none\" counts each feature as one person".into(),
        Some(Remedy::SetCellSize) => "cell_size= sets that".into(),
        Some(Remedy::IgnoreCapacities) => "mend it, or give capacity_column= another column or \"none\"".into(),
        Some(Remedy::Georeference) => "give it coordinates".into(),
        Some(Remedy::UseFinerCells) => "use cell_size=10 or less".into(),
        Some(Remedy::UseCellSize { meters }) => format!("cell_size={meters} would fit"),
        Some(Remedy::Drive) => "for cars, give drive=True".into(),
        Some(Remedy::SnapFarther) => "see snap=".into(),
        Some(Remedy::AllowOffRoad) => "add off_road=1 to let them cross it".into(),
        Some(Remedy::BarTheSea) => "if that is the sea, add barriers=\"below:0\"".into(),
        Some(Remedy::BarWaterOrGiveSafe) => {
            "give the water as barriers= or the refuges as safe=, or if it is all safe, safe=\"spared\"".into()
        }
        Some(Remedy::AllowMargin { minutes }) => {
            format!("allow for that in a study with margin={minutes}")
        }
        Some(Remedy::RenameOutput | Remedy::UseAnotherFolder) => "save to another folder".into(),
        Some(Remedy::MakeUpright { .. }) => "`.rio.reproject` makes them so".into(),
        Some(Remedy::Relabel { .. }) => "if they are, `.rio.write_crs(4326)` says so".into(),
        Some(Remedy::DeclareFeet { .. }) => {
            "say which, as with `.assign_attrs(units=\"ft\")`".into()
        }
        Some(Remedy::WarpRaster { target, .. }) => {
            format!("convert it to {target} with `.rio.reproject`")
        }
        Some(Remedy::ConvertShapes { target, .. }) => {
            format!("convert them to {target} with `.to_crs`")
        }
    };
    format!("{cause}; {advice}")
}
