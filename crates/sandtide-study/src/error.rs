/// The result of making a scene, or of asking it something.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a study has no answer. A message gives the cause, and leaves advice to the caller.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages explain the variants")]
pub enum Error {
    #[error(transparent)]
    Geo(#[from] sandtide_geo::Error),

    #[error("the {name} cannot be {value}")]
    BadSetting { name: &'static str, value: f64 },

    #[error("a study has no option `{0}`")]
    NoSuchOption(String),

    #[error(transparent)]
    Json(#[from] serde_json::Error),

    #[error("it is in format {0}, which a later version of sandtide wrote")]
    LaterFormat(String),

    #[error("an evacuation needs a hazard")]
    NoHazard,

    #[error("a grid of {rows} x {cols} cells of {side:.3} m {}", match needed {
        Some(bytes) => format!("needs {:.1} GB, which is more than this process can have", bytes / 1e9),
        None => format!("is over the limit of {} cells", sandtide::MAX_CELLS),
    })]
    GridTooLarge { rows: f64, cols: f64, side: f64, needed: Option<f64>, fitting_side: f64 },

    #[error("{layer} has no georeferencing, so the size of its cells is unknown")]
    BareGrid { layer: String },

    #[error("{layer} is a zone, which does not say when the hazard comes")]
    ZoneWithoutTime { layer: String },

    #[error("the hazard's one time is a duration, so no unit goes with it")]
    UnitBesideTime,

    #[error("{layer} has no polygon to be the hazard's zone")]
    ZoneWithoutArea { layer: String },

    #[error("{layer} says that its times are in {stated}, and not in {given}")]
    OtherTimeUnit { layer: String, stated: &'static str, given: &'static str },

    #[error("{layer} has `{word}` in its name or its title, and declares no unit for its times")]
    UnclearTimeUnit { layer: String, word: String },

    #[error("{layer} says that it is in `{unit}`, which is no unit of time that sandtide knows")]
    HazardIsNoTime { layer: String, unit: String },

    #[error("{layer} has the time {value}, which looks like nodata that it does not declare")]
    UndeclaredNodata { layer: String, value: f64 },

    #[error("{percent:.0}% of {layer} is 0, which may mean either dry or taken at minute 0")]
    ZeroMayMeanDry { layer: String, percent: f64 },

