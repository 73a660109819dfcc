const Steps DY(-1, 1, 0, 0), DX(0, 0, -1, 1);
void solve() {
    int rows = number(), cols = number();
    Table height(rows, cols, 0);
    for (int r = 0; r < rows; r++)
        for (int c = 0; c < cols; c++) {
            height(r, c) = number();
        }
    for (int year = 0; true; year++) {
        Table before(height), seen(rows, cols, 0);
        Queue piece;
        int ice = 0;
        for (int r = 0; r < rows; r++)
            for (int c = 0; c < cols; c++) {
                if (before(r, c) > 0 && ice++ == 0) seen(r, c) = 1, piece.push(r, c);
            }
        if (ice == 0) return print(0);
        while (!piece.empty()) {
            auto [r, c] = piece.pop();
            ice--;
            for (int d = 0; d < 4; d++) {
                int y = r + DY[d], x = c + DX[d];
                if (before(y, x) == 0) height(r, c) = max(height(r, c) - 1, 0);
                if (before(y, x) > 0 && !seen(y, x)) seen(y, x) = 1, piece.push(y, x);
            }
        }
        if (ice > 0) return print(year);
    }
}
