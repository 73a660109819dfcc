const Steps DY(-1, 1, 0, 0), DX(0, 0, -1, 1);
void solve() {
    int rows = number(), cols = number();
    Table grid(rows, cols, 0), burns(rows, cols, NEVER), walked(rows, cols, -1);
    Queue fire, walker;
    for (int r = 0; r < rows; r++)
        for (int c = 0; c < cols; c++) {
            grid(r, c) = letter();
            if (grid(r, c) == 'F') burns(r, c) = 0, fire.push(r, c);
            if (grid(r, c) == 'J') walked(r, c) = 0, walker.push(r, c);
        }
    while (!fire.empty()) {
        auto [r, c] = fire.pop();
        for (int d = 0; d < 4; d++) {
            int y = r + DY[d], x = c + DX[d];
            if (y < 0 || x < 0 || y >= rows || x >= cols) continue;
            if (grid(y, x) == '#' || burns(y, x) <= burns(r, c) + 1) continue;
            burns(y, x) = burns(r, c) + 1;
            fire.push(y, x);
        }
    }
    while (!walker.empty()) {
        auto [r, c] = walker.pop();
        for (int d = 0; d < 4; d++) {
            int y = r + DY[d], x = c + DX[d];
            if (y < 0 || x < 0 || y >= rows || x >= cols) return print(walked(r, c) + 1);
            if (grid(y, x) == '#' || walked(y, x) >= 0 || walked(r, c) + 1 >= burns(y, x)) continue;
            walked(y, x) = walked(r, c) + 1;
            walker.push(y, x);
        }
    }
    print("IMPOSSIBLE");
}