    #[error(
        "{layer} has no +inf to say never, and its nodata may be only unmodeled or unburnt so far"
    )]
    NodataMayNotBeSafe { layer: String },

    #[error("{layer} spares no ground: {}, at minute {minute:.1}", match has_limit {
        true => "it was still spreading at its limit, or at the end of its series",
        false => "its front was still moving when it ended",
    })]
    StoppedEarly { layer: String, minute: f64, has_limit: bool },

    #[error("nothing says which of the ground outside {layer} is sea, and which is safe")]
    OutsideZoneMayBeSea { layer: String },

    #[error("a buffer of {meters} m is over the limit of {most} of the hazard's cells")]
    BufferTooWide { meters: f64, most: usize },

    #[error("there is no safe ground: the hazard spares no walkable area of {least} square meters")]
    NoSafeGround { least: f64 },

    #[error(
        "{goal} {name} is not on walkable ground, and there is none within {limit} m on its side of the barriers"
    )]
    RefugeOutOfReach { goal: &'static str, name: String, limit: f64 },

    #[error("{goal} {name} lies under a barrier, so no one can enter it")]
    RefugeUnderBarrier { goal: &'static str, name: String },

    #[error(
        "there is no refuge `{0}` to leave out; one without a name goes by its number, and spared ground always stays"
    )]
    NoSuchRefuge(String),

    #[error("every refuge is left out")]
    NoRefugeLeft,

    #[error("{layer} holds {value}, which is not a class: classes are whole numbers")]
    NotAClass { layer: String, value: f64 },

    #[error("{table} lacks {count} of the classes in {layer}: {listed}")]
    MissingClasses { table: String, layer: String, count: usize, listed: String },

    #[error("`{text}` is neither a factor from 0 to 2 nor one of {names}")]
    BadFactor { text: String, names: String },

    #[error("class {0} already has another factor")]
    ClassTwice(i64),

    #[error("`{0}` is not a place where people stand")]
    NotForPeople(String),

    #[error(
        "{layer}: feature {number} is a line; people are points, polygons, or a raster of counts"
    )]
    PeopleOnALine { layer: String, number: usize },

    #[error("{layer} has no column `{column}`; it has {}", if others.is_empty() { "none" } else { others })]
    NoSuchColumn { layer: String, column: String, others: String },

    #[error("{layer} has no column of counts that sandtide knows, but `{column}` may be one")]
    UnclearCounts { layer: String, column: String },

    #[error(
        "{layer}: the heading `{heading}` names no unit that sandtide knows, such as {such_as}"
    )]
    UnknownUnit { layer: String, heading: String, such_as: &'static str },

    #[error("{layer} is no layer of shapes, so it has no columns")]
    NoColumns { layer: String },

    #[error("{layer}: feature {number} has `{text}` for its {what}, which must be a number from 0")]
    BadAmount { layer: String, number: usize, text: String, what: &'static str },

    #[error(
        "{layer}: feature {number} has {text} (decimal or thousands?) for its {what}; use one decimal mark, and no grouping"
    )]
    UnclearAmount { layer: String, number: usize, text: String, what: &'static str },

    #[error(
        "{layer}: feature {number} has a speed of {speed}; a walk is from 0.05 to 7 meters a second"
    )]
    BadSpeed { layer: String, number: usize, speed: f64 },

    #[error(
        "{layer}: feature {number} has a speed of {speed}, which may not be meters a second; name the unit in the heading, as in `speed (km/h)`"
    )]
    SpeedWithoutUnit { layer: String, number: usize, speed: f64 },

    #[error("{0} m/s is too fast for a walk")]
    TooFastToWalk(f64),

    #[error(
        "cars keep to roads that are lines, so they go with no raster or polygons of roads, and no walking off them"
    )]
    NoRoadsToDrive,

    #[error("orders name streets, so people must keep to roads that are lines")]
    NoRoadsToOrder,

    /// The caller knows how to name it.
    #[error("{cause}")]
    InScenario { index: usize, cause: Box<Error> },

    #[error("a scenario could not be read")]
    Unloaded,

    #[error("the scenarios' weights add up to 0")]
    NoWeight,

    #[error("one person either drives or walks, so no share of them can drive")]
    ShareOfOne,

    #[error(
        "`{0}` is no time and no curve, such as 20min, rayleigh:10min,8min, lognormal:20min,0.5 or 0:0,30min:1"
    )]
    BadCurve(String),

    #[error(
        "in `{0}`, σ is that of the time's logarithm: a number above 0 and up to 3, with no unit"
    )]
    BadSigma(String),

    #[error(
        "a curve of departures must end where all have left, at 1 or 100%, and this one ends at {0}"
    )]
    CurveEndsEarly(f64),

    #[error(
        "a curve of departures gives the share that has left by each time, so neither may fall, as one does at minute {0}"
    )]
    CurveFalls(f64),

    #[error("the curve of departures in {0} has not been read")]
    UnreadCurve(String),

    #[error("the class `{0}` already has another speed")]
    RoadClassTwice(String),

    #[error("{0} needs people to count")]
    NeedsPeople(&'static str),

    #[error("each road can be closed only if the roads are a layer of shapes")]
    NoRoadsToClose,

    #[error("{layer} has no polygon to be a zone")]
    NoZones { layer: String },

    #[error("none of the candidates for a refuge is on walkable ground, or near any")]
    NoCandidates,

    #[error(
        "there is no ground to travel over: give roads, land cover, an elevation, or people in a file"
    )]
    NoGround,

    #[error(
        "{layer}: row {row}, column {col} holds {count} people; if that means no data, the file must declare it"
    )]
    BadCellCount { layer: String, row: usize, col: usize, count: f64 },

    #[error("the start must be one point, but {layer} has {count}")]
    NotOnePoint { layer: String, count: usize },

    #[error("the threshold must be a depth above 0, not {0}")]
    BadThreshold(f64),

    #[error("{layer}: its grid is not that of {first}")]
    SeriesGridDiffers { layer: String, first: String },

    #[error(
        "{layer} holds the height of the water's surface, and no depth; give the model's depths, or take the ground from these levels"
    )]
    SurfaceIsNoDepth { layer: String },

    #[error("{layer} is in `{unit}`, so it holds speeds, and no depths")]
    SpeedIsNoDepth { layer: String, unit: String },

    #[error(
        "{layer}: beside `{other}`, `{column}` is part of a date; name a column of elapsed times or of whole dates, such as FARSITE's `Elapsed_Mi`"
    )]
    PartOfADate { layer: String, column: String, other: String },

    #[error("the series begins at minute {first}, so its clock may not count from the event")]
    NoTimeZero { first: f64 },

    #[error("there are no depth rasters")]
    EmptySeries,
}

impl From<sandtide::Error> for Error {
    fn from(error: sandtide::Error) -> Self {
        Self::Geo(error.into())
    }
}
