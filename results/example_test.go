package results_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/schedkern/schedkern/results"
)

func ExampleRead() {
	const output = `
BenchmarkSort/impl=heap-8   5000   210 ns/op
BenchmarkSort/impl=heap-8   5000   230 ns/op`
	file, err := results.Read("output", strings.NewReader(output))
	if err != nil {
		log.Fatal(err)
	}
	for _, b := range file.Benchmarks {
		seconds, _ := b.Median(results.SecPerOp)
		fmt.Printf("%s: %.0f ns\n", b.Label("impl"), seconds*1e9)
	}
	// Output: heap: 220 ns
}

func ExampleCompare() {
	file := func(name string, times ...int) *results.File {
		var output strings.Builder
		for _, ns := range times {
			fmt.Fprintf(&output, "BenchmarkSort 5000 %d ns/op\n", ns)
		}
		f, err := results.Read(name, strings.NewReader(output.String()))
		if err != nil {
			log.Fatal(err)
		}
		return f
	}
	c, err := results.Compare(file("old", 200, 202, 199, 201, 200), file("new", 240, 243, 239, 241, 240), results.Policy{})
	if err != nil {
		log.Fatal(err)
	}
	for _, row := range c.Rows {
		fmt.Printf("%s is %s: %.2f times\n", row.Name, row.Verdict, row.Time.Ratio)
	}
	fmt.Println(c.Outcome())
	// Output:
	// BenchmarkSort is slower: 1.20 times
	// regression
}
