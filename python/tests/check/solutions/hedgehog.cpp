#include <deque>
#include <iostream>
#include <string>
#include <utility>
#include <vector>
using namespace std;

const int DY[] = {-1, 1, 0, 0}, DX[] = {0, 0, -1, 1};
const int NEVER = 1000000;

int main() {
    int rows, cols;
    cin >> rows >> cols;
    vector<string> grid(rows);
    for (auto &line : grid) cin >> line;
    vector<vector<int>> flooded(rows, vector<int>(cols, NEVER)), walked = flooded;
    deque<pair<int, int>> water, walker;
    for (int r = 0; r < rows; r++)
        for (int c = 0; c < cols; c++) {
            if (grid[r][c] == '*') flooded[r][c] = 0, water.push_back({r, c});
            if (grid[r][c] == 'S') walked[r][c] = 0, walker.push_back({r, c});
        }
    auto is_open = [&](int y, int x) {
        return y >= 0 && x >= 0 && y < rows && x < cols && grid[y][x] != 'X';
    };
    for (; !water.empty(); water.pop_front()) {
        auto [r, c] = water.front();
        for (int d = 0; d < 4; d++) {
            int y = r + DY[d], x = c + DX[d];
            if (!is_open(y, x) || grid[y][x] == 'D' || flooded[y][x] != NEVER) continue;
            flooded[y][x] = flooded[r][c] + 1;
            water.push_back({y, x});
        }
    }
    for (; !walker.empty(); walker.pop_front()) {
        auto [r, c] = walker.front();
        if (grid[r][c] == 'D') return cout << walked[r][c] << "\n", 0;
        for (int d = 0; d < 4; d++) {
            int y = r + DY[d], x = c + DX[d];
            if (!is_open(y, x) || walked[y][x] != NEVER) continue;
            if (walked[r][c] + 1 >= flooded[y][x]) continue;
            walked[y][x] = walked[r][c] + 1;
            walker.push_back({y, x});
        }
    }
    cout << "KAKTUS\n";
}
