"""When does each cell of a grid fall to an advancing front, and can you get out ahead of it?

Every function gives exact results, whatever the thread count or the processor. Cells are
(row, column), row 0 first, and ``inf`` means never.
"""
# ruff: noqa: F405 - the names of __all__ come from _library

from importlib import import_module
from typing import TYPE_CHECKING

from ._native import VERSION as __version__

__all__ = [
    "Route",
    "Routes",
    "Study",
    "Travel",
    "__version__",
    "arrival",
    "check",
    "compare",
    "deadline",
    "deadline_routes",
    "erode",
    "escape",
    "evacuate",
    "flood",
    "solve",
    "spread",
    "spread_routes",
    "travel",
]

# The command needs none of the library, and would spend most of a short run importing NumPy.
if TYPE_CHECKING:
    from ._library import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module("._library", __name__), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
