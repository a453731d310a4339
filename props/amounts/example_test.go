package amounts_test

import (
	"context"
	"fmt"

	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/amounts"
)

func ExampleVectors() {
	suite := amounts.Vectors[props.Resources]{
		Shape: props.Shape{Resources: []string{"gpu"}},
		Equal: func(a, b props.Resources) bool {
			for name := range a {
				if a[name] != b[name] {
					return false
				}
			}
			return true
		},
	}
	failure := props.Run(context.Background(), suite).Failure(amounts.VectorsEqual)
	fmt.Println(failure.Input)
	fmt.Println(failure.Detail)
	// Output:
	// input = amounts.Operands[props.Resources]{A: {}, B: {"gpu": 1}, Factor: 0}
	// Equal(A, B) is true
}

func ExampleRequests() {
	suite := amounts.Requests[amounts.Pod]{
		Shape: props.Shape{Resources: []string{"cpu"}},
		Request: func(p amounts.Pod) (props.Resources, error) {
			var cpu int64
			for _, c := range p.Containers {
				cpu += c.Request["cpu"]
			}
			for _, c := range p.Init { // even a sidecar
				cpu = max(cpu, c.Request["cpu"])
			}
			return props.Resources{"cpu": cpu + p.Overhead["cpu"]}, nil
		},
	}
	fmt.Println(props.Run(context.Background(), suite).Failure(amounts.RequestsCoverPeak).Detail)
	// Output:
	// answer = {"cpu": 1}
	// at its peak the pod holds 2 cpu
}

func ExampleConversion() {
	overcommit := amounts.Conversion[int64]{Multiply: func(amount int64, ratio float64) (int64, error) {
		return amount * int64(ratio), nil
	}}
	fmt.Println(props.Run(context.Background(), overcommit).Failure(amounts.ConversionExact) != nil)
	// Output: true
}
