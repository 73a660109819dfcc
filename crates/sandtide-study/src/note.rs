use sandtide_geo::Severity;

/// What a study assumed, or doubts. A message leaves advice to the caller.
#[derive(Clone, Debug, displaydoc::Display)]
#[expect(missing_docs, reason = "the messages explain the fields")]
pub enum Note {
    /// {0}
    Geo(sandtide_geo::Note),

    /// ground between two perimeters of {layer} is taken at the later one's time, so the hazard can come up to {minutes:.0} min sooner
    BetweenPerimeters { layer: String, minutes: f64 },
    /// lines of {layer} that enclose no ground are left out of the hazard: {count}
    OpenLines { layer: String, count: usize },
    /// {layer} has times before 0, down to {first}, so that ground is closed from the start; if that means no data, the file must declare it
    TimesBeforeZero { layer: String, first: f64 },
    /// {layer} was still spreading when it ended, so the ground ahead of it closes then, at minute {minute:.1}
    StoppedEarly { layer: String, minute: f64 },

    /// cells of {side:.0} m merge streets and hide people who are trapped
    StreetsMerge { side: f64 },
    /// {layer} has polygons, so people walk it cell by cell, and not along lines at their true length
    RoadsHavePolygons { layer: String },
    /// people keep to the roads, so the land cover only keeps their first walk to one out of water
    CoverUnused,
    /// {layer} has no class for {cells} cells of the grid, which are walkable only by road
    NoClass { layer: String, cells: usize },
    /// {layer} has no height for {cells} cells that would be walkable, so they are walls
    NoHeight { layer: String, cells: usize },
    /// {layer} has no height for {meters:.0} m of road, which is closed
    NoRoadHeight { layer: String, meters: f64 },
    /// {percent}% of the walkable ground is below 0 in {layer}
    BelowZero { layer: String, percent: usize },
    /// the barrier {layer} closes nothing: the nearest walkable ground is {distance}
    IdleBarrier { layer: String, distance: Distance },
    /// {count} of the {all} barriers in {layer} close no walkable ground: the nearest to any, number {number}, is {distance}
    IdleBarriers { layer: String, count: usize, all: usize, number: usize, distance: Distance },

    /// {count} of the {all} features in {layer} are closed to {whom} by their tags, and are left out
    ClosedByTags { layer: String, whom: &'static str, count: usize, all: usize },
    /// {table} lacks some classes of road, which keep their usual speeds: {listed}
    UsualSpeeds { table: String, listed: String },

    /// {goal} {name} lies {meters:.0} m from walkable ground, and that last stretch is walked straight
    RefugeMoved { goal: &'static str, name: String, meters: f64 },
    /// {count} {goal}s lie off walkable ground, {name} the farthest at {meters:.0} m, and that last stretch is walked straight
    RefugesMoved { goal: &'static str, count: usize, name: String, meters: f64 },
    /// {goal}s that lie under a barrier are left out: {count}, the first being {name}
    RefugesUnderBarriers { goal: &'static str, count: usize, name: String },
    /// {goal}s with no walkable ground within {limit} m are left out: {count}, the first being {name}
    RefugesOutOfReach { goal: &'static str, count: usize, name: String, limit: f64 },

    /// each feature of {layer} counts as one person, since it has no column of counts that sandtide knows
    RowsCountAsOne { layer: String },
    /// people who can reach no walkable ground within {limit} m have no route: {people:.0} in all
    Stranded { people: f64, limit: f64 },
    /// people on a piece of the walkable ground that is joined to no {goal} have no route: {people:.0} in all, as at {x},{y}
    CutOff { goal: &'static str, people: f64, x: f64, y: f64 },
    /// some people are in no zone of {layer}, so no zone's time to leave holds for them: {people:.0} in all
    OutsideZones { layer: String, people: f64 },
    /// {layer} has over {most} different speeds, so each is rounded down to a multiple of {step} m/s
    SpeedsRounded { layer: String, most: usize, step: f64 },
    /// people whose road is closed, or who have none for cars within {limit} m, cannot drive out: {people:.0} in all
    CarsCutOff { people: f64, limit: f64 },
    /// queues block each other in a ring, and those in them count as trapped: {people:.0} people
    Gridlock { people: f64 },
    /// queues are played again for the {replayed} closures that matter most; for {others} more, the count adds only those who would be lost on empty streets
    ClosuresScreened { replayed: usize, others: usize },
    /// open ground has no queues, but {people:.0} people pass {x},{y} in one minute, which takes a way {meters:.1} m wide
    Crowding { people: f64, meters: f64, x: f64, y: f64 },
    /// {0} lies off the study's grid, and closes nothing
    ClosureOffGrid(String),
}

/// How far something is, if a search found it.
#[derive(Clone, Copy, Debug, displaydoc::Display)]
pub enum Distance {
    /// {0:.1} m away
    Meters(f64),
    /// over {0} m away
    Beyond(f64),
}

impl Note {
    /// How much it matters.
    pub fn severity(&self) -> Severity {
        match self {
            Self::Geo(note) => note.severity(),
            Self::RowsCountAsOne { .. }
            | Self::ClosedByTags { .. }
            | Self::OutsideZones { .. }
            | Self::SpeedsRounded { .. }
            | Self::ClosuresScreened { .. }
            | Self::RoadsHavePolygons { .. } => Severity::Remark,
            _ => Severity::Warning,
        }
    }
}

impl From<sandtide_geo::Note> for Note {
    fn from(note: sandtide_geo::Note) -> Self {
        Self::Geo(note)
    }
}
