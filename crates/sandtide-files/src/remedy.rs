//! What would help, apart from how the command or Python spells it.

use sandtide_formats::Setting;
use sandtide_geo::Error as GeoError;
use sandtide_study::{Error as StudyError, Note as StudyNote};

use crate::{Error, Note};

/// Something that the user could do about an error or a note.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Remedy {
    PickBand,
    PickVariable,
    NameSystem,
    NameTimeUnit,
    NameHazardUnit,
    LeaveOutHazardUnit,
    NameHazardUnitOrTime,
    NameHazardZero,
    NameTimeZero,
    LeaveOutRate,
    GiveElevation,
    GiveSafe,
    GiveSafeOrSpared,
    GiveSafeOrNoBuffer,
    GiveSafeOrLessArea,
    GiveHazardTime,
    NamePeopleColumn,
    IgnoreCapacities,
    SetCellSize,
    Georeference,
    UseFinerCells,
    UseCellSize {
        meters: f64,
    },
    Drive,
    SnapFarther,
    AllowOffRoad,
    BarTheSea,
    BarWaterOrGiveSafe,
    AllowMargin {
        minutes: String,
    },
    RenameOutput,
    UseAnotherFolder,
    MakeUpright {
        layer: String,
    },
    Relabel {
        layer: String,
    },
    DeclareFeet {
        layer: String,
    },
    DeclareAngles {
        layer: String,
    },
    DeclareNodata {
        layer: String,
        value: f64,
    },
    /// `target` is spelled for GDAL.
    WarpRaster {
        layer: String,
        target: String,
    },
    ConvertShapes {
        layer: String,
        target: String,
    },
}

impl From<Setting> for Remedy {
    fn from(setting: Setting) -> Self {
        match setting {
            Setting::Band => Self::PickBand,
            Setting::Variable => Self::PickVariable,
            Setting::Crs => Self::NameSystem,
            Setting::TimeUnit => Self::NameTimeUnit,
        }
    }
}

impl Error {
    /// What would get past it, if the message leaves that open.
    pub fn remedy(&self) -> Option<Remedy> {
        Some(match self.root() {
            Self::Format(error) => error.setting()?.into(),
            Self::Geo(error) => match error {
                GeoError::UnlabeledDegrees { .. } | GeoError::BaseLacksSystem { .. } => {
                    Remedy::NameSystem
                }
                GeoError::MislabeledDegrees { layer, .. } => {
                    Remedy::Relabel { layer: layer.clone() }
                }
                GeoError::NotRectangles { layer } => Remedy::MakeUpright { layer: layer.clone() },
                GeoError::HeightsMayBeFeet { layer } => {
                    Remedy::DeclareFeet { layer: layer.clone() }
                }
                GeoError::MayBeRadians { layer } => Remedy::DeclareAngles { layer: layer.clone() },
                GeoError::OtherSpeedUnit { .. } => Remedy::LeaveOutRate,
                GeoError::Distorted { layer, .. } => {
                    Remedy::WarpRaster { layer: layer.clone(), target: "EPSG:4326".into() }
                }
                GeoError::NoCellSize { .. } => Remedy::Georeference,
                GeoError::NoElevation { .. } => Remedy::GiveElevation,
                GeoError::RasterUnprojectable { layer, target, .. } => {
                    Remedy::WarpRaster { layer: layer.clone(), target: target.for_gdal() }
                }
                GeoError::ShapesUnprojectable { layer, target, .. } => {
                    Remedy::ConvertShapes { layer: layer.clone(), target: target.for_gdal() }
                }
                _ => return None,
            },
            Self::Study(error) => match error {
                StudyError::GridTooLarge { fitting_side, .. } => {
                    Remedy::UseCellSize { meters: *fitting_side }
                }
                StudyError::BareGrid { .. } => Remedy::SetCellSize,
                StudyError::UnitBesideTime => Remedy::LeaveOutHazardUnit,
                StudyError::BadAmount { what: "capacity", .. } => Remedy::IgnoreCapacities,
                StudyError::ZoneWithoutTime { .. } => Remedy::GiveHazardTime,
                StudyError::OtherTimeUnit { .. } => Remedy::LeaveOutHazardUnit,
                StudyError::UnclearTimeUnit { .. } => Remedy::NameHazardUnit,
                StudyError::HazardIsNoTime { .. } => Remedy::NameHazardUnitOrTime,
                StudyError::UndeclaredNodata { layer, value } => {
                    Remedy::DeclareNodata { layer: layer.clone(), value: *value }
                }
                StudyError::ZeroMayMeanDry { .. } => Remedy::NameHazardZero,
                StudyError::NodataMayNotBeSafe { .. } => Remedy::GiveSafeOrSpared,
                StudyError::StoppedEarly { has_limit: true, .. } => Remedy::GiveSafe,
                StudyError::StoppedEarly { .. } => Remedy::GiveSafeOrNoBuffer,
                StudyError::OutsideZoneMayBeSea { .. } => Remedy::BarWaterOrGiveSafe,
                StudyError::UnclearCounts { .. } => Remedy::NamePeopleColumn,
                StudyError::TooFastToWalk(_) => Remedy::Drive,
                StudyError::BadSpeed { speed, .. } if *speed > 1.0 => Remedy::Drive,
                StudyError::NoTimeZero { .. } => Remedy::NameTimeZero,
                StudyError::NoSafeGround { .. } => Remedy::GiveSafeOrLessArea,
                StudyError::RefugeOutOfReach { .. } => Remedy::SnapFarther,
                _ => return None,
            },
            Self::NoCounts(_) => Remedy::NamePeopleColumn,
            Self::IsInput | Self::SharedPrj(_) => Remedy::RenameOutput,
            Self::NotOurs(_) | Self::HoldsOther(_) => Remedy::UseAnotherFolder,
            _ => return None,
        })
    }
}

impl Note {
    pub(crate) fn remedy(&self) -> Option<Remedy> {
        Some(match self {
            Self::Format(note) => note.setting()?.into(),
            Self::Study(note) => match note {
                StudyNote::BetweenPerimeters { minutes, .. } => {
                    Remedy::AllowMargin { minutes: minutes.ceil().to_string() }
                }
                StudyNote::StreetsMerge { .. } => Remedy::UseFinerCells,
                StudyNote::CoverUnused => Remedy::AllowOffRoad,
                StudyNote::BelowZero { .. } => Remedy::BarTheSea,
                StudyNote::RowsCountAsOne { .. } => Remedy::NamePeopleColumn,
                StudyNote::Stranded { .. } | StudyNote::RefugesOutOfReach { .. } => {
                    Remedy::SnapFarther
                }
                _ => return None,
            },
            Self::Interval { minutes } => Remedy::AllowMargin { minutes: minutes.clone() },
            _ => return None,
        })
    }
}
