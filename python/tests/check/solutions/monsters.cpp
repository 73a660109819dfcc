#include <deque>
#include <iostream>
#include <string>
#include <utility>
#include <vector>
using namespace std;

const int DY[] = {-1, 1, 0, 0}, DX[] = {0, 0, -1, 1};
int came_by[1000][1000];

int main() {
    int rows, cols;
    cin >> rows >> cols;
    vector<string> grid(rows);
    for (auto &line : grid) cin >> line;
    deque<pair<int, int>> queue;
    for (int r = 0; r < rows; r++)
        for (int c = 0; c < cols; c++) {
            if (grid[r][c] == 'M') queue.push_front({r, c});
            if (grid[r][c] == 'A') queue.push_back({r, c}), came_by[r][c] = -1;
        }
    for (; !queue.empty(); queue.pop_front()) {
        auto [r, c] = queue.front();
        if (grid[r][c] == 'A' && (r == 0 || c == 0 || r == rows - 1 || c == cols - 1)) {
            string back;
            for (int d; (d = came_by[r][c]) >= 0; r -= DY[d], c -= DX[d]) back += "UDLR"[d];
            cout << "YES\n" << back.size() << "\n" << string(back.rbegin(), back.rend()) << "\n";
            return 0;
        }
        for (int d = 3; d >= 0; d--) {
            int y = r + DY[d], x = c + DX[d];
            if (y < 0 || x < 0 || y >= rows || x >= cols || grid[y][x] != '.') continue;
            grid[y][x] = grid[r][c], came_by[y][x] = d;
            queue.push_back({y, x});
        }
    }
    cout << "NO\n";
}
