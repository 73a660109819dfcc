//! `study.gpkg`: a study's people, refuges, routes and plan, as layers for a GIS.

use std::io::Write;

use geo::{
    Geometry, GeometryCollection, LineString, MultiLineString, MultiPoint, MultiPolygon, Point,
};
use sandtide_draw::{OrdersTable, PeopleTable, Reader};
use sandtide_formats::Result;
use sandtide_formats::encode::{Field, GeoPackage, Kind, Table};
use sandtide_geo::{Column, Coord, Part, tidy};
use sandtide_study::{Evacuation, Flow, Load, Site};

use Field::{Blank, Number, Text};

/// A raster can have people in every cell. With more rows than this, its layer is left empty.
const MOST_RASTER_ROWS: usize = 1_000_000;
/// Only so many of the busiest are kept.
const MOST_LINKS: usize = 200_000;
/// SQLite holds 2,000.
const MOST_OWN_COLUMNS: usize = 1000;
const NAME: (&str, Kind) = ("name", Kind::Text);
const CLASS: (&str, Kind) = ("class", Kind::Text);

pub(super) fn write(evacuation: &Evacuation, out: &mut impl Write) -> Result<()> {
    let mut package = GeoPackage::new(evacuation.scene.frame().crs.as_ref())?;
    if let Some(table) = PeopleTable::new(evacuation) {
        add_people(&table, &mut package)?;
    }
    add_refuges(evacuation, &mut package)?;
    add_routes(evacuation, &mut package)?;
    add_links(evacuation, &mut package)?;
    add_plan(evacuation, &mut package)?;
    add_orders(evacuation, &mut package)?;
    package.finish(out)
}

const fn number(name: &str) -> (&str, Kind) {
    (name, Kind::Number)
}

fn point(at: Coord) -> Option<Geometry> {
    Some(Point(at).into())
}

fn add_people(table: &PeopleTable, package: &mut GeoPackage) -> Result<()> {
    let own = table.own_columns();
    let features = table.features();
    let own = Vec::from_iter(
        own.iter()
            .take(MOST_OWN_COLUMNS)
            .map(|(name, column)| (&**name, *column, kind_of(column, &features))),
    );
    let heading = |&(name, reader): &(&'static str, Reader)| {
        (name, if let Reader::Number(_) = reader { Kind::Number } else { Kind::Text })
    };
    let [first, last] = table.columns();
    let headings = own.iter().map(|&(name, _, kind)| (name, kind));
    let columns =
        Vec::from_iter(first.iter().map(heading).chain(headings).chain(last.iter().map(heading)));
    let is_listed = table.has_features() || table.rows().nth(MOST_RASTER_ROWS).is_none();
    let rows = table.rows().take_while(|_| is_listed).map(|row| {
        let field = |(_, reader): &(&str, Reader)| match reader {
            Reader::Number(number) => Number(number(&row)),
            Reader::Text(text) => text(&row).map_or(Blank, Text),
        };
        let own = own.iter().map(|&(_, column, kind)| {
            match (column.get(row.group.feature as usize), kind) {
                ("", _) => Blank,
                (text, Kind::Number) => text.parse().map_or(Blank, Number),
                (text, Kind::Text) => Text(text),
            }
        });
        (
            point(row.group.position),
            first.iter().map(field).chain(own).chain(last.iter().map(field)).collect(),
        )
    });
    package.add(&Table { name: "people", shapes: "POINT", columns: &columns }, rows)
}

/// Numbers, unless that would lose something, such as the leading 0 of a census block.
fn kind_of(column: &Column, features: &[u32]) -> Kind {
    let is_kept = |&feature: &u32| {
        let text = column.get(feature as usize);
        let bare = if text.contains('.') {
            text.trim_end_matches('0').trim_end_matches('.')
        } else {
            text
        };
        text.is_empty()
            || text
                .parse::<f64>()
                .is_ok_and(|number| number.is_finite() && number.to_string() == bare)
    };
    if features.iter().all(is_kept) { Kind::Number } else { Kind::Text }
}

fn add_refuges(
    Evacuation { scene, summary, .. }: &Evacuation,
    package: &mut GeoPackage,
) -> Result<()> {
    let columns =
        &[NAME, number("people"), number("no_other"), number("capacity"), number("floor_area_m2")];
    let rows =
        scene.refuge_markers().into_iter().zip(&summary.refuges).map(|((at, cells), refuge)| {
            let fields = vec![
                Text(&refuge.name),
                Number(refuge.people),
                refuge.no_other.map_or(Blank, Number),
                refuge.capacity.map_or(Blank, Number),
                Number(refuge.floor_area_m2),
            ];
            (point(scene.frame().to_coord(at)).filter(|_| cells > 0), fields)
        });
    package.add(&Table { name: "refuges", shapes: "POINT", columns }, rows)
}

