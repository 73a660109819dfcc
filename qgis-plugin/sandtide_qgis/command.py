"""Finds the command, and runs it with its messages going to the dialog."""

from __future__ import annotations

import json
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path
from queue import Empty, SimpleQueue
from tempfile import TemporaryFile
from threading import Thread
from typing import IO, Any

from processing.core.ProcessingConfig import ProcessingConfig
from qgis.core import QgsProcessingException, QgsProcessingFeedback

SETTING = "SANDTIDE_COMMAND"
_MISSING = (
    "The sandtide command was not found{}. Unpack the release for your system, or build it with "
    "`cargo install --locked --path crates/sandtide-cli` in a copy of its source. Then put it on "
    "the PATH, or give its place under Settings > Options > Processing > Providers > sandtide."
)


def find() -> str:
    given = ProcessingConfig.getSetting(SETTING)
    # A program that was started from the desktop may lack these on its PATH.
    usual = [str(Path.home() / folder / "bin") for folder in (".cargo", ".local")]
    found = shutil.which(given or "sandtide", path=os.pathsep.join([*os.get_exec_path(), *usual]))
    if not found:
        raise QgsProcessingException(_MISSING.format(f" at {given}" if given else ""))
    return found


def run(words: list[str], feedback: QgsProcessingFeedback) -> dict[str, Any]:
    """Gives the command's JSON. It raises if that fails, or is cancelled."""
    line = [find(), words[0], "--json", *words[1:]]
    feedback.pushCommandInfo((subprocess.list2cmdline if os.name == "nt" else shlex.join)(line))
    # QGIS's own Python must not leak into a command that pip installed.
    variables = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    with TemporaryFile() as output:
        child = subprocess.Popen(
            line,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
            env={**variables, "SANDTIDE_PROGRESS": "lines"},
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        with child:
            complaint = _relay(child, feedback)
        if child.returncode != 0:
            reason = complaint or f"sandtide ended with status {child.returncode}"
            raise QgsProcessingException("Cancelled." if feedback.isCanceled() else reason)
        output.seek(0)
        answer: dict[str, Any] = json.load(output)
        return answer


def _relay(child: subprocess.Popen[str], feedback: QgsProcessingFeedback) -> str:
    """Passes on progress, warnings and notes until the child ends, and gives all else it said."""
    lines: SimpleQueue[str | None] = SimpleQueue()
    Thread(target=_read, args=(child.stderr, lines), daemon=True).start()
    others: list[str] = []
    stage = None
    while True:
        if feedback.isCanceled():
            child.terminate()
        try:
            line = lines.get(timeout=0.1)
        except Empty:
            continue
        if line is None:
            return " ".join(others).removeprefix("error: ").split(" Usage: ")[0]
        if progress := re.fullmatch(r"progress: (\d+)% (.*)", line):
            feedback.setProgress(int(progress[1]))
            if stage != (stage := progress[2]):
                feedback.setProgressText(stage)
        elif line.startswith("warning: "):
            feedback.pushWarning(line)
        elif line.startswith("note: "):
            feedback.pushInfo(line)
        elif line:
            others.append(line)


def _read(stream: IO[str], lines: SimpleQueue[str | None]) -> None:
    for line in stream:
        lines.put(line.strip())
    lines.put(None)
