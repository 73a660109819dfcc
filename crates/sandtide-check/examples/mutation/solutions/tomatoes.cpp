const Steps DY(-1, 1, 0, 0), DX(0, 0, -1, 1);
void solve() {
    int cols = number(), rows = number();
    Table day(rows, cols, 0);
    Queue ripe;
    for (int r = 0; r < rows; r++)
        for (int c = 0; c < cols; c++) {
            day(r, c) = number();
            if (day(r, c) == 1) ripe.push(r, c);
        }
    while (!ripe.empty()) {
        auto [r, c] = ripe.pop();
        for (int d = 0; d < 4; d++) {
            int y = r + DY[d], x = c + DX[d];
            if (y < 0 || x < 0 || y >= rows || x >= cols) continue;
            if (day(y, x) != 0) continue;
            day(y, x) = day(r, c) + 1;
            ripe.push(y, x);
        }
    }
    int last = 1;
    for (int r = 0; r < rows; r++)
        for (int c = 0; c < cols; c++) {
            if (day(r, c) == 0) return print(-1);
            last = max(last, day(r, c));
        }
    print(last - 1);
}
