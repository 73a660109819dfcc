const Steps DY(-1, 1, 0, 0), DX(0, 0, -1, 1);
void solve() {
    Table grid = rows_of("012", ']');
    int rows = grid.rows, cols = grid.cols, fresh = 0, minutes = 0;
    Queue rotten;
    for (int r = 0; r < rows; r++)
        for (int c = 0; c < cols; c++) {
            if (grid(r, c) == '2') rotten.push(r, c);
            if (grid(r, c) == '1') fresh++;
        }
    while (!rotten.empty() && fresh > 0) {
        minutes++;
        for (int left = rotten.size(); left > 0; left--) {
            auto [r, c] = rotten.pop();
            for (int d = 0; d < 4; d++) {
                int y = r + DY[d], x = c + DX[d];
                if (y < 0 || x < 0 || y >= rows || x >= cols) continue;
                if (grid(y, x) != '1') continue;
                grid(y, x) = '2', fresh--;
                rotten.push(y, x);
            }
        }
    }
    print(fresh > 0 ? -1 : minutes);
}
