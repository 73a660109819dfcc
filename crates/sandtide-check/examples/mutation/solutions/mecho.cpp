const Steps DY(-1, 1, 0, 0), DX(0, 0, -1, 1);
bool gets_home(Table &grid, Table &bees, int side, int speed, int wait) {
    Table steps(side, side, -1);
    Queue bear;
    for (int r = 0; r < side; r++)
        for (int c = 0; c < side; c++) {
            if (grid(r, c) == 'M' && wait < bees(r, c)) steps(r, c) = 0, bear.push(r, c);
        }
    while (!bear.empty()) {
        auto [r, c] = bear.pop();
        for (int d = 0; d < 4; d++) {
            int y = r + DY[d], x = c + DX[d];
            if (y < 0 || x < 0 || y >= side || x >= side) continue;
            if (grid(y, x) == 'D') return true;
            if (grid(y, x) != 'G' || steps(y, x) >= 0) continue;
            if (wait + quotient(steps(r, c) + 1, speed) >= bees(y, x)) continue;
            steps(y, x) = steps(r, c) + 1;
            bear.push(y, x);
        }
    }
    return false;
}
void solve() {
    int side = number(), speed = number();
    Table grid(side, side, 0), bees(side, side, NEVER);
    Queue swarm;
    for (int r = 0; r < side; r++)
        for (int c = 0; c < side; c++) {
            grid(r, c) = letter();
            if (grid(r, c) == 'H') bees(r, c) = 0, swarm.push(r, c);
        }
    while (!swarm.empty()) {
        auto [r, c] = swarm.pop();
        for (int d = 0; d < 4; d++) {
            int y = r + DY[d], x = c + DX[d];
            if (y < 0 || x < 0 || y >= side || x >= side) continue;
            if (grid(y, x) == 'T' || grid(y, x) == 'D' || bees(y, x) <= bees(r, c) + 1) continue;
            bees(y, x) = bees(r, c) + 1;
            swarm.push(y, x);
        }
    }
    int works = -1, fails = side * side;
    while (fails - works > 1) {
        int wait = (works + fails) / 2;
        (gets_home(grid, bees, side, speed, wait) ? works : fails) = wait;
    }
    print(works);
}
