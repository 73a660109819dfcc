fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let cells = |row: &str| row.chars().filter_map(|cell| cell.to_digit(10)).map(|cell| cell as i32).collect();
    let grid: Vec<Vec<i32>> = input.split(']').map(cells).filter(|row: &Vec<i32>| !row.is_empty()).collect();
    let answer = CALLEE(grid);
    println!("ANSWER_MARK{answer}");
}
