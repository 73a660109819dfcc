const Steps DY(-1, 1, 0, 0), DX(0, 0, -1, 1);
void solve() {
    int rows = number(), cols = number();
    Table grid(rows, cols, 0);
    int left = 0, hours = 0;
    for (int r = 0; r < rows; r++)
        for (int c = 0; c < cols; c++) {
            left += grid(r, c) = number();
        }
    while (left > 0) {
        hours++;
        Table touched(rows, cols, 0);
        Queue air;
        air.push(0, 0);
        while (!air.empty()) {
            auto [r, c] = air.pop();
            for (int d = 0; d < 4; d++) {
                int y = r + DY[d], x = c + DX[d];
                if (y < 0 || x < 0 || y >= rows || x >= cols) continue;
                if (touched(y, x)++ == 0 && grid(y, x) == 0) air.push(y, x);
            }
        }
        for (int r = 0; r < rows; r++)
            for (int c = 0; c < cols; c++) {
                if (grid(r, c) == 1 && touched(r, c) >= 2) grid(r, c) = 0, left--;
            }
    }
    print(hours);
}
