int main(void) {
    int **grid = NULL, *widths = NULL, rows = 0, depth = 0;
    for (int letter; (letter = getchar()) != EOF;) {
        if (letter == ']') depth--;
        if (letter == '[' && ++depth == 2) {
            grid = realloc(grid, ++rows * sizeof *grid);
            widths = realloc(widths, rows * sizeof *widths);
            grid[rows - 1] = NULL, widths[rows - 1] = 0;
        }
        if (isdigit(letter)) {
            grid[rows - 1] = realloc(grid[rows - 1], ++widths[rows - 1] * sizeof(int));
            grid[rows - 1][widths[rows - 1] - 1] = letter - '0';
        }
    }
    printf("ANSWER_MARK%d\n", CALLEE(grid, rows, widths));
    return 0;
}
