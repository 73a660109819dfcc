"""Solutions as LeetCode takes them: no imports, no input, and a function that returns the answer."""
# ruff: noqa: E501 - the lines are other languages'

import os
import shutil
import subprocess

import pytest

PYTHON = """
class Solution:
    def orangesRotting(self, grid: List[List[int]]) -> int:
        cells = {(r, c): cell for r, row in enumerate(grid) for c, cell in enumerate(row)}
        queue = deque((at, 0) for at in cells if cells[at] == 2)
        minute = 0
        while queue:
            (r, c), minute = queue.popleft()
            print("debugging", r, c, end="")
            for dr, dc in pairwise((0, 1, 0, -1, 0)):
                if cells.get((r + dr, c + dc)) == 1:
                    cells[r + dr, c + dc] = 2
                    queue.append(((r + dr, c + dc), minute + 1))
        return -1 if collections.Counter(cells.values())[1] else minute

if __name__ == "__main__":  # No input() here.
    print(Solution().orangesRotting([[2]]))
"""

CPP = """
static const bool quick = [] { ios::sync_with_stdio(false); cin.tie(nullptr); return true; }();
class Solution {
public:
    int orangesRotting(vector<vector<int>>& grid) {
        for (int minute = 2;; minute++) {
            int fresh = 0, turned = 0, rows = grid.size(), cols = grid[0].size();
            auto is_new = [&](int r, int c) { return min(r, c) >= 0 && r < rows && c < cols && grid[r][c] == minute; };
            for (int r = 0; r < rows; r++)
                for (int c = 0; c < cols; c++)
                    if (grid[r][c] == 1 && ++fresh && (is_new(r - 1, c) || is_new(r + 1, c) || is_new(r, c - 1) || is_new(r, c + 1)))
                        grid[r][c] = minute + 1, turned++;
            if (!turned) return fresh ? -1 : minute - 2;
        }
    }
};
int main() { vector<vector<int>> grid{{2}}; cout << Solution().orangesRotting(grid); }
"""

C = """
int orangesRotting(int** grid, int gridSize, int* gridColSize) {
    for (int minute = 2;; minute++) {
        bool fresh = false, turned = false;
        for (int r = 0; r < gridSize; r++)
            for (int c = 0; c < gridColSize[r]; c++)
                for (int d = 0; d < 4 && grid[r][c] == 1; d++) {
                    int y = r + (d == 0) - (d == 1), x = c + (d == 2) - (d == 3);
                    fresh = true;
                    if (y >= 0 && x >= 0 && y < gridSize && x < gridColSize[y] && grid[y][x] == minute)
                        grid[r][c] = minute + 1, turned = true;
                }
        if (!turned) return fresh ? -1 : minute - 2;
    }
}
"""

JAVA = """package problems.grids;
public class Solution {
    public int orangesRotting(int[][] grid) {
        Queue<Pair<Integer, Integer>> queue = new LinkedList<>();
        int cols = grid[0].length, minute = 2;
        for (int at = 0; at < grid.length * cols; at++)
            if (grid[at / cols][at % cols] == 2) queue.add(new Pair<>(at / cols, at % cols));
        while (!queue.isEmpty()) {
            int r = queue.peek().getKey(), c = queue.poll().getValue();
            minute = grid[r][c];
            for (int[] to : new int[][] {{r - 1, c}, {r + 1, c}, {r, c - 1}, {r, c + 1}})
                if (Math.min(to[0], to[1]) >= 0 && to[0] < grid.length && to[1] < cols && grid[to[0]][to[1]] == 1) {
                    grid[to[0]][to[1]] = minute + 1;
                    queue.add(new Pair<>(to[0], to[1]));
                }
        }
        return Arrays.stream(grid).flatMapToInt(IntStream::of).anyMatch(cell -> cell == 1) ? -1 : minute - 2;
    }
    public static void main(String[] arguments) { System.out.println("a test of my own"); }
}
"""

JAVASCRIPT = """
var orangesRotting = function (grid) {
  const queue = new QUEUE;
  grid.forEach((row, r) => row.forEach((cell, c) => cell === 2 && queue.enqueue([r, c, 0])));
  let r, c, minute = 0;
  while (!queue.isEmpty()) {
    [r, c, minute] = queue.dequeue();
    for (const [y, x] of [[r - 1, c], [r + 1, c], [r, c - 1], [r, c + 1]])
      if (grid[y]?.[x] === 1) (grid[y][x] = 2), queue.enqueue([y, x, minute + 1]);
  }
  return grid.flat().includes(1) ? -1 : minute;
}"""

RUST = """
impl Solution {
    pub fn oranges_rotting(mut grid: Vec<Vec<i32>>) -> i32 {
        for minute in 0.. {
            let before = grid.clone();
            let is_rotten = |r: usize, c: usize| before.get(r).and_then(|row| row.get(c)) == Some(&2);
            for (r, row) in grid.iter_mut().enumerate() {
                for (c, cell) in row.iter_mut().enumerate().filter(|(_, cell)| **cell == 1) {
                    let around = [(r.wrapping_sub(1), c), (r + 1, c), (r, c.wrapping_sub(1)), (r, c + 1)];
                    *cell += around.iter().any(|&(y, x)| is_rotten(y, x)) as i32;
                }
            }
            if grid == before {
                return if grid.concat().contains(&1) { -1 } else { minute };
            }
        }
        unreachable!()
    }
}
"""

