"""Which roads meet, and who may use them. Positions are in cells of 10 m, each a minute's walk."""

import json
import zlib
from pathlib import Path

import numpy as np
import pyproj
import pytest
from numpy import inf
from scenes import PACE, Study, calm, points

TO_DEGREES = pyproj.Transformer.from_crs(32610, 4326, always_xy=True).transform
PATH = {"highway": "path"}
WEST, EAST = (1, 5), (19, 5)
# The middle one of three ways is 6 m long.
THREE_WAYS = [[WEST, (9.7, 5)], [(9.7, 5), (10.3, 5)], [(10.3, 5), EAST]]


def varint(number):
    low, rest = number & 127, number >> 7
    return bytes([low | 128]) + varint(rest) if rest else bytes([low])


def field(tag, content):
    return varint(tag << 3 | 2) + varint(len(content)) + content


def packed(tag, numbers):
    return field(tag, b"".join(map(varint, numbers)))


def differences(tag, numbers):
    steps = np.diff(numbers, prepend=0).tolist()
    return packed(tag, [2 * step if step >= 0 else -2 * step - 1 for step in steps])


def pbf(nodes, ways):
    """One block with dense nodes, by https://wiki.openstreetmap.org/wiki/PBF_Format."""
    all_tags = [tags for _, tags in nodes + ways]
    strings = ["", *{text for tags in all_tags for pair in tags.items() for text in pair}]
    of_nodes = [[strings.index(text) for pair in t.items() for text in pair] for _, t in nodes]
    dense = differences(1, range(1, len(nodes) + 1))
    dense += differences(8, [round(lat * 1e7) for (_, lat), _ in nodes])
    dense += differences(9, [round(lon * 1e7) for (lon, _), _ in nodes])
    dense += packed(10, [index for own in of_nodes for index in [*own, 0]])
    coded = [
        packed(2, map(strings.index, tags))
        + packed(3, map(strings.index, tags.values()))
        + differences(8, ids)
        for ids, tags in ways
    ]
    block = field(1, b"".join(field(1, text.encode()) for text in strings))
    block += field(2, field(2, dense)) + field(2, b"".join(field(3, way) for way in coded))
    parts = []
    for kind, content in (b"OSMHeader", field(4, b"OsmSchema-V0.6")), (b"OSMData", block):
        blob = field(3, zlib.compress(content))
        header = field(1, kind) + varint(3 << 3) + varint(len(blob))
        parts.append(len(header).to_bytes(4) + header + blob)
    return b"".join(parts)


def xml(nodes, ways):
    def inside(tags):
        return "".join(f'<tag k="{key}" v="{value}"/>' for key, value in tags.items())

    lines = [
        f'<node id="{number}" lon="{lon:.7f}" lat="{lat:.7f}">{inside(tags)}</node>'
        for number, ((lon, lat), tags) in enumerate(nodes, 1)
    ]
    for number, (ids, tags) in enumerate(ways, 1):
        refs = "".join(f'<nd ref="{one}"/>' for one in ids)
        lines.append(f'<way id="{number}">{refs}{inside(tags)}</way>')
    return "\n".join(["<osm>", *lines, "</osm>"]).encode()


def osm(shop, lines, tags=None, of_nodes=None, name="a.osm"):
    """Equal positions are one node. A third number makes another node at the same place."""
    places = list(dict.fromkeys(at for line in lines for at in line))
    nodes = [(TO_DEGREES(*shop.utm * at[:2]), (of_nodes or {}).get(at, {})) for at in places]
    ids = [[places.index(at) + 1 for at in line] for line in lines]
    ways = list(zip(ids, tags or [PATH] * len(lines), strict=True))
    Path(name).write_bytes((pbf if name.endswith("pbf") else xml)(nodes, ways))
    return f"--roads {name}"


def drawn(shop, lines, tags=None):
    shop.features("roads.json", *[("LineString", line) for line in lines], properties=tags)
    return "--roads roads.json"


def walk(shop, *flags, home=WEST, refuge=EAST):
    calm(shop, 20, 20)
    people, safe = points(shop, "p.csv", home), points(shop, "s.csv", refuge)
    return float(Study(shop, *flags, "--people", people, "--safe", safe).people[0]["walk_min"])


def about(minutes):
    """Degrees are written to a centimeter, and UTM is not quite true to scale."""
    return pytest.approx(minutes, abs=0.02)


def test_openstreetmaps_ways_meet_only_at_a_node(shop):
    west = [WEST, (10, 5)]
    assert walk(shop, osm(shop, [west, [(10, 5), EAST]])) == about(18)
    assert walk(shop, osm(shop, [west, [(10.2, 5), EAST]])) == inf
    assert walk(shop, osm(shop, [west, [(10, 5, "its own"), EAST]])) == inf
    for over in PATH, PATH | {"bridge": "yes"}:
        road = osm(shop, [[WEST, EAST], [(10, 1), (10, 9)]], [PATH, over])
        assert walk(shop, road, refuge=(10, 9)) == inf
    crossing = [[WEST, (10, 5), (15, 5)], [(10, 1), (10, 5), (10, 9)]]
    assert walk(shop, osm(shop, crossing), refuge=(10, 9)) == about(13)


