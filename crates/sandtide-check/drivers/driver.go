func main() {
	var grid [][]int
	if err := driver_json.NewDecoder(driver_os.Stdin).Decode(&grid); err != nil {
		panic(err)
	}
	driver_fmt.Printf("ANSWER_MARK%v\n", CALLEE(grid))
}
