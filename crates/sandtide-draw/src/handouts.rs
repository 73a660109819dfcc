//! `handouts.html`: a page to print for each order, with where to go, which way, by when, and a small map.

use std::collections::BTreeSet;
use std::fmt::Write as _;
use std::io;

use sandtide_geo::{Coord, Part, Pixel, Rect, bounds};
use sandtide_study::{Evacuation, Minutes, Mode, Order, Orders};
use serde_json::{Value, json};

use crate::gazetteer::Gazetteer;
use crate::orders::directions;
use crate::page;
use crate::report::{Sheet, without_straights};
use crate::words::{length, minutes, named, refuge, round_step};

/// A map's width and height, in its own units.
const SIZE: Coord = Coord { x: 1000.0, y: 760.0 };
/// Room for the labels at its edges.
const MARGIN: f64 = 70.0;
const LEAST_METERS: f64 = 500.0;
/// An order's area is shaded in squares of this many meters.
const SQUARE: f64 = 100.0;
/// A label takes about this much room for each letter, and this much in height.
const LETTER: Coord = Coord { x: 13.0, y: 28.0 };

/// The text of that file. It is `None` without orders.
pub fn handouts(evacuation: &Evacuation) -> Option<io::Result<String>> {
    let scene = &evacuation.scene;
    let orders = evacuation.orders.as_ref()?;
    let sheet = Sheet::new(scene.frame());
    let meters = sheet.cells.meters(scene.ground().sizes());
    let printer = Printer { evacuation, orders, sheet, meters, places: Gazetteer::new(scene) };
    let mut streets = String::new();
    for street in scene.ground().streets().iter() {
        trace(street.points.iter().map(|&pixel| printer.spot(pixel)), &mut streets);
    }
    let context = json!({
        "title": scene.description.report.title.as_deref().unwrap_or("Evacuation orders"),
        "credit": scene.description.report.credit,
        "version": env!("CARGO_PKG_VERSION"),
        "data": null,
        "streets": streets,
        "north": sheet.north(meters),
        "pages": Value::from_iter(orders.items.iter().map(|order| printer.page(order))),
    });
    Some(page::render("handouts.html", &context))
}

struct Printer<'a> {
    evacuation: &'a Evacuation,
    orders: &'a Orders,
    sheet: Sheet<'a>,
    /// A cell's width and height.
    meters: [f64; 2],
    places: Gazetteer<'a>,
}