def test_an_export_keeps_that_topology(shop):
    lines = [[WEST, (10, 5)], [(10.2, 5), EAST]]
    assert walk(shop, drawn(shop, lines)) == about(18)
    for key in "osm_id", "osmid", "@id":
        assert walk(shop, drawn(shop, lines, [{key: 1}, {key: 2}])) == inf


@pytest.mark.parametrize(
    "tags",
    [
        {"highway": "['primary', 'motorway']"},
        {"access": ["private", "no"]},
        {"waterway": "ditch"},
        {"access_res": '[{"access_type": "denied", "when": {"mode": ["foot", "bic'},
    ],
)
def test_what_an_export_lists_or_cuts_short_still_closes_a_way(shop, tags):
    assert walk(shop, drawn(shop, THREE_WAYS, [PATH, tags, PATH])) == inf


def test_a_straight_walk_is_slower_on_a_steep_slope(shop):
    shop.write("heights.tif", np.tile(2.0 * np.arange(20), (20, 1)).T)
    flags = drawn(shop, [[WEST, EAST]]), "--elevation heights.tif"
    climb = 10 * np.exp(3.5 * 0.2)
    assert walk(shop, *flags, refuge=(10, 15)) == about(9 + climb)
    assert walk(shop, *flags, home=(10, 15)) == about(10 * np.exp(3.5 * 0.1) + 9)
    assert walk(shop, *flags, home=(10, 1)) == about(0.4 * climb + 9)


@pytest.mark.parametrize("write", [osm, drawn])
@pytest.mark.parametrize(
    ("tags", "minutes"),
    [
        ({"highway": "footway", "foot": "no"}, inf),
        ({"highway": "service", "access": "no"}, inf),
        ({"highway": "proposed"}, inf),
        ({"highway": "motorway"}, inf),
        ({"highway": "motorway", "sidewalk:right": "yes"}, 18),
        ({"highway": "service", "access": "no", "foot": "permissive"}, 18),
        ({"man_made": "pier"}, 18),
    ],
)
def test_a_short_way_is_open_or_closed_by_its_tags(shop, write, tags, minutes):
    assert walk(shop, write(shop, THREE_WAYS, [PATH, tags, PATH])) == about(minutes)


def test_a_short_class_of_speed_0_is_closed(shop):
    calm(shop, 20, 20)
    road = drawn(shop, THREE_WAYS, [PATH, {"highway": "steps"}, PATH])
    places = "--people", points(shop, "p.csv", WEST), "--to", points(shop, "s.csv", EAST)
    for speed, lost in (1, 0), (0, 1):
        Path("speeds.csv").write_text(f"highway,speed (m/s)\npath,1\nsteps,{speed}\n")
        flags = "--road-speeds speeds.csv --road-column highway --crs EPSG:32610 -o trips"
        assert shop.json("travel", road, *places, flags)["no_route"] == lost


@pytest.mark.parametrize("name", ["a.osm", "a.osm.pbf"])
def test_a_barrier_on_a_node_cuts_the_way(shop, name):
    line = [WEST, (5, 5), (10, 5), EAST]
    for tags, minutes in [
        ({"barrier": "gate"}, 18),
        ({"barrier": "gate", "locked": "yes"}, inf),
        ({"barrier": "wall"}, inf),
    ]:
        of_nodes = {(5, 5): {"highway": "crossing"}, (10, 5): tags}
        assert walk(shop, osm(shop, [line], None, of_nodes, name)) == about(minutes)
    assert walk(shop, f"--roads {name}", home=(10.5, 5)) == about(8.5)


def test_a_bridge_of_several_ways_runs_level_over_a_valley(shop):
    heights = np.full((20, 20), 50.0)
    heights[:, 7:13] = 0
    shop.write("heights.tif", heights)
    lines = [[WEST, (4, 5)], [(4, 5), (10, 5)], [(10, 5), (16, 5)], [(16, 5), EAST]]
    bridge = PATH | {"bridge": "yes"}
    over = walk(shop, osm(shop, lines, [PATH, bridge, bridge, PATH]), "--elevation heights.tif")
    assert over == about(18)
    assert walk(shop, osm(shop, lines), "--elevation heights.tif") > 30
    merged = drawn(shop, [[WEST, EAST]], [bridge | {"osmid": [1, 2, 3]}])
    assert walk(shop, merged, "--elevation heights.tif") > 30


