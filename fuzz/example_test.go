package fuzz_test

import (
	"context"
	"fmt"
	"log"

	"github.com/schedkern/schedkern/fuzz"
)

func ExampleCheck() {
	// Set Exec to a shell command to check a program of your own instead.
	report, err := fuzz.Check(context.Background(), fuzz.Options{Kernels: "drf.share", Count: 100})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Kernels[0].Generated, "generated cases,", len(report.Findings), "findings")
	// Output: 100 generated cases, 0 findings
}

func ExampleCampaign() {
	report, err := fuzz.Campaign(context.Background(), fuzz.CampaignOptions{
		Options: fuzz.Options{Kernels: "drf.share", Count: 1000},
		Shard:   3,
		Shards:  4,
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Kernels[0].Generated, "generated cases,", len(report.Findings), "findings")
	// Output: 250 generated cases, 0 findings
}
