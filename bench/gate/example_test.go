package gate_test

import (
	"context"
	"log"
	"os"

	"github.com/schedkern/schedkern/bench/gate"
	"github.com/schedkern/schedkern/results"
)

// This example judges the uncommitted changes of the repository that it runs in.
func ExampleRun() {
	result, err := gate.Run(context.Background(), gate.Options{Base: "HEAD", Bench: "Sort", Progress: os.Stderr})
	if err != nil {
		log.Fatal(err)
	}
	if err := result.Comparison.WriteText(os.Stdout); err != nil {
		log.Fatal(err)
	}
	if result.Comparison.Outcome() != results.Pass {
		os.Exit(1)
	}
}
