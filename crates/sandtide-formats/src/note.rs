//! What the user should know about a file, when it does not stop the work.

use sandtide_geo::{Crs, Severity};

use crate::Setting;

/// An assumption about a file. A message leaves advice about settings to the caller.
#[derive(Clone, Debug, displaydoc::Display)]
#[expect(missing_docs, reason = "the messages explain the fields")]
pub enum Note {
    /// {file} has {count} bands, and the first is read
    FirstBand { file: String, count: usize },
    /// {file} has only one band, so that one is read
    OnlyBand { file: String },
    /// {file} is placed only by control points, so distances are in cells; `{command}` puts it on a grid
    ControlPoints { file: String, command: String },
    /// {file}: its lines all end in a separator, which is not taken for a column of nodata
    TrailingSeparator { file: String },
    /// {file} gives no coordinate system that can be read, so it is taken to be in {crs}
    SystemUnreadable { file: String, crs: Crs },
    /// {file} has no .prj file, so it is taken to be in the raster's system
    NoPrj { file: String },
    /// {file} has no coordinate system, so it is taken to be in the raster's
    NoSystem { file: String },
    /// {file} has no .dbf file beside it, so its features have no names, counts or other attributes
    NoDbf { file: String, is_needed: bool },
    /// {file} has only the variable {name}, so that one is read
    OnlyVariable { file: String, name: String },
    /// {file} has coordinates in {unit}, which are converted to the unit of its system
    CoordinatesConverted { file: String, unit: String },
    /// {file}: its first row counts the columns like a header, but is read as values; remove it if it is one
    NumberedColumns { file: String },
    /// {file} is read as a matrix of {rows} x 3 cells, but it may be a list of x y z
    MayBePoints { file: String, rows: usize },
    /// times count from the first date in {file}
    CountsFromFirst { file: String },
    /// {file} names no unit for its times, so they are taken as minutes
    TakenAsMinutes { file: String },
    /// these columns of {file} are not used: {columns}
    UnusedColumns { file: String, columns: String },
    /// {file} gives its bands no times, so they are taken to be at 0, 1, 2 and so on, in the unit of time
    BandsAsSteps { file: String },
    /// {file} has levels in {unit}, so they are converted to meters, which the elevations must be in too
    LevelsConverted { file: String, unit: String },
    /// {file} is not in longitude and latitude, as GeoJSON should be; it is taken to have no coordinate system
    NotLonLat { file: String },
    /// an .asc file cannot tell never from nodata, so {count} infinite cells became nodata; a .tif keeps them
    InfinityLost { count: usize },
    /// {obstacle}, so the route is in the raster's own coordinates, not in longitude and latitude
    RouteNotInLonLat { obstacle: String },
}

impl Note {
    /// How much it matters.
    pub fn severity(&self) -> Severity {
        match self {
            Self::FirstBand { .. }
            | Self::TrailingSeparator { .. }
            | Self::SystemUnreadable { .. }
            | Self::NoSystem { .. }
            | Self::NoDbf { is_needed: false, .. }
            | Self::CoordinatesConverted { .. }
            | Self::CountsFromFirst { .. }
            | Self::LevelsConverted { .. }
            | Self::NoPrj { .. } => Severity::Remark,
            _ => Severity::Warning,
        }
    }

    /// The setting that would change what was assumed.
    pub fn setting(&self) -> Option<Setting> {
        matches!(self, Self::FirstBand { .. }).then_some(Setting::Band)
    }
}
