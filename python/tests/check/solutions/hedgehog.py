from collections import deque

rows, cols = map(int, input().split())
grid = [list(input()) for _ in range(rows)]
cells = [(r, c) for r in range(rows) for c in range(cols)]
# The water is queued first, so that it moves first in each minute.
queue = deque((r, c, kind, 0) for kind in "*S" for r, c in cells if grid[r][c] == kind)
answer = "KAKTUS"
while queue and answer == "KAKTUS":
    r, c, kind, minute = queue.popleft()
    for y, x in ((r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)):
        if not (0 <= y < rows and 0 <= x < cols):
            continue
        if grid[y][x] == "D" and kind == "S":
            answer = minute + 1
        elif grid[y][x] == "." or (grid[y][x] == "S" and kind == "*"):
            grid[y][x] = kind
            queue.append((y, x, kind, minute + 1))
print(answer)