fn add_routes(evacuation: &Evacuation, package: &mut GeoPackage) -> Result<()> {
    let columns = &[number("people"), number("people_in_a_minute"), number("width_m"), NAME, CLASS];
    let row = |load: &Load| {
        let line: LineString = load.waypoints.iter().map(|&own| evacuation.point_of(own)).collect();
        let mut fields = Vec::from([load.people, load.peak, load.width().0].map(Number));
        let words = evacuation.road_of(load).map_or([""; 2], |road| [&road.name, &road.class]);
        fields.extend(words.map(unless_empty));
        (Some(line.into()), fields)
    };
    let table = Table { name: "routes", shapes: "LINESTRING", columns };
    package.add(&table, evacuation.loads.iter().map(row))
}

fn unless_empty(text: &str) -> Field<'_> {
    if text.is_empty() { Blank } else { Text(text) }
}

fn add_links(evacuation: &Evacuation, package: &mut GeoPackage) -> Result<()> {
    if !evacuation.scene.ground().walks_lines() {
        return Ok(());
    }
    let amounts = ["people", "capacity", "longest_queue", "queue_at_min"].map(number);
    let columns = &[&[NAME, CLASS, ("mode", Kind::Text)], &amounts[..]].concat();
    let mut flows: Vec<&Flow> = evacuation.flows.iter().collect();
    flows.sort_by(|a, b| b.people.total_cmp(&a.people));
    let rows = flows.into_iter().take(MOST_LINKS).map(|flow| {
        let line: LineString = flow.waypoints.iter().map(|&own| evacuation.point_of(own)).collect();
        let mut fields = Vec::from([&*flow.name, &*flow.class, flow.mode.name()].map(unless_empty));
        fields
            .extend([flow.people, flow.capacity, flow.longest_queue].map(|own| Number(tidy(own))));
        fields.push(flow.longest_at.map_or(Blank, |time| Number(time.0)));
        (Some(line.into()), fields)
    });
    package.add(&Table { name: "links", shapes: "LINESTRING", columns }, rows)
}

fn add_plan(Evacuation { summary, .. }: &Evacuation, package: &mut GeoPackage) -> Result<()> {
    if let Some(sites) = &summary.sites {
        let row = |site: &Site| {
            (point(site.position()), vec![Number(site.saves), Number(site.floor_area_m2)])
        };
        let columns = &[number("saves"), number("floor_area_m2")];
        package.add(&Table { name: "sites", shapes: "POINT", columns }, sites.iter().map(row))?;
    }
    let if_counted = |people: Option<f64>| people.map_or(Blank, Number);
    if let Some(closures) = &summary.closures {
        let rows = closures.iter().map(|lost| {
            (
                shape(&lost.parts),
                vec![Text(&lost.name), Number(lost.trapped), if_counted(lost.without_place)],
            )
        });
        package.add(
            &Table {
                name: "closures",
                shapes: "GEOMETRY",
                columns: &[NAME, number("trapped"), number("without_place")],
            },
            rows,
        )?;
    }
    if let Some(zones) = &summary.zones {
        let rows = zones.iter().map(|zone| {
            (
                shape(&zone.parts),
                vec![
                    Text(&zone.name),
                    Number(zone.people),
                    Number(zone.trapped),
                    if_counted(zone.without_place),
                    if_counted(zone.leave_by_min.map(|time| time.0)),
                    if_counted(zone.one_way_out),
                ],
            )
        });
        package.add(
            &Table {
                name: "zones",
                shapes: "GEOMETRY",
                columns: &[
                    NAME,
                    number("people"),
                    number("trapped"),
                    number("without_place"),
                    number("leave_by_min"),
                    number("one_way_out"),
                ],
            },
            rows,
        )?;
    }
    Ok(())
}

fn add_orders(evacuation: &Evacuation, package: &mut GeoPackage) -> Result<()> {
    let Some(table) = OrdersTable::new(evacuation) else { return Ok(()) };
    let texts = ["name", "mode", "refuge", "route"].map(|name| (name, Kind::Text));
    let columns = &[&texts[..], &["people", "leave_min", "trapped"].map(number)].concat();
    let rows = table.rows.iter().map(|row| {
        let mut fields = Vec::from([&row.name, row.mode, &row.refuge, &row.route].map(Text));
        fields.extend([row.people, row.leave_min, row.trapped].map(Number));
        ((row.line.len() > 1).then(|| LineString(row.line.clone()).into()), fields)
    });
    package.add(&Table { name: "orders", shapes: "LINESTRING", columns }, rows)
}

/// Parts of one kind make its multiple kind, which a GIS can draw.
fn shape(parts: &[Part]) -> Option<Geometry> {
    let mut points = Vec::new();
    let mut lines = Vec::new();
    let mut polygons = Vec::new();
    for part in parts.iter().cloned() {
        match part {
            Part::Point(point) => points.push(Point(point)),
            Part::Line(line) => lines.push(line),
            Part::Polygon(polygon) => polygons.push(polygon),
        }
    }
    let kinds = [
        (!points.is_empty()).then(|| MultiPoint(points).into()),
        (!lines.is_empty()).then(|| MultiLineString(lines).into()),
        (!polygons.is_empty()).then(|| MultiPolygon(polygons).into()),
    ];
    let mut kinds: Vec<Geometry> = kinds.into_iter().flatten().collect();
    if kinds.len() > 1 {
        Some(Geometry::GeometryCollection(GeometryCollection(kinds)))
    } else {
        kinds.pop()
    }
}