impl Printer<'_> {
    /// In meters across and down the whole map.
    fn spot(&self, pixel: Pixel) -> Coord {
        let [x, y] = self.sheet.cells.place(pixel);
        Coord { x: x * self.meters[0], y: y * self.meters[1] }
    }

    fn homes(&self, order: &Order) -> impl Iterator<Item = Pixel> {
        let groups = &self.evacuation.scene.people().expect("orders are for people").groups;
        self.orders
            .members(order)
            .map(|(group, _)| self.sheet.frame.to_pixel(groups[group].position))
    }

    fn page(&self, order: &Order) -> Value {
        let scene = &self.evacuation.scene;
        let steps = self.orders.steps(order).into_iter();
        let passed = steps.map(|step| step.map(|own| self.evacuation.pixel_of(own)));
        let places = self.homes(order).chain(passed.map(|[from, to]| from.toward(to, 0.5)));
        let hazard = places.map(|own| scene.hazard_at(own)).fold(Minutes::INFINITY, Minutes::min);
        let description = &scene.description;
        let are_delays_spread =
            description.hazard.delay.is_curve() || description.plan.delay_column.is_some();
        let minute = minutes(order.leave.0);
        let when = match order.is_held {
            true => format!(
                "Wait until minute {minute}, so that others can clear the road. Then leave at once."
            ),
            false if are_delays_spread || minute == 0.0 => "Leave at once.".into(),
            false => format!("Leave at once, and by minute {minute} at the latest."),
        };
        json!({
            "name": named("Zone", &order.name),
            "refuge": refuge(&scene.refuges()[order.refuge].name),
            "how": if order.mode == Mode::Car { "Drive" } else { "Walk" },
            "when": when,
            "start": self.places.by_streets(self.evacuation.point_of(order.waypoints[0])),
            "has_names": order.legs.iter().any(|leg| !leg.name.is_empty()),
            "are_modes_mixed": description.ground.drive.is_some_and(|share| share < 1.0),
            "legs": Vec::from_iter(order.legs.iter().map(directions)),
            "length": length(order.legs.iter().map(|leg| leg.length.0).sum()),
            "hazard": hazard.is_finite().then(|| hazard.0.floor().max(0.0) as u64),
            "is_too_late_for_some": order.trapped >= 0.5,
            "map": self.map(order),
        })
    }

    /// Its paths are in meters, and its labels in its own units.
    fn map(&self, order: &Order) -> Value {
        let of_waypoint = |own| self.spot(self.evacuation.pixel_of(own));
        let route = Vec::from_iter(order.waypoints.iter().copied().map(of_waypoint));
        let square_of = |home| {
            let Coord { x, y } = self.spot(home) / SQUARE;
            [x.floor() as i64, y.floor() as i64]
        };
        let squares = BTreeSet::from_iter(self.homes(order).map(square_of));
        let corners = squares.iter().map(|&[x, y]| Coord { x: x as f64, y: y as f64 } * SQUARE);
        let far_corners = corners.clone().map(|corner| corner + Coord { x: SQUARE, y: SQUARE });
        let view = View::of(
            bounds(corners.clone().chain(far_corners).chain(route.clone()))
                .expect("it has a route"),
        );

        let mut feeders = String::new();
        for step in self.orders.steps(order) {
            trace(step.map(of_waypoint).into_iter(), &mut feeders);
        }
        let mut line = String::new();
        trace(route.iter().copied(), &mut line);
        let mut outline = String::new();
        let zone =
            order.zone.zip(self.evacuation.summary.zones.as_ref()).map(|(own, all)| &all[own]);
        for ring in zone.iter().flat_map(|zone| &zone.parts).flat_map(Part::paths) {
            trace(
                ring.iter().map(|&point| self.spot(self.sheet.frame.to_pixel(point))),
                &mut outline,
            );
        }
        let area = corners.map(|at| format!("M{},{}h{SQUARE}v{SQUARE}h-{SQUARE}z", at.x, at.y));
        let [start, end] = [route[0], route[route.len() - 1]].map(|at| view.place(at));
        let bar = round_step(100.0 / view.scale);
        json!({
            "transform": format!("translate({:.1} {:.1}) scale({:.6})", view.offset.x, view.offset.y, view.scale),
            "area": String::from_iter(area),
            "outline": outline,
            "feeders": feeders,
            "route": line,
            "start": [start.x.round(), start.y.round()],
            "end": [end.x.round(), end.y.round()],
            "labels": self.labels(order, &route, &view),
            "bar": { "width": (bar * view.scale).round(), "text": length(bar) },
        })
    }

    /// The refuge's name, and that of each leg that finds room.
    fn labels(&self, order: &Order, route: &[Coord], view: &View) -> Vec<Value> {
        let name = refuge(&self.evacuation.scene.refuges()[order.refuge].name);
        let mut wanted = vec![(name, route[route.len() - 1])];
        let mut passed = 0.0;
        for leg in &order.legs {
            if !leg.name.is_empty() {
                wanted.push((named("road", &leg.name), along(route, passed + leg.length.0 / 2.0)));
            }
            passed += leg.length.0;
        }
        let mut taken: Vec<(Coord, f64)> = Vec::new();
        let mut labels = Vec::new();
        for (text, at) in wanted {
            let text = String::from_iter(text.chars().take(60));
            let half = LETTER.x * text.chars().count() as f64 / 2.0;
            let at = view.place(at);
            let at = Coord { x: at.x.clamp(half, SIZE.x - half), y: at.y - LETTER.y };
            let is_clear = |&(other, reach): &(Coord, f64)| {
                (other.x - at.x).abs() > half + reach || (other.y - at.y).abs() > LETTER.y
            };
            if taken.iter().all(is_clear) {
                taken.push((at, half));
                labels.push(json!({ "text": text, "x": at.x.round(), "y": at.y.round() }));
            }
        }
        labels
    }
}

/// From meters to a map's own units.
struct View {
    scale: f64,
    offset: Coord,
}

impl View {
    fn of(shown: Rect) -> Self {
        let across = (SIZE.x - 2.0 * MARGIN) / shown.width().max(LEAST_METERS);
        let down = (SIZE.y - 2.0 * MARGIN) / shown.height().max(LEAST_METERS);
        let scale = across.min(down);
        Self { scale, offset: SIZE / 2.0 - shown.center() * scale }
    }

    fn place(&self, at: Coord) -> Coord {
        at * self.scale + self.offset
    }
}

/// Adds a line to an SVG path, to the meter.
fn trace(points: impl Iterator<Item = Coord>, path: &mut String) {
    for (number, [x, y]) in without_straights(points.map(Into::into), 0.3).into_iter().enumerate() {
        let command = if number == 0 { 'M' } else { ' ' };
        write!(path, "{command}{x:.0},{y:.0}").expect("writing to memory cannot fail");
    }
}

/// The point so many meters along a line.
fn along(line: &[Coord], mut meters: f64) -> Coord {
    for &[from, to] in line.array_windows() {
        let length = (to.x - from.x).hypot(to.y - from.y);
        if meters < length {
            return from + (to - from) * (meters / length);
        }
        meters -= length;
    }
    line[line.len() - 1]
}
