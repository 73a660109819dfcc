// Neither the file nor the package is named as javac and java would like.
package puzzles.fire;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Scanner;

public class Solution {
    static final int NEVER = 1000000;
    static String[] grid;
    static int rows, cols;

    // The minute of arrival at each cell: of the fire, or of the walker ahead of `fire`.
    static int[] search(int[] fire, int wait) {
        int[] time = new int[rows * cols];
        Arrays.fill(time, NEVER);
        ArrayDeque<Integer> queue = new ArrayDeque<>();
        for (int at = 0; at < rows * cols; at++) {
            if (fire == null ? grid[at / cols].charAt(at % cols) == '1' : at == 0 && wait < fire[0]) {
                time[at] = wait;
                queue.add(at);
            }
        }
        while (!queue.isEmpty()) {
            int at = queue.poll();
            for (int d = 0; d < 4; d++) {
                int y = at / cols + (d == 0 ? -1 : d == 1 ? 1 : 0), x = at % cols + (d == 2 ? -1 : d == 3 ? 1 : 0);
                if (y < 0 || x < 0 || y >= rows || x >= cols || grid[y].charAt(x) == '2') continue;
                int next = y * cols + x, grace = next == rows * cols - 1 ? 1 : 0;
                if (time[next] != NEVER || fire != null && time[at] + 1 >= fire[next] + grace) continue;
                time[next] = time[at] + 1;
                queue.add(next);
            }
        }
        return time;
    }

    public static void main(String[] arguments) {
        grid = new Scanner(System.in).nextLine().replace(",", "").replace("[", "").split("]+");
        rows = grid.length;
        cols = grid[0].length();
        int[] fire = search(null, 0);
        int works = -1, fails = rows * cols + 1;
        while (fails - works > 1) {
            int wait = (works + fails) / 2;
            if (search(fire, wait)[rows * cols - 1] != NEVER) works = wait;
            else fails = wait;
        }
        System.out.println(works == rows * cols ? 1000000000 : works);
    }
}
