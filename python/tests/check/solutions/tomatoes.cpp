#include <deque>
#include <iostream>
#include <string>
#include <utility>
#include <vector>
using namespace std;

const int DY[] = {-1, 1, 0, 0}, DX[] = {0, 0, -1, 1};
int box[1000][1000];

int main() {
    ios::sync_with_stdio(false);
    int rows, cols, unripe = 0, days = 0;
    cin >> cols >> rows;
    deque<pair<int, int>> queue;
    for (int r = 0; r < rows; r++)
        for (int c = 0; c < cols; c++) {
            cin >> box[r][c];
            if (box[r][c] == 1) queue.push_back({r, c});
            unripe += box[r][c] == 0;
        }
    while (!queue.empty() && unripe > 0) {
        days++;
        for (int today = queue.size(); today > 0; today--) {
            auto [r, c] = queue.front();
            queue.pop_front();
            for (int d = 0; d < 4; d++) {
                int y = r + DY[d], x = c + DX[d];
                if (y < 0 || x < 0 || y >= rows || x >= cols || box[y][x] != 0) continue;
                box[y][x] = 1, unripe--;
                queue.push_back({y, x});
            }
        }
    }
    cout << (unripe > 0 ? -1 : days) << "\n";
}
