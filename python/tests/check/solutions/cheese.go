package main

import (
	"bufio"
	"fmt"
	"os"
)

func main() {
	in := bufio.NewReader(os.Stdin)
	var rows, cols, left, hours, last int
	fmt.Fscan(in, &rows, &cols)
	grid := make([]int, rows*cols)
	for at := range grid {
		fmt.Fscan(in, &grid[at])
		left += grid[at]
	}
	for ; left > 0; hours++ {
		last = left
		seen := map[int]bool{0: true}
		for air := []int{0}; len(air) > 0; air = air[1:] {
			for _, at := range []int{air[0] - cols, air[0] + cols, air[0] - 1, air[0] + 1} {
				if at < 0 || at >= len(grid) || seen[at] {
					continue
				}
				seen[at] = true
				if grid[at] == 0 {
					air = append(air, at)
				}
				left -= grid[at]
				grid[at] = 0
			}
		}
	}
	fmt.Printf("%d\n%d\n", hours, last)
}
