const Steps DY(-1, 1, 0, 0), DX(0, 0, -1, 1);
void escape(Queue &fire, Queue &walker) {
    int cols = number(), rows = number();
    Table grid(rows, cols, 0);
    fire = Queue();
    walker = Queue();
    for (int r = 0; r < rows; r++)
        for (int c = 0; c < cols; c++) {
            grid(r, c) = letter();
            if (grid(r, c) == '*') fire.push(r, c);
            if (grid(r, c) == '@') walker.push(r, c);
        }
    for (int minute = 1; !walker.empty(); minute++) {
        for (int left = fire.size(); left > 0; left--) {
            auto [r, c] = fire.pop();
            for (int d = 0; d < 4; d++) {
                int y = r + DY[d], x = c + DX[d];
                if (y < 0 || x < 0 || y >= rows || x >= cols) continue;
                if (grid(y, x) == '.') grid(y, x) = '*', fire.push(y, x);
            }
        }
        for (int left = walker.size(); left > 0; left--) {
            auto [r, c] = walker.pop();
            for (int d = 0; d < 4; d++) {
                int y = r + DY[d], x = c + DX[d];
                if (y < 0 || x < 0 || y >= rows || x >= cols) return print(minute);
                if (grid(y, x) == '.') grid(y, x) = '@', walker.push(y, x);
            }
        }
    }
    print("IMPOSSIBLE");
}
void solve() {
    Queue fire, walker;
    for (int cases = number(); cases > 0; cases--) escape(fire, walker);
}
