#include <algorithm>
#include <cstring>
#include <iostream>
using namespace std;

const int DY[] = {-1, 1, 0, 0}, DX[] = {0, 0, -1, 1};
int height[300][300], before[300][300];
bool seen[300][300];

void melt_piece(int r, int c) {
    seen[r][c] = true;
    for (int d = 0; d < 4; d++) {
        int y = r + DY[d], x = c + DX[d];
        if (before[y][x] == 0) height[r][c] = max(height[r][c] - 1, 0);
        if (before[y][x] > 0 && !seen[y][x]) melt_piece(y, x);
    }
}

int main() {
    int rows, cols;
    cin >> rows >> cols;
    for (int r = 0; r < rows; r++)
        for (int c = 0; c < cols; c++) cin >> height[r][c];
    for (int year = 0;; year++) {
        memcpy(before, height, sizeof height);
        memset(seen, 0, sizeof seen);
        int pieces = 0;
        for (int r = 0; r < rows; r++)
            for (int c = 0; c < cols; c++)
                if (before[r][c] > 0 && !seen[r][c]) pieces++, melt_piece(r, c);
        if (pieces != 1) return cout << (pieces ? year : 0) << "\n", 0;
    }
}
