const Steps DY(-1, -1, -1, 0, 0, 1, 1, 1), DX(-1, 0, 1, -1, 1, -1, 0, 1);
void solve() {
    int rows = number(), cols = number();
    Table need(rows, cols, 0);
    Queue fallen;
    for (int r = 0; r < rows; r++)
        for (int c = 0; c < cols; c++) {
            int cell = letter();
            if (cell == '.') fallen.push(r, c);
            if (cell != '.') need(r, c) = cell - '0';
        }
    int waves = -1;
    while (!fallen.empty()) {
        waves++;
        for (int left = fallen.size(); left > 0; left--) {
            auto [r, c] = fallen.pop();
            for (int d = 0; d < 8; d++) {
                int y = r + DY[d], x = c + DX[d];
                if (y < 0 || x < 0 || y >= rows || x >= cols) continue;
                if (--need(y, x) == 0) fallen.push(y, x);
            }
        }
    }
    print(waves);
}
