// What the solutions are written with. An index out of bounds stops one, as it would in Java, and so
// does turning its loops too often.
#include <algorithm>
#include <cctype>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>
using std::max, std::min, std::string, std::swap;

#define INLINE __attribute__((always_inline)) inline
const int NEVER = 1000000000;
const size_t MOST_ITEMS = 32 << 20;

struct Stop {};
[[noreturn]] void stop() { throw Stop(); }
long long turns_left;
const char *unread;
string output;

struct Table {
    int rows, cols, *cells;
    Table(int rows, int cols, int value);
    Table(const Table &other);
    ~Table() { delete[] cells; }
    INLINE int &operator()(int row, int col) {
        if (unsigned(row) >= unsigned(rows) || unsigned(col) >= unsigned(cols)) stop();
        return cells[row * cols + col];
    }
};
Table::Table(int rows, int cols, int value) : rows(rows), cols(cols) {
    if (rows < 0 || cols < 0 || size_t(rows) * cols > MOST_ITEMS) stop();
    std::fill_n(cells = new int[rows * cols], rows * cols, value);
}
Table::Table(const Table &other) : Table(other.rows, other.cols, 0) { std::copy_n(other.cells, rows * cols, cells); }

struct Steps {
    int count, steps[8];
    template <class... Step> constexpr Steps(Step... each) : count(sizeof...(each)), steps{each...} {}
    INLINE int operator[](int at) const {
        if (unsigned(at) >= unsigned(count)) stop();
        return steps[at];
    }
};

struct Queue {
    struct Cell { int row, col; };
    std::vector<Cell> cells;
    size_t first = 0;
    Queue();
    ~Queue();
    INLINE int size() const { return cells.size() - first; }
    INLINE bool empty() const { return size() == 0; }
    void push(int row, int col);
    Cell pop();
};
Queue::Queue() {}
Queue::~Queue() {}
void Queue::push(int row, int col) { cells.size() < MOST_ITEMS ? cells.push_back({row, col}) : stop(); }
Queue::Cell Queue::pop() { return empty() ? (stop(), Cell()) : cells[first++]; }
void swap(Queue &a, Queue &b) { swap(a.cells, b.cells), swap(a.first, b.first); }

int letter() {
    while (isspace(*unread)) unread++;
    return *unread ? *unread++ : (stop(), 0);
}

int number() {
    char *end;
    int value = strtol(unread, &end, 10);
    if (end == unread) stop();
    return unread = end, value;
}

// A grid with no header, whose rows end in `separator`.
Table rows_of(const char *symbols, char separator) {
    std::vector<int> cells;
    int cols = 0;
    for (; *unread; unread++) {
        if (string(symbols).find(*unread) != string::npos) cells.push_back(*unread);
        if (*unread == separator && cols == 0) cols = cells.size();
    }
    Table table(cells.size() / cols, cols, 0);
    std::copy(cells.begin(), cells.end(), table.cells);
    return table;
}

void print(const char *word) { output += word, output += '\n'; }
void print(int value) { print(std::to_string(value).c_str()); }
void print_reversed(const string &word) { print(string(word.rbegin(), word.rend()).c_str()); }
int quotient(int value, int divisor) { return divisor ? value / divisor : (stop(), 0); }

std::vector<void (*)()> solutions;
struct Entry {
    Entry(void (*solve)()) { solutions.push_back(solve); }
};

int main() {
    size_t solution, length;
    for (long long turns; scanf("%zu %lld %zu:", &solution, &turns, &length) == 3; fflush(stdout)) {
        string input(length, ' ');
        if (fread(input.data(), 1, length, stdin) != length) return 1;
        unread = input.c_str(), turns_left = turns, output.clear();
        try {
            solutions.at(solution)();
            printf("%lld %zu\n", turns - turns_left, output.size());
            fwrite(output.data(), 1, output.size(), stdout);
        } catch (Stop) {
            puts("stopped 0");
        }
    }
}

#define while(condition) while (--turns_left < 0 ? (stop(), false) : bool(condition))
#define for(...) for (__VA_ARGS__) if (--turns_left < 0) stop(); else
