#include <deque>
#include <iostream>
#include <string>
#include <utility>
#include <vector>
using namespace std;

const int DY[] = {-1, 1, 0, 0}, DX[] = {0, 0, -1, 1};
struct Step { int r, c, minute; bool is_fire; };
bool seen[1000][1000];

int escape(vector<string> &grid, int rows, int cols) {
    for (int r = 0; r < rows; r++) fill(seen[r], seen[r] + cols, false);
    deque<Step> queue;
    for (int r = 0; r < rows; r++)
        for (int c = 0; c < cols; c++) {
            if (grid[r][c] == '*') queue.push_front({r, c, 0, true});
            if (grid[r][c] == '@') queue.push_back({r, c, 0, false});
        }
    for (; !queue.empty(); queue.pop_front()) {
        auto [r, c, minute, is_fire] = queue.front();
        for (int d = 0; d < 4; d++) {
            int y = r + DY[d], x = c + DX[d];
            if (y < 0 || x < 0 || y >= rows || x >= cols) {
                if (!is_fire) return minute + 1;
            } else if (grid[y][x] == '.' && !seen[y][x]) {
                seen[y][x] = true;
                queue.push_back({y, x, minute + 1, is_fire});
            }
        }
    }
    return -1;
}

int main() {
    int cases, rows, cols;
    for (cin >> cases; cases > 0; cases--) {
        cin >> cols >> rows;
        vector<string> grid(rows);
        for (auto &line : grid) cin >> line;
        int minutes = escape(grid, rows, cols);
        cout << (minutes < 0 ? "IMPOSSIBLE" : to_string(minutes)) << "\n";
    }
}
