import contextlib
import importlib
import json
import os
import sys
import types

# LeetCode imports each of these, and everything in it. A later name replaces an earlier one.
SUPPLIED = """string re datetime collections heapq bisect copy math random statistics itertools
    functools operator io sys json builtins typing sortedcontainers"""

solution = sys.modules["solution"] = types.ModuleType("solution")
names, modules = vars(solution), {}
for module in SUPPLIED.split():
    with contextlib.suppress(ImportError):
        modules[module] = importlib.import_module(module)
        exec(f"from {module} import *", names)
names.update(modules)
sys.setrecursionlimit(550_000)
sys.path[0] = os.path.dirname(sys.argv[1])

with open(sys.argv[1], "rb") as source:
    exec(compile(source.read(), sys.argv[1], "exec"), names)
answer = eval("CALLEE", names)(json.load(sys.stdin))
print(f"ANSWER_MARK{answer}")
