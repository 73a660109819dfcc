#include <stdio.h>
#include <string.h>

char grid[143][143], before[143][143];

int main(void) {
    int rows = 0, first = -1, all = 0, removed;
    while (scanf("%140s", grid[rows + 1] + 1) == 1) rows++;
    do {
        removed = 0;
        memcpy(before, grid, sizeof grid);
        for (int r = 1; r <= rows; r++)
            for (int c = 1; grid[r][c]; c++) {
                int rolls = 0;
                for (int y = r - 1; y <= r + 1; y++)
                    for (int x = c - 1; x <= c + 1; x++) rolls += before[y][x] == '@';
                if (grid[r][c] == '@' && rolls <= 4) grid[r][c] = '.', removed++;
            }
        if (first < 0) first = removed;
        all += removed;
    } while (removed > 0);
    printf("%d\n%d\n", first, all);
    return 0;
}
