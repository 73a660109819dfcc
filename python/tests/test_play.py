"""The replay in a pseudo-terminal, whose screen pyte keeps."""

import fcntl
import os
import pty
import select
import signal
import struct
import subprocess
import sys
import termios
import time

import pyte
import pytest

LEFT, RIGHT, HOME, END = "\x1b[D", "\x1b[C", "\x1b[H", "\x1b[F"
PLAY = [sys.executable, "-m", "sandtide", "play"]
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
            env={"TERM": "xterm", "COLORTERM": "truecolor", **variables},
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
        patience = time.monotonic() + 30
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


def test_erosion_shows_the_strength_left_and_what_falls_next(terminal):
    play = terminal("sandcastle", "3 5\n.....\n.789.\n.....\n", NO_COLOR="1")
    play.press(HOME, expect="step 0 of")
    assert play.screen.display[2].split() == list(".!22.")
    play.press(RIGHT, expect="Wave 1: 1 cell fell")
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
    assert play.process.wait(30) == (0 if isinstance(way_out, str) else -way_out)
    play.read()
    assert termios.tcgetattr(play.line) == play.modes and not play.screen.cursor.hidden
    assert play.raw.count(b"\x1b[?1049h") == play.raw.count(b"\x1b[?1049l") == 1


def test_closing_the_terminal_ends_the_program(terminal):
    play = terminal("hedgehog", CHASE)
    os.close(play.master)
    assert play.process.wait(30) != 0


def test_a_pipe_gets_plain_frames():
    text = subprocess.check_output([*PLAY, "hedgehog"], input="2 3\nS.D\n.*.\n", text=True)
    frames = text.split("\n\n")
    assert "\x1b" not in text
    assert frames[1].splitlines()[1:] == ["S.D", ".*."]
    assert frames[-1].startswith("The answer is KAKTUS") and "a tie loses" in frames[-1]
