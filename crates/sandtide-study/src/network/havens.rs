//! The candidates for refuges, at their true shapes.

use geo::Line;
use sandtide_geo::{Part, Pixel};

use crate::refuges::Candidates;
use crate::shapes::Shapes;
use crate::site::Site;

pub(super) struct Havens {
    pub candidates: Candidates,
    /// Lines and polygons. A road in one is safe.
    areas: Shapes,
    /// A road only passes these, and leads to one from its nearest place.
    points: Shapes,
}

impl Havens {
    pub fn new(candidates: Candidates, site: &Site) -> Self {
        let shapes = |are_points: bool| {
            let parts = (0..)
                .zip(&candidates.items)
                .flat_map(|(number, item)| item.parts.iter().map(move |part| (part, number)));
            let wanted = parts.filter(|(part, _)| matches!(part, Part::Point(_)) == are_points);
            Shapes::new(wanted.map(|(part, number)| (site.plane.part(part), number)))
        };
        Self { areas: shapes(false), points: shapes(true), candidates }
    }

    /// Adds the shares of a straight road at which it enters or leaves one.
    pub fn cut(&self, site: &Site, from: Pixel, to: Pixel, cuts: &mut Vec<f64>) {
        self.areas.cut(Line::new(site.plane.point(from), site.plane.point(to)), cuts);
        self.candidates.patches.iter().for_each(|patch| patch.cut(from, to, cuts));
    }

    pub fn holding_road(&self, site: &Site, pixel: Pixel) -> impl Iterator<Item = u32> {
        let patches = self.candidates.patches.iter().filter_map(move |patch| patch.at(pixel));
        self.areas.at(site.plane.point(pixel)).chain(patches)
    }

    pub fn holding_person(&self, site: &Site, pixel: Pixel) -> impl Iterator<Item = u32> {
        self.holding_road(site, pixel).chain(self.points.at(site.plane.point(pixel)))
    }
}
