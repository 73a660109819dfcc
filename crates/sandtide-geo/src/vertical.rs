//! What a raster of meters measures, by the CF conventions.

/// How values relate to the ground's heights.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Vertical {
    /// Nothing says otherwise than that they are what they are given as.
    #[default]
    Unstated,
    /// They grow downward, as the depths of a sea bed do.
    Down,
    /// They are heights of the water above some datum, and no depths.
    WaterSurface,
}

impl Vertical {
    /// From a variable's attributes `positive` and `standard_name`, which may be empty.
    pub fn of(positive: &str, standard_name: &str) -> Self {
        let name = standard_name.trim().to_lowercase();
        let is_surface = ["sea_surface_height", "sea_surface_elevation", "water_surface_height"]
            .iter()
            .any(|words| name.contains(words));
        let is_down = match &*positive.trim().to_lowercase() {
            "" => name.starts_with("sea_floor_depth"),
            direction => direction == "down",
        };
        if is_surface && !name.ends_with("above_sea_floor") {
            Self::WaterSurface
        } else if is_down {
            Self::Down
        } else {
            Self::Unstated
        }
    }
}
