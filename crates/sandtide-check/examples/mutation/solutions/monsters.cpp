const Steps DY(-1, 1, 0, 0), DX(0, 0, -1, 1);
void solve() {
    int rows = number(), cols = number();
    Table grid(rows, cols, 0), came_by(rows, cols, -1);
    Queue queue;
    for (int r = 0; r < rows; r++)
        for (int c = 0; c < cols; c++) {
            grid(r, c) = letter();
            if (grid(r, c) == 'M') queue.push(r, c);
        }
    for (int r = 0; r < rows; r++)
        for (int c = 0; c < cols; c++) {
            if (grid(r, c) == 'A') queue.push(r, c);
        }
    while (!queue.empty()) {
        auto [r, c] = queue.pop();
        if (grid(r, c) == 'A' && (r == 0 || c == 0 || r == rows - 1 || c == cols - 1)) {
            string back;
            while (came_by(r, c) >= 0) {
                int d = came_by(r, c);
                back += "UDLR"[d];
                r -= DY[d], c -= DX[d];
            }
            print("YES");
            print(back.size());
            return print_reversed(back);
        }
        for (int d = 0; d < 4; d++) {
            int y = r + DY[d], x = c + DX[d];
            if (y < 0 || x < 0 || y >= rows || x >= cols) continue;
            if (grid(y, x) != '.') continue;
            grid(y, x) = grid(r, c), came_by(y, x) = d;
            queue.push(y, x);
        }
    }
    print("NO");
}
