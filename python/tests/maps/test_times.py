"""Times in names, bands and level curves."""

from pathlib import Path

import numpy as np
import pytest
import rasterio
from numpy import inf
from numpy.testing import assert_allclose

# One more cell reaches the threshold at each step, and no sooner.
DEPTHS = np.tril(np.full((3, 4), 0.5, "f4"))[:, None]
ARRIVAL = "arrival --threshold 0.5"


def named(shop, names):
    paths = [Path(f"{name}.tif") for name in names]
    for path, depth in zip(paths, DEPTHS, strict=False):
        shop.write(path, depth)
    return paths[::-1]


@pytest.mark.parametrize(
    ("pattern", "times", "minutes"),
    [
        (
            "Depth ({}).Terrain",
            ["30APR2020 23 00 00", "30APR2020 24 00 00", "01MAY2020 00 00 30"],
            [0, 60, 60.5],
        ),
        ("run2_{}", ["20191231", "20200101", "20200301"], [0, 1440, 61 * 1440]),
        ("{}Z", ["2020-05-05T10-00", "2020-05-05T10-20", "2020-05-06T10-00"], [0, 20, 1440]),
        ("d{}", ["2020050510", "202005051030", "20200505_110000"], [0, 30, 60]),
        ("d_{}", ["90s", "20min", "1.5h"], [1.5, 20, 90]),
    ],
)
def test_names_give_their_times(shop, pattern, times, minutes):
    paths = named(shop, map(pattern.format, times))
    assert shop.result(ARRIVAL, *paths).tolist() == [[*minutes, inf]]


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        (["d_1", "d_2"], "--time-unit"),
        (["d_20200505", "d_2h"], "others in the series are dates"),
        (["d_05-06-2020", "d_06-06-2020"], "ambiguous"),
        (["20200505_30min", "20200506_10min"], "ambiguous"),
    ],
)
def test_names_that_leave_a_doubt_are_refused(shop, names, cause):
    shop.refuses(ARRIVAL, "-o out.tif", *named(shop, names), saying=cause)


@pytest.mark.parametrize(
    ("descriptions", "flags", "minutes"),
    [
        (["t=60s", "t=120 s", "t=5 min"], "", [1, 2, 5]),
        (["2020-05-05 10:00", "2020-05-05 10:30", "2020-05-05 12:00"], "", [0, 30, 120]),
        (["Band 1", "Band 2", "Band 3"], "--time-unit h", [0, 60, 120]),
        ([None] * 3, "--time-unit min", [0, 1, 2]),
    ],
)
def test_bands_are_a_series(shop, descriptions, flags, minutes):
    shop.write("run7.tif", DEPTHS)
    with rasterio.open("run7.tif", "r+") as file:
        file.descriptions = descriptions
    assert shop.result(ARRIVAL, "run7.tif", flags).tolist() == [[*minutes, inf]]
    assert ("gives its bands no times" in shop.err) == bool(flags)
    assert shop.result(ARRIVAL, "run7.tif --band 2 --time-unit min").tolist() == [[7, 7, inf, inf]]


def test_bands_keep_the_times_of_the_netcdf_file_that_they_came_from(shop):
    shop.write("run.tif", DEPTHS)
    with rasterio.open("run.tif", "r+") as file:
        file.update_tags(**{"time#units": "hours since 1900-01-01"})
        for band, hour in enumerate([100, 101, 104], 1):
            file.update_tags(band, NETCDF_DIM_time=hour)
    assert shop.result(ARRIVAL, "run.tif").tolist() == [[0, 60, 240, inf]]


def flood(shop, text):
    shop.write("z.tif", [[0.0, 1, 2]])
    Path("tide.csv").write_text(text)
    return "flood z.tif --from cell:0,0 --level tide.csv"


@pytest.mark.parametrize(
    ("text", "minutes"),
    [
        ("time (days),level\n0,0\n2,2\n", 1440),
        ("tide time (h),value\n0,0\n2,2\n", 60),
        ("time_ms,stage_cm\n0,0\n120000,200\n", 1),
        ("Hours;Level (ft NAVD88)\n0;0\n3,048;10,0\n", 60),
        ("Date Time, Water Level, Sigma\n2020-05-05 10:00,0,x\n2020-05-05 11:00,2,\n", 30),
        ("2020-05-05T23:30:00Z,0\n2020-05-06T02:30:00+02:00,2\n", 30),
        (
            '"Date","Time (GMT)","Predicted (m)","Verified (m)"\n'
            '"2020/05/05","23:00","9","0"\n"2020/05/06","01:00","9","2"\n',
            60,
        ),
        ("Gauge 7,5/5/2020\n\ndate,level\n5/13/2020 11:00 AM,0\n5/13/2020 1:00 PM,2\n", 60),
        ("date,level\n01/02/2020 10:00,0\n01/02/2020 11:00,2\n", 30),
        ("date;level\n01.02.2020;0\n03.02.2020;2\n", 1440),
        ("date,stage\n05May2020 2300,0\n05May2020 2400,2\n", 30),
    ],
)
def test_level_curves_in_dates_and_units(shop, text, minutes):
    assert_allclose(shop.result(flood(shop, text)), [[0, minutes, 2 * minutes]], rtol=1e-14)
    assert ("converted to meters" in shop.err) == ("ft" in text or "cm" in text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("date,level\n01/02/2020,0\n01/03/2020,2\n", "the day or the month first"),
        ("date,level\n2020-02-28,0\n2020-02-30,2\n", "line 3: `2020-02-30`"),
        ("date,level\n2020-02-28,\n2020-02-29,2\n2020-03-01,3\n", "line 2 lacks"),
        ("date,level\n43956.0,0\n43956.5,2\n", "not a fixed length"),
        ("time,level\n,0\n1,2\n", "line 2 lacks"),
        ("time (months),level\n0,0\n1,2\n", "`months`"),
    ],
)
def test_level_curves_that_leave_a_doubt_are_refused(shop, text, cause):
    shop.refuses(flood(shop, text), "-o out.tif", saying=cause)


def test_a_level_alone_is_constant(shop):
    shop.write("z.tif", [[0.0, 2, 3]])
    assert shop.result("flood z.tif --from cell:0,0 --level 2").tolist() == [[0, 0, inf]]
