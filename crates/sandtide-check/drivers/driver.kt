fun main() {
    val rows = System.`in`.bufferedReader().readText().split(']').map { row -> row.filter { it.isDigit() } }
    val grid = rows.filter { it.isNotEmpty() }.map { row -> IntArray(row.length) { row[it] - '0' } }
    println("ANSWER_MARK" + CALLEE(grid.toTypedArray()))
}
