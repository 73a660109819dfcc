rows, cols = map(int, input().split())
need = [[0 if cell == "." else int(cell) for cell in input()] for _ in range(rows)]
around = [(dr, dc) for dr in (-1, 0, 1) for dc in (-1, 0, 1) if dr or dc]
fallen = [(r, c) for r in range(rows) for c in range(cols) if need[r][c] == 0]
waves = -1
while fallen:
    waves += 1
    falling = []
    for r, c in fallen:
        for dr, dc in around:
            y, x = r + dr, c + dc
            if 0 <= y < rows and 0 <= x < cols and need[y][x] > 0:
                need[y][x] -= 1
                if need[y][x] == 0:
                    falling.append((y, x))
    fallen = falling
print(waves)
