//! The question of orders: the best that are found, and the least that any could lose.

use sandtide::Engine;
use sandtide_geo::tidy;

use crate::error::Result;
use crate::evacuation::itinerary::Itinerary;
use crate::evacuation::losses::Losses;
use crate::evacuation::outcome::Outcome;
use crate::orders::bound::{Bound, Narrow, bound};
use crate::orders::issue::Orders;
use crate::orders::search::Planner;
use crate::pace::Mode;
use crate::scene::Scene;
use crate::summary::plan::Bottleneck;
use crate::traffic::atlas::Atlas;
use crate::traffic::flows::Flow;

const MOST_BOTTLENECKS: usize = 20;

impl Scene {
    /// `losses` are the study's own, and `outcomes` the groups' as if streets were empty and refuges had room.
    pub(crate) fn least_lost(
        &self,
        outcomes: &[Outcome],
        losses: Losses,
        finds_narrows: bool,
    ) -> Result<Bound> {
        // The sharing of refuges is the best there is, unless it had to stand one delay for a curve.
        let is_exact = !self.description.hazard.delay.is_curve();
        let on_empty_streets = losses.late + if is_exact { losses.without_place } else { 0.0 };
        if losses.all() <= on_empty_streets {
            return Ok(Bound { lost: on_empty_streets, narrows: Vec::new() });
        }
        let mut found = bound(self, outcomes, finds_narrows)?;
        found.lost = found.lost.max(if is_exact { on_empty_streets } else { 0.0 });
        Ok(found)
    }

    /// They start from the routes of a `study`, and lose no more than those. With no `least` to aim for, everyone
    /// keeps their own route and time.
    pub(crate) fn orders(
        &self,
        study: &Itinerary,
        least: Option<f64>,
        engine: &Engine,
    ) -> Result<Orders> {
        let atlas =
            &Atlas::new(self, self.description.ground.speed).expect("orders are along roads");
        let planner = &Planner { atlas, study };
        let drafts = match least {
            Some(least) => planner.best(least, engine)?,
            None => planner.plainest(),
        };
        Ok(Orders::new(planner, drafts))
    }

    /// `flows` are those of the orders.
    pub(crate) fn bottlenecks(&self, narrows: &[Narrow], flows: &[Flow]) -> Vec<Bottleneck> {
        let links = self.links.as_ref().expect("orders are along roads");
        let bottleneck = |narrow: &Narrow| {
            let link = narrow.links[0];
            let steps = Vec::from_iter(links.steps(link, &self.exposure));
            let middle = steps[steps.len() / 2];
            let [from, to] = [middle.from, middle.to].map(|end| self.exposure.pixel_of(end));
            let at = self.frame().to_coord(from.toward(to, 0.5));
            let is_spare = |other| {
                links.capacity(other, &self.exposure) > 0.0
                    && flows.iter().all(|flow| flow.link != other)
            };
            Bottleneck {
                name: self.name_of(link.piece),
                x: tidy(at.x),
                y: tidy(at.y),
                mode: link.mode.name().into(),
                people: narrow.people,
                one_more_lane_saves: narrow.saves,
                can_reverse: link.mode == Mode::Car
                    && narrow.links.iter().all(|own| is_spare(own.opposite())),
            }
        };
        narrows.iter().take(MOST_BOTTLENECKS).map(bottleneck).collect()
    }
}
