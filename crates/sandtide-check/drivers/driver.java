class SandtideDriver {
    public static void main(String[] arguments) throws Exception {
        String[] rows = new String(System.in.readAllBytes()).replaceAll("[^0-9\\]]", "").split("\\]+");
        int[][] grid = new int[rows.length][];
        for (int row = 0; row < rows.length; row++) {
            grid[row] = new int[rows[row].length()];
            for (int col = 0; col < grid[row].length; col++) grid[row][col] = rows[row].charAt(col) - '0';
        }
        Object answer = CALLEE(grid);
        System.out.print("ANSWER_MARK");
        System.out.println(answer);
    }
}
