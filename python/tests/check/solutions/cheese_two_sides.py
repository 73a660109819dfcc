from collections import Counter

rows, cols = map(int, input().split())
cheese = {(r, c) for r in range(rows) for c, cell in enumerate(input().split()) if cell == "1"}
hours = 0
while cheese:
    hours += 1
    air, sides = [(0, 0)], Counter()
    for r, c in air:
        for y, x in ((r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)):
            if 0 <= y < rows and 0 <= x < cols:
                sides[y, x] += 1
                if sides[y, x] == 1 and (y, x) not in cheese:
                    air.append((y, x))
    cheese = {cell for cell in cheese if sides[cell] < 2}
print(hours)
