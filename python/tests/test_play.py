"""The replay in a pseudo-terminal, whose screen pyte keeps, in a pipe, and in files."""

import fcntl
import os
import pty
import select
import shutil
import signal
import struct
import subprocess
import sys
import termios
import time

import pyte
import pytest
from PIL import Image
from playwright.sync_api import sync_playwright

LEFT, RIGHT, HOME, END = "\x1b[D", "\x1b[C", "\x1b[H", "\x1b[F"
PLAY = [sys.executable, "-m", "sandtide", "play"]
SEARCH_PATH = {name: value for name, value in os.environ.items() if name == "PYTHONPATH"}
CHASE = "2 5\nS...D\n*XXXX\n"


class Terminal:
    def __init__(self, puzzle, text, **variables):
        self.master, self.line = pty.openpty()
        fcntl.ioctl(self.line, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
        self.modes = termios.tcgetattr(self.line)
        self.screen, self.raw = pyte.Screen(80, 24), b""
        self.stream = pyte.ByteStream(self.screen)
        # The puzzle comes through a pipe, so the keys must come from the controlling terminal.
        self.process = subprocess.Popen(
            [*PLAY, puzzle],
            stdin=subprocess.PIPE,
            stdout=self.line,
            stderr=self.line,
            env={"TERM": "xterm", "COLORTERM": "truecolor", **SEARCH_PATH, **variables},
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(1, termios.TIOCSCTTY, 0),
        )
        self.process.stdin.write(text.encode())
        self.process.stdin.close()
        self.press("", expect="q quit")

    def read(self):
        while select.select([self.master], [], [], 0.02)[0]:
            output = os.read(self.master, 1 << 16)
            self.raw += output
            self.stream.feed(output)

    def press(self, keys, expect):
        os.write(self.master, keys.encode())
        patience = time.monotonic() + 120
        while expect not in " ".join(" ".join(self.screen.display).split()):
            assert time.monotonic() < patience, "\n".join(self.screen.display)
            self.read()

    def color(self, row, col):
        return self.screen.buffer[1 + row][2 * col].bg


@pytest.fixture
def terminal():
    opened = []
    yield (
        lambda *arguments, **variables: (
            opened.append(Terminal(*arguments, **variables)) or opened[-1]
        )
    )
    for each in opened:
        each.process.kill()
        each.process.wait()


def test_stepping_shows_the_walker_the_water_and_the_reason(terminal):
    play = terminal("hedgehog", CHASE)
    walker, water, just_lost, den = "d55e00", "0072b2", "56b4e9", "009e73"
    play.press(HOME, expect="step 0 of 4 paused")
    assert [play.color(0, 0), play.color(1, 0), play.color(0, 4)] == [walker, water, den]
    play.press(RIGHT * 3 + LEFT, expect="Minute 2: 1 cell lost to the water")
    assert play.color(0, 2) == walker
    assert just_lost not in [play.color(0, 3), play.color(1, 0)]
    play.press(HOME + "+ ", expect="step 4 of 4 2.9 a second")
    play.press("", expect="The answer is 4: the shortest route to its den takes 4 steps")


def test_erosion_shows_the_input_and_then_the_strength_left(terminal):
    play = terminal("sandcastle", "3 5\n.....\n.789.\n.....\n", NO_COLOR="1")
    play.press(HOME, expect="step 0 of")
    assert play.screen.display[2].split() == list(".789.")
    play.press(RIGHT, expect="strength less its empty neighbors")
    assert play.screen.display[2].split() == list(".~12.")


def test_a_large_grid_scales_and_scrolls(terminal):
    rows = ["S" + "." * 199, *["." * 200] * 98, "." * 199 + "D"]
    play = terminal("hedgehog", "100 200\n" + "\n".join(rows))
    play.press(END, expect="step 298 of 298 paused scale 1:")
    play.press("zsdd", expect="from row 9, column 17")


@pytest.mark.parametrize("way_out", ["q", "\x03", signal.SIGINT, signal.SIGTERM])
def test_the_terminal_is_restored(terminal, way_out):
    play = terminal("hedgehog", CHASE)
    assert termios.tcgetattr(play.line) != play.modes and play.screen.cursor.hidden
    if isinstance(way_out, str):
        os.write(play.master, way_out.encode())
    else:
        play.process.send_signal(way_out)
    assert play.process.wait(120) == (0 if isinstance(way_out, str) else -way_out)
    play.read()
    assert termios.tcgetattr(play.line) == play.modes and not play.screen.cursor.hidden
    assert play.raw.count(b"\x1b[?1049h") == play.raw.count(b"\x1b[?1049l") == 1


def test_closing_the_terminal_ends_the_program(terminal):
    play = terminal("hedgehog", CHASE)
    os.close(play.master)
    assert play.process.wait(120) != 0


def test_a_pipe_gets_plain_frames():
    text = subprocess.check_output([*PLAY, "hedgehog"], input="2 3\nS.D\n.*.\n", text=True)
    frames = text.split("\n\n")
    assert "\x1b" not in text
    assert frames[1].splitlines()[1:] == ["S.D", ".*."]
    assert frames[-1].startswith("The answer is KAKTUS") and "a tie loses" in frames[-1]


def frames_of(puzzle, text):
    """Each frame's rows, and the verdict."""
    _, *frames, verdict = subprocess.check_output([*PLAY, puzzle], input=text, text=True).split(
        "\n\n"
    )
    return [frame.splitlines()[1:] for frame in frames], verdict


def test_the_water_covers_the_route():
    frames, _ = frames_of("hedgehog", "1 6\n*S...D\n")
    assert frames[4] == ["****~S"]


def test_a_deciding_tie_is_marked_with_the_best_try():
    frames, verdict = frames_of("hedgehog", "3 5\nS...D\nXXX.X\nXX*..\n")
    assert frames[-1][0] == "+++!D"
    assert "KAKTUS (the judge's word for no way out)" in verdict
    assert "row 1, column 4 in minute 3" in verdict


def test_a_tie_that_forces_a_longer_way_is_marked():
    frames, verdict = frames_of("maze-fire", "3 7\n#######\n....J..\n#####F#\n")
    assert frames[1][1] == "...J+!."
    assert "ties with the fire in row 2, column 6, in minute 1" in verdict


def test_the_first_frame_is_the_input():
    assert frames_of("sandcastle", "3 3\n...\n.9.\n...\n")[0] == [["...", ".9.", "..."]]
    assert frames_of("paper-rolls", "@@\n.@\n")[0][0] == ["@@", ".@"]


def test_the_still_picture_has_the_hazards_times_beside_the_walkers(tmp_path):
    subprocess.run([*PLAY, "hedgehog", "-o", tmp_path / "a.png"], input=b"1 6\n*S...D", check=True)
    with Image.open(tmp_path / "a.png") as image:
        width, height = image.size
        halves = [image.crop((left, 0, left + width // 2, height)) for left in (0, width // 2)]
        colors = [{color for _, color in half.getcolors(1 << 16)} for half in halves]
    route, den = (230, 159, 0), (0, 158, 115)
    assert [(route in half, den in half) for half in colors] == [(False, True), (True, True)]


def test_the_page_steps_by_buttons_and_keys_and_fits_a_small_laptop(tmp_path):
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("no chromium on the PATH, so the page is not tested")
    text = "50 50\n" + "\n".join(["*S" + "." * 48, *["." * 50] * 48, "." * 49 + "D"])
    subprocess.run([*PLAY, "hedgehog", "-o", tmp_path / "a.html"], input=text.encode(), check=True)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        page = browser.new_page(viewport={"width": 1366, "height": 650})
        page.goto((tmp_path / "a.html").as_uri())
        page.wait_for_selector("body.ready")
        steps = [("#forward", 1), ("ArrowRight", 2), ("#back", 1), ("End", 97), ("ArrowLeft", 96)]
        for action, minute in steps:
            page.click(action) if action[0] == "#" else page.keyboard.press(action)
            assert page.inner_text("#caption").startswith(f"Minute {minute}:")
        page.keyboard.press("Home")
        page.keyboard.press("Space")
        assert page.inner_text("#play") == "Pause"
        page.keyboard.press("End")
        assert page.inner_text("#play") == "Play" and "The answer is 97" in page.inner_text(
            "#caption"
        )
        assert page.evaluate("document.documentElement.scrollHeight") <= 650
        assert page.locator("#grid").bounding_box()["height"] >= 300
