"""Saved studies side by side, by the command's own code."""

import json
from typing import Any

from . import _arguments, _native
from ._description import PathLike
from ._typing import plain_signature


@plain_signature
def compare(
    *folders: PathLike, output: PathLike | None = None, show_homes: bool = False
) -> dict[str, Any]:
    """Set saved studies side by side: what differs, and who is saved or lost.

    This is ``sandtide compare``.

    Parameters
    ----------
    *folders : path
        Those that `Study.save` or the command wrote. Each is measured against the first.
    output : path
        An ``.html`` page to write, with the table, the curves together, and a map of each change.
    show_homes : bool
        That map shows single homes. By default, it shows only groups of 10 or more.

    Returns
    -------
    dict
        The command's JSON: the ``studies`` with their totals, and the ``differences``.

    Examples
    --------
    >>> import tempfile
    >>> import numpy as np
    >>> hazard, homes = np.array([[9, 3, np.inf]]), np.array([[5, 3, 0]])
    >>> with tempfile.TemporaryDirectory() as now, tempfile.TemporaryDirectory() as later:
    ...     sandtide.evacuate(hazard, people=homes, cell_size=100).save(now)
    ...     sandtide.evacuate(hazard, people=homes, cell_size=100, delay=1).save(later)
    ...     [study["trapped"] for study in sandtide.compare(now, later)["studies"]]
    [0, 5]
    """
    text, notes = _native.compare(list(folders), output, show_homes)
    for note in notes:
        _arguments.warn(note)
    return {**json.loads(text), "warnings": notes}
