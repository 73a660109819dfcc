// Right, but it looks at every cell in every wave.
#include <iostream>
#include <string>
#include <vector>
using namespace std;

int main() {
    int rows, cols;
    cin >> rows >> cols;
    vector<string> grid(rows);
    for (auto &line : grid) cin >> line;
    int waves = 0;
    while (true) {
        auto before = grid;
        for (int r = 1; r + 1 < rows; r++)
            for (int c = 1; c + 1 < cols; c++) {
                int empty = 0;
                for (int y = r - 1; y <= r + 1; y++)
                    for (int x = c - 1; x <= c + 1; x++) empty += before[y][x] == '.';
                if (grid[r][c] != '.' && empty >= grid[r][c] - '0') grid[r][c] = '.';
            }
        if (grid == before) break;
        waves++;
    }
    cout << waves << "\n";
}
