"""Dask arrays, solved chunk by chunk. Importing this needs Dask.

Relaxing in any order ends at the same field, to the bit. So each chunk is solved alone, inside a
frame of its neighbors' cells, and again whenever a neighbor finds a better time for that frame. A
visit keeps nothing but the frame, so losing a worker loses no state.
"""

from .questions import Rules, deadline, flood, spread

__all__ = ["Rules", "deadline", "flood", "spread"]
