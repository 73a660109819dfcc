#include <deque>
#include <iostream>
#include <string>
#include <utility>
#include <vector>
using namespace std;

const int DY[] = {-1, 1, 0, 0}, DX[] = {0, 0, -1, 1};
const int NEVER = 1000000;
int side, speed;
vector<string> grid;

// The steps from the cells marked `from`, over the cells that `may_enter` allows.
template <class Rule> vector<vector<int>> search(char from, Rule may_enter) {
    vector<vector<int>> steps(side, vector<int>(side, NEVER));
    deque<pair<int, int>> queue;
    for (int r = 0; r < side; r++)
        for (int c = 0; c < side; c++)
            if (grid[r][c] == from && may_enter(r, c, 0)) steps[r][c] = 0, queue.push_back({r, c});
    for (; !queue.empty(); queue.pop_front()) {
        auto [r, c] = queue.front();
        for (int d = 0; d < 4; d++) {
            int y = r + DY[d], x = c + DX[d];
            if (y < 0 || x < 0 || y >= side || x >= side || grid[y][x] == 'T') continue;
            if (steps[y][x] != NEVER || !may_enter(y, x, steps[r][c] + 1)) continue;
            steps[y][x] = steps[r][c] + 1;
            queue.push_back({y, x});
        }
    }
    return steps;
}

int main() {
    cin >> side >> speed;
    grid.resize(side);
    int home_row = 0;
    for (int r = 0; r < side; r++) {
        cin >> grid[r];
        if (grid[r].find('D') != string::npos) home_row = r;
    }
    auto bees = search('H', [](int r, int c, int) { return grid[r][c] != 'D'; });
    int works = -1, fails = side * side;
    while (fails - works > 1) {
        int wait = (works + fails) / 2;
        auto bear = search('M', [&](int r, int c, int step) {
            return bees[r][c] == NEVER || wait + step / speed < bees[r][c];
        });
        (bear[home_row][grid[home_row].find('D')] != NEVER ? works : fails) = wait;
    }
    cout << works << "\n";
}
