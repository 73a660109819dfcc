"""PNG and GIF files, decoded by Pillow."""

from pathlib import Path

import numpy as np
import pytest
from numpy import inf, nan
from PIL import Image, ImageSequence

FRAME, WALL, NEVER, ROUTE = (190, 196, 203), (45, 45, 45), (222, 222, 218), (213, 94, 0)
FIRST, WATER, JUST_LOST = (253, 231, 37), (0, 114, 178), (86, 180, 233)


class Picture:
    """The cells of each frame, found by the line around the grid."""

    def __init__(self, path, rows, cols):
        with Image.open(path) as image:
            self.frames = [np.array(f.convert("RGB"), int) for f in ImageSequence.Iterator(image)]
        is_line = np.abs(self.frames[0] - FRAME).max(axis=2) < 6
        top = np.flatnonzero(is_line.sum(axis=1) >= 0.9 * is_line.sum(axis=1).max())[0]
        left, right = np.flatnonzero(is_line[top])[[0, -1]]
        self.corner, self.side = (top + 1, left + 1), (right - left - 1) / cols

    def cell(self, row, col, frame=-1):
        top, left = (int(at + n * self.side) for at, n in zip(self.corner, (row, col), strict=True))
        return self.frames[frame][top : top + int(self.side), left : left + int(self.side)]

    def color(self, row, col, frame=-1):
        return np.median(self.cell(row, col, frame), axis=(0, 1))

    def has(self, color, row, col, frame=-1):
        return np.abs(self.color(row, col, frame) - color).max() < 10


def test_a_map_tells_times_walls_never_and_nodata_apart(shop):
    np.save("cost.npy", [[1, 1, 1, 1, inf, 1, nan]])
    shop.run("spread cost.npy --from cell:0,0 -o out.png")
    picture = Picture("out.png", 1, 7)
    assert picture.has(FIRST, 0, 0) and picture.has(WALL, 0, 4) and picture.has(NEVER, 0, 5)
    assert not picture.has(WALL, 0, 6) and not picture.has(NEVER, 0, 6)
    lightness = [picture.color(0, col) @ (0.21, 0.72, 0.07) for col in range(4)]
    assert np.all(np.diff(lightness) < -30)


def test_a_route_is_drawn_on_its_cells_only(shop):
    shop.write("hazard.tif", np.full((3, 6), 100.0))
    shop.run("escape --hazard hazard.tif --start cell:1,0 --safe cell:1,5 -o out.png")
    picture = Picture("out.png", 3, 6)
    marked = [(picture.cell(row, 3) == ROUTE).all(axis=2).any() for row in range(3)]
    assert marked == [False, True, False]


def test_slopes_that_face_the_light_are_brighter(shop):
    shop.write("ridge.tif", np.tile([0.0, 10, 20, 30, 40, 30, 20, 10, 0], (3, 1)))
    shop.run("flood ridge.tif --from cell:1,0 --level 0:1,1:2 -o out.png")
    picture = Picture("out.png", 3, 9)
    assert picture.color(1, 2).sum() > picture.color(1, 6).sum() + 60


def test_north_is_up_whichever_way_the_rows_run(shop):
    cost = [[1.0, 1], [inf, 1]]
    shop.write("flipped.tif", cost, transform=shop.utm * shop.utm.scale(1, -1))
    shop.run("spread flipped.tif --from cell:0,0 -o out.png")
    assert Picture("out.png", 2, 2).has(WALL, 0, 0)


def test_a_replay_has_a_frame_for_the_start_and_each_wave(shop):
    Path("castle.txt").write_text("3 5\n.....\n.777.\n.....\n")
    shop.run("play sandcastle castle.txt -o out.gif")
    picture = Picture("out.gif", 3, 5)
    assert len(picture.frames) == 3
    assert all(picture.has(c, 1, 1, frame) for frame, c in enumerate([ROUTE, JUST_LOST, WATER]))
    assert picture.has(ROUTE, 1, 2, 1) and picture.has(JUST_LOST, 1, 2, 2)


@pytest.mark.parametrize(("cells", "frames"), [(5, 5), (900, 200)])
def test_a_map_has_a_frame_for_each_wave_up_to_the_cap(shop, cells, frames):
    np.save("sand.npy", [[0] + [1] * (cells - 1)])
    shop.run("erode sand.npy -o out.gif")
    with Image.open("out.gif") as image:
        assert image.n_frames == frames


@pytest.mark.parametrize("cost", [[[0.0]], [[1e300, 1e300]], [[1e-320, 1e-320]], [[1.0]] * 5000])
@pytest.mark.parametrize("name", ["out.png", "out.gif"])
def test_extreme_fields_are_drawn(shop, cost, name):
    np.save("cost.npy", cost)
    shop.run("spread cost.npy --from cell:0,0 -o", name)
    with Image.open(name) as image:
        assert 100 < min(image.size) <= max(image.size) < 3000


def test_bad_requests_name_their_cause(shop):
    Path("in.png").write_text("1 2\nSD\n")
    shop.refuses("play hedgehog in.png -o out.jpg", saying=".png, .gif or .html")
    shop.refuses("play hedgehog in.png -o in.png", saying="input")
    shop.refuses("play hedgehog in.png --case 2", saying="no case 2")
