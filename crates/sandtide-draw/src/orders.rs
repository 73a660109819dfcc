//! `orders.csv`: who leaves when, and by which way.

use std::io::{self, Write};

use sandtide_geo::{Coord, tidy};
use sandtide_study::{Evacuation, Leg, Order};
use serde_json::{Value, json};

use crate::people::inert;
use crate::words::{length, named, refuge};

const HEADER: [&str; 9] =
    ["name", "mode", "people", "leave_min", "refuge", "route", "trapped", "x", "y"];

/// A row for each order.
pub struct OrdersTable {
    /// In the orders' order.
    pub rows: Vec<OrderRow>,
}

/// The fields are the table's columns.
#[expect(missing_docs, reason = "the manual explains the columns")]
pub struct OrderRow {
    pub name: String,
    pub mode: &'static str,
    pub people: f64,
    pub leave_min: f64,
    pub refuge: String,
    pub route: String,
    pub trapped: f64,
    /// The route, in the study's system.
    pub line: Vec<Coord>,
}

impl OrdersTable {
    /// `None` if the study has no orders.
    pub fn new(evacuation: &Evacuation) -> Option<Self> {
        let rounded = |amount: f64| (amount * 1e6).round() / 1e6;
        let row = |order: &Order| {
            let name = &evacuation.scene.refuges()[order.refuge].name;
            let legs = order.legs.iter().map(directions);
            OrderRow {
                name: order.name.clone(),
                mode: order.mode.name(),
                people: rounded(order.people),
                leave_min: rounded(order.leave.0),
                route: Vec::from_iter(legs.chain([format!("into {}", refuge(name))])).join("; "),
                refuge: name.clone(),
                trapped: rounded(order.trapped),
                line: order.waypoints.iter().map(|&own| evacuation.point_of(own)).collect(),
            }
        };
        Some(Self { rows: evacuation.orders.as_ref()?.items.iter().map(row).collect() })
    }

    /// The header, and the values in each row.
    pub fn values(&self) -> ([&'static str; 9], Vec<[Value; 9]>) {
        let values = |row: &OrderRow| {
            let OrderRow { name, mode, people, leave_min, refuge, route, trapped, line } = row;
            let [x, y] = [line[0].x, line[0].y].map(|at| json!(tidy(at)));
            [
                json!(name),
                json!(mode),
                json!(people),
                json!(leave_min),
                json!(refuge),
                json!(route),
                json!(trapped),
                x,
                y,
            ]
        };
        (HEADER, self.rows.iter().map(values).collect())
    }

    /// Writes the whole table.
    pub fn write_csv(&self, out: impl Write) -> io::Result<()> {
        let mut table = csv::Writer::from_writer(out);
        let (header, rows) = self.values();
        table.write_record(header)?;
        for row in rows {
            table.write_record(row.map(|value| match value.as_f64() {
                Some(number) => number.to_string(),
                None => inert(value.as_str().unwrap_or_default()).into_owned(),
            }))?;
        }
        table.flush()
    }
}

/// Such as "east on Broadway for 400 m".
pub(crate) fn directions(leg: &Leg) -> String {
    let road = if leg.name.is_empty() {
        String::new()
    } else {
        format!(" on {}", named("road", &leg.name))
    };
    format!("{}{road} for {}", leg.heading, length(leg.length.0))
}
