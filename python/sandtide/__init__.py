"""When does each cell of a grid fall to an advancing front, and can you get out ahead of it?

Every function gives exact results, whatever the thread count or the processor. Cells are
(row, column), row 0 first, and ``inf`` means never.
"""

from ._arrival import arrival
from ._compare import compare
from ._evacuation import deadline, deadline_routes, escape
from ._fronts import erode, flood
from ._native import VERSION as __version__
from ._puzzles import solve
from ._routes import Route, Routes
from ._spread import spread, spread_routes
from ._study import evacuate
from ._study_results import Study, Travel
from ._travel import travel

__all__ = [
    "Route",
    "Routes",
    "Study",
    "Travel",
    "__version__",
    "arrival",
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
