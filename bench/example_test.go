package bench_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/schedkern/schedkern/bench"
)

func Example() {
	suite, err := bench.Workloads("drf-share-4")
	if err != nil {
		log.Fatal(err)
	}
	result, err := suite.Run(context.Background(), bench.Options{SampleTime: time.Millisecond, Samples: bench.MinSamples})
	if err != nil {
		log.Fatal(err)
	}
	for _, b := range result.File.Benchmarks {
		fmt.Println(b.Name, len(b.Runs), "samples")
	}
	// Output:
	// BenchmarkKernel/workload=drf-share-4/impl=reference 6 samples
	// BenchmarkKernel/workload=drf-share-4/impl=fast 6 samples
	// BenchmarkKernel/workload=drf-share-4/impl=reload 6 samples
	// BenchmarkKernel/workload=drf-share-4/impl=read 6 samples
}
