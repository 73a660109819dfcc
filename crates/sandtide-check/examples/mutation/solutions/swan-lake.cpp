const Steps DY(-1, 1, 0, 0), DX(0, 0, -1, 1);
void solve() {
    int rows = number(), cols = number();
    Table grid(rows, cols, 0), seen(rows, cols, 0);
    Queue water, swan, shore;
    for (int r = 0; r < rows; r++)
        for (int c = 0; c < cols; c++) {
            grid(r, c) = letter();
            if (grid(r, c) != 'X') water.push(r, c);
            if (grid(r, c) == 'L' && swan.empty()) seen(r, c) = 1, swan.push(r, c);
        }
    for (int day = 0; true; day++) {
        while (!swan.empty()) {
            auto [r, c] = swan.pop();
            for (int d = 0; d < 4; d++) {
                int y = r + DY[d], x = c + DX[d];
                if (y < 0 || x < 0 || y >= rows || x >= cols) continue;
                if (seen(y, x)) continue;
                if (grid(y, x) == 'L') return print(day);
                seen(y, x) = 1;
                (grid(y, x) == 'X' ? shore : swan).push(y, x);
            }
        }
        swap(swan, shore);
        for (int left = water.size(); left > 0; left--) {
            auto [r, c] = water.pop();
            for (int d = 0; d < 4; d++) {
                int y = r + DY[d], x = c + DX[d];
                if (y < 0 || x < 0 || y >= rows || x >= cols) continue;
                if (grid(y, x) == 'X') grid(y, x) = '.', water.push(y, x);
            }
        }
    }
}
