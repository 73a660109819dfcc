const Steps DY(-1, -1, -1, 0, 0, 1, 1, 1), DX(-1, 0, 1, -1, 1, -1, 0, 1);
void solve() {
    Table grid = rows_of("@.", '\n');
    int rows = grid.rows, cols = grid.cols, all = 0;
    Table near(rows, cols, 0);
    Queue gone;
    for (int r = 0; r < rows; r++)
        for (int c = 0; c < cols; c++) {
            if (grid(r, c) != '@') continue;
            for (int d = 0; d < 8; d++) {
                int y = r + DY[d], x = c + DX[d];
                if (y < 0 || x < 0 || y >= rows || x >= cols) continue;
                if (grid(y, x) == '@') near(r, c)++;
            }
            if (near(r, c) < 4) gone.push(r, c);
        }
    print(gone.size());
    while (!gone.empty()) {
        auto [r, c] = gone.pop();
        all++;
        for (int d = 0; d < 8; d++) {
            int y = r + DY[d], x = c + DX[d];
            if (y < 0 || x < 0 || y >= rows || x >= cols) continue;
            if (--near(y, x) == 3) gone.push(y, x);
        }
    }
    print(all);
}
