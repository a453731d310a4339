package gopterbridge_test

import (
	"context"
	"fmt"
	"slices"

	"github.com/leanovate/gopter"
	"github.com/leanovate/gopter/gen"
	"github.com/leanovate/gopter/prop"

	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/gopterbridge"
)

func ExampleTo() {
	neverOverfull := prop.ForAll(func(n props.Node) bool { return n.Free()["cpu"] >= 0 }, gopterbridge.To(props.Shape{}.Node))

	result := neverOverfull.Check(gopter.DefaultTestParametersWithSeed(1))
	fmt.Println(result.Status, result.Args[0].Arg)
	// Output: FAILED {n0 map[] map[cpu:1]}
}

func ExampleFrom() {
	suite := props.Function[[]int, int]{
		Gen:  gopterbridge.From[[]int](gen.SliceOf(gen.IntRange(1, 9))),
		Call: func(loads []int) (int, error) { return slices.Max(loads), nil },
	}
	fmt.Println(props.Run(context.Background(), suite).Failure(props.CallNoPanic).Input)
	// Output: input = []int{}
}
