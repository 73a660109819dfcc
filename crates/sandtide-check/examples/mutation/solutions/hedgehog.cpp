const Steps DY(-1, 1, 0, 0), DX(0, 0, -1, 1);
void solve() {
    int rows = number(), cols = number();
    Table grid(rows, cols, 0), flooded(rows, cols, NEVER), walked(rows, cols, -1);
    Queue water, walker;
    for (int r = 0; r < rows; r++)
        for (int c = 0; c < cols; c++) {
            grid(r, c) = letter();
            if (grid(r, c) == '*') flooded(r, c) = 0, water.push(r, c);
            if (grid(r, c) == 'S') walked(r, c) = 0, walker.push(r, c);
        }
    while (!water.empty()) {
        auto [r, c] = water.pop();
        for (int d = 0; d < 4; d++) {
            int y = r + DY[d], x = c + DX[d];
            if (y < 0 || x < 0 || y >= rows || x >= cols) continue;
            if (grid(y, x) == 'X' || grid(y, x) == 'D') continue;
            if (flooded(y, x) <= flooded(r, c) + 1) continue;
            flooded(y, x) = flooded(r, c) + 1;
            water.push(y, x);
        }
    }
    while (!walker.empty()) {
        auto [r, c] = walker.pop();
        if (grid(r, c) == 'D') return print(walked(r, c));
        for (int d = 0; d < 4; d++) {
            int y = r + DY[d], x = c + DX[d];
            if (y < 0 || x < 0 || y >= rows || x >= cols) continue;
            if (grid(y, x) == 'X' || walked(y, x) >= 0) continue;
            if (walked(r, c) + 1 >= flooded(y, x)) continue;
            walked(y, x) = walked(r, c) + 1;
            walker.push(y, x);
        }
    }
    print("KAKTUS");
}
