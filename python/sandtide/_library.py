"""Everything that the package offers, which it loads on first use."""

from ._arrival import arrival
from ._check import check
from ._compare import compare
from ._evacuation import deadline, deadline_routes, escape
from ._fronts import erode, flood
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