@pytest.mark.parametrize(("home", "refuge"), [(WEST, EAST), (EAST, WEST)])
def test_no_one_walks_straight_across_a_lost_bridge(shop, home, refuge):
    calm(shop, 20, 20)
    road = drawn(shop, [[WEST, (10, 5)], [(10, 5), EAST]], [PATH, PATH | {"bridge": "yes"}])
    flags = "--people", points(shop, "p.csv", home), "--safe", points(shop, "s.csv", refuge)
    closures = Study(shop, road, *flags, "--closures roads").summary["closures"]
    assert (closures[0]["name"], closures[0]["trapped"]) == ("2", 1)


def test_a_tunnel_is_entered_at_its_ends(shop):
    road = osm(shop, [[WEST, EAST]], [PATH | {"tunnel": "yes"}])
    assert walk(shop, road, home=(5, 8)) == about(5 + 18)


def test_overtures_rules_hold_for_their_part_of_a_line(shop):
    lines = [[WEST, EAST], [(10, 1), (10, 9)]]
    for between, minutes in ([0.4, 0.6], inf), ([0.7, 0.9], 13):
        flags = json.dumps([{"values": ["is_bridge"], "between": between}])
        road = drawn(shop, lines, [{"road_flags": flags}, {}])
        assert walk(shop, road, refuge=(10, 9)) == about(minutes)
    denied = json.dumps([{"access_type": "denied", "when": {"mode": ["foot"]}}])
    assert walk(shop, drawn(shop, THREE_WAYS, [{}, {"access_restrictions": denied}, {}])) == inf


def test_the_walk_to_a_refuge_counts_and_can_be_cut_off(shop):
    road = drawn(shop, [[WEST, EAST]])
    assert walk(shop, road, refuge=(10.5, 15)) == about(9.5 + 10)
    times = np.full((20, 20), 100.0)
    times[10] = 20
    shop.write("hazard.tif", times)
    assert Study(shop, road, "--people p.csv --safe s.csv").deadlines == [about(20 - 9.5 - 6)]


@pytest.mark.parametrize("ground", ["--roads roads.json", "--roads roads.json --off-road 0.5"])
def test_a_refuge_under_a_barrier_is_lost(shop, ground):
    assert walk(shop, drawn(shop, [[WEST, EAST]])) == about(18)
    shop.features("over.json", ("Polygon", [[(17, 3), (20, 3), (20, 7), (17, 7), (17, 3)]]))
    flags = "evacuate --hazard hazard.tif --people p.csv --safe s.csv -o study", ground
    shop.refuses(*flags, "--barriers over.json", saying="lies under a barrier")
    summary = shop.json(*flags, "--closures over.json")
    assert (summary["trapped"], summary["closures"][0]["trapped"]) == (0, 1)


def test_a_closure_keeps_the_studys_cells(shop):
    shop.write("hazard.tif", np.full((9, 9), 21.0), shop.utm * shop.utm.scale(5))
    shop.write("people.tif", np.ones((9, 9)), shop.utm * shop.utm.scale(5))
    shop.features("far.json", ("Point", (2, 2)))
    study = Study(shop, "--people people.tif --safe cell:8,8 --closures far.json")
    assert 0 < study.summary["trapped"] == study.summary["closures"][0]["trapped"] < 81


def test_blocks_that_are_zones_keep_their_own_people(shop):
    calm(shop, 20, 20)
    road = drawn(shop, [[(10, 1), (10, 19)], [(1, 10), (19, 10)]])
    blocks = [("Polygon", [[(x, 2), (x + 8, 2), (x + 8, 18), (x, 18), (x, 2)]]) for x in (2, 10)]
    shop.features("blocks.json", *blocks, properties=[{"people": 70}, {"people": 30}])
    study = Study(shop, road, "--people blocks.json --zones blocks.json --safe cell:1,10")
    assert [zone["people"] for zone in study.summary["zones"]] == [70, 30]


def test_far_refuges_do_not_grow_the_grid(shop):
    calm(shop, 20, 20)
    grids = [
        Study(shop, "--safe", points(shop, "s.csv", *refuges)).summary["grid"]
        for refuges in ([EAST], [EAST, (9000, 9000), (-7000, 40)])
    ]
    assert grids[0] == grids[1]


def test_travel_needs_only_openstreetmap_even_at_the_date_line(shop):
    longitudes = [179.998, 179.9995, -179.9995, -179.998]
    Path("a.osm").write_bytes(xml([((lon, 0), {}) for lon in longitudes], [([1, 2, 3, 4], PATH)]))
    Path("p.csv").write_text("lon,lat\n179.998,0\n")
    flags = "travel --roads a.osm --to lonlat:-179.998,0 -o trips", PACE
    assert shop.json(*flags)["grid"]["cols"] < 200
    shop.run(*flags, "--people p.csv")
    minutes = float(Path("trips/people.csv").read_text().splitlines()[1].split(",")[3])
    assert minutes == about(0.004 * 111_319.5 / 10)
