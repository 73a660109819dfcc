const Steps DY(-1, 1, 0, 0), DX(0, 0, -1, 1);
void search(Table &grid, Table &time, Queue &queue, int rows, int cols) {
    while (!queue.empty()) {
        auto [r, c] = queue.pop();
        for (int d = 0; d < 4; d++) {
            int y = r + DY[d], x = c + DX[d];
            if (y < 0 || x < 0 || y >= rows || x >= cols) continue;
            if (grid(y, x) == '2' || time(y, x) <= time(r, c) + 1) continue;
            time(y, x) = time(r, c) + 1;
            queue.push(y, x);
        }
    }
}
void solve() {
    Table grid = rows_of("012", ']');
    int rows = grid.rows, cols = grid.cols;
    Table walker(rows, cols, NEVER), fire(walker);
    Queue queue;
    walker(0, 0) = 0, queue.push(0, 0);
    search(grid, walker, queue, rows, cols);
    for (int r = 0; r < rows; r++)
        for (int c = 0; c < cols; c++) {
            if (grid(r, c) == '1') fire(r, c) = 0, queue.push(r, c);
        }
    search(grid, fire, queue, rows, cols);
    int r = rows - 1, c = cols - 1;
    if (walker(r, c) == NEVER) return print(-1);
    if (fire(r, c) == NEVER) return print(1000000000);
    int lead = fire(r, c) - walker(r, c);
    if (lead < 0) return print(-1);
    if (walker(r - 1, c) + lead < fire(r - 1, c)) return print(lead);
    if (walker(r, c - 1) + lead < fire(r, c - 1)) return print(lead);
    print(lead - 1);
}
