int main() {
    std::vector<std::vector<int>> grid;
    int depth = 0;
    for (char letter; std::cin >> letter;) {
        if (letter == ']') depth--;
        if (letter == '[' && ++depth == 2) grid.emplace_back();
        if (letter >= '0' && letter <= '9') grid.back().push_back(letter - '0');
    }
    auto answer = CALLEE(grid);
    std::cout << "ANSWER_MARK" << answer << std::endl;
}
