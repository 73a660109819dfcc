const grid = JSON.parse(require("fs").readFileSync(0, "utf8"));
let rotten = grid.flatMap((row, r) => row.flatMap((cell, c) => (cell === 2 ? [[r, c]] : [])));
let minutes = 0;
while (rotten.length > 0 && grid.flat().includes(1)) {
  minutes++;
  rotten = rotten
    .flatMap(([r, c]) => [[r - 1, c], [r + 1, c], [r, c - 1], [r, c + 1]])
    .filter(([r, c]) => grid[r]?.[c] === 1 && (grid[r][c] = 2));
}
console.log(grid.flat().includes(1) ? -1 : minutes);