GO = """
func orangesRotting(grid [][]int) int {
    queue, fresh, minute := list.New(), 0, 0
    for r, row := range grid {
        for c, cell := range row {
            if cell == 2 { queue.PushBack([3]int{r, c, 0}) }
            if cell == 1 { fresh++ }
        }
    }
    for queue.Len() > 0 {
        at := queue.Remove(queue.Front()).([3]int)
        minute = at[2]
        for _, step := range [][2]int{{-1, 0}, {1, 0}, {0, -1}, {0, 1}} {
            y, x := at[0]+step[0], at[1]+step[1]
            if y >= 0 && x >= 0 && y < len(grid) && x < len(grid[0]) && grid[y][x] == 1 {
                grid[y][x], fresh = 2, fresh-1
                queue.PushBack([3]int{y, x, minute + 1})
            }
        }
    }
    if fresh > 0 { return -1 }
    return minute
}
"""

KOTLIN = """
class Solution {
    fun orangesRotting(grid: Array<IntArray>): Int {
        val queue = LinkedList<Triple<Int, Int, Int>>()
        for (r in grid.indices) for (c in grid[r].indices) if (grid[r][c] == 2) queue.add(Triple(r, c, 0))
        var last = 0
        while (queue.isNotEmpty()) {
            val (r, c, minute) = queue.poll()
            last = minute
            for ((y, x) in listOf(r - 1 to c, r + 1 to c, r to c - 1, r to c + 1))
                if (grid.getOrNull(y)?.getOrNull(x) == 1) {
                    grid[y][x] = 2
                    queue.add(Triple(y, x, minute + 1))
                }
        }
        return if (grid.any { 1 in it }) -1 else last
    }
}
"""

FORMS = {
    "class.py": PYTHON,
    "class.cpp": CPP,
    "bare.c": C,
    "class.java": JAVA,
    "queue.js": JAVASCRIPT.replace("QUEUE", "Queue()"),
    "heap.mjs": JAVASCRIPT.replace("QUEUE", "MinPriorityQueue((item) => item[2])"),
    "impl.rs": RUST,
    "bare_test.go": GO,
    "class.kt": KOTLIN,
}


@pytest.mark.parametrize("name", FORMS)
def test_a_right_function_passes(desk, name):
    report = desk.check("994", desk.write(name, FORMS[name]), "--cases", 20)
    assert (report["verdict"], report["passed"]) == ("passed", 20), report["failure"]


def test_a_wrong_function_is_caught_and_its_mistake_named(desk):
    source = PYTHON.replace("-1 if collections.Counter(cells.values())[1] else ", "")
    failure = desk.check("oranges", desk.write("a.py", source))["failure"]
    assert (failure["mistake"]["name"], failure["output"]) == ("unreached-ignored", "0\n")


def test_each_puzzle_calls_its_own_function(desk):
    bare = desk.write("a.py", "def maximumMinutes(grid):\n    return inf")
    assert desk.check("spreading-fire", bare)["failure"]["output"] == "inf\n"
    failure = desk.check("spreading-fire", desk.write("b.py", PYTHON))["failure"]
    assert "no attribute 'maximumMinutes'" in failure["stderr"]


@pytest.mark.parametrize(
    ("name", "source", "place"),
    [
        ("a.cpp", CPP.replace("fresh ? -1", "missing ? -1"), "a.cpp:13:"),
        ("a.java", JAVA.replace("minute = 2", "minute = missing"), "a.java:5:"),
        ("a.go", GO.replace("return minute", "return missing"), "a.go:22:"),
    ],
    ids=["cpp", "java", "go"],
)
def test_an_error_names_the_solutions_own_file_and_line(desk, name, source, place):
    error = desk.refuses("check", "oranges", desk.write(name, source))
    assert f"\n{place}" in error


VARIABLE_ARRAY = CPP.replace(
    "auto is_new = [&](int r, int c) { return",
    "bool seen[rows][cols]; auto is_new = [&](auto r, int c) { seen[0][0] = true; return",
)


def test_what_only_clang_compiles_passes_with_it_and_asks_for_it_otherwise(desk):
    name, tools = desk.write("a.cpp", VARIABLE_ARRAY), desk.folder / "tools"
    if shutil.which("clang++"):
        assert desk.check("oranges", name, "--cases", 5)["verdict"] == "passed"
    if "clang" in subprocess.check_output(["c++", "--version"], text=True):
        pytest.skip("the system's compiler is Clang")
    tools.mkdir()
    for tool in "c++", "as", "ld":
        (tools / tool).symlink_to(shutil.which(tool))
    error = desk.refuses("check", "oranges", name, env=os.environ | {"PATH": str(tools)})
    assert "Install `clang++`" in error
