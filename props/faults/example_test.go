package faults_test

import (
	"context"
	"fmt"

	"github.com/schedkern/schedkern/props/faults"
)

func ExampleFault_Measure() {
	fault := faults.All()[0]
	m, err := fault.Measure(context.Background(), 2, 1)
	fmt.Println(fault.Name, fault.Laws, m.Caught, m.FalseAlarms, err)
	// Output: nan-tie [comparator.transitive] 2 0 <nil>
}
