#include <iostream>
#include <queue>
#include <string>
#include <utility>
#include <vector>
using namespace std;

const int DY[] = {-1, 1, 0, 0}, DX[] = {0, 0, -1, 1};
bool seen[1500][1500];

int main() {
    int rows, cols;
    cin >> rows >> cols;
    vector<string> grid(rows);
    queue<pair<int, int>> water, swan, shore;
    for (int r = 0; r < rows; r++) {
        cin >> grid[r];
        for (int c = 0; c < cols; c++) {
            if (grid[r][c] != 'X') water.push({r, c});
            if (grid[r][c] == 'L' && swan.empty()) seen[r][c] = true, swan.push({r, c});
        }
    }
    auto is_inside = [&](int y, int x) { return y >= 0 && x >= 0 && y < rows && x < cols; };
    for (int day = 0; !swan.empty(); day++) {
        for (; !swan.empty(); swan.pop())
            for (int d = 0; d < 4; d++) {
                int y = swan.front().first + DY[d], x = swan.front().second + DX[d];
                if (!is_inside(y, x) || seen[y][x]) continue;
                if (grid[y][x] == 'L') return cout << day << "\n", 0;
                seen[y][x] = true;
                (grid[y][x] == 'X' ? shore : swan).push({y, x});
            }
        swap(swan, shore);
        for (int left = water.size(); left > 0; left--, water.pop())
            for (int d = 0; d < 4; d++) {
                int y = water.front().first + DY[d], x = water.front().second + DX[d];
                if (is_inside(y, x) && grid[y][x] == 'X') grid[y][x] = '.', water.push({y, x});
            }
    }
}
