#include <iostream>
#include <string>
#include <utility>
#include <vector>
using namespace std;

int need[1000][1000];

int main() {
    int rows, cols;
    cin >> rows >> cols;
    vector<pair<int, int>> fallen;
    for (int r = 0; r < rows; r++) {
        string line;
        cin >> line;
        for (int c = 0; c < cols; c++) {
            if (line[c] == '.') fallen.push_back({r, c});
            else need[r][c] = line[c] - '0';
        }
    }
    int waves = 0;
    while (true) {
        vector<pair<int, int>> next;
        for (auto [r, c] : fallen)
            for (int y = r - 1; y <= r + 1; y++)
                for (int x = c - 1; x <= c + 1; x++) {
                    if (y < 0 || x < 0 || y >= rows || x >= cols) continue;
                    if (--need[y][x] == 0) next.push_back({y, x});
                }
        if (next.empty()) break;
        waves++;
        fallen = next;
    }
    cout << waves << "\n";
}
