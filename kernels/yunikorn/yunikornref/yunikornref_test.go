package yunikornref_test

import (
	"errors"
	"fmt"
	"strconv"
	"testing"

	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/yunikorn/yunikornref"
)

func ExampleCompare() {
	out, _ := yunikornref.Compare(yunikornref.CompareIn{
		Left:  yunikornref.Resources{"cpu": 5, "memory": 1},
		Right: yunikornref.Resources{"cpu": 2, "memory": 5},
		Total: yunikornref.Resources{"cpu": 10, "memory": 10},
	})
	fmt.Println(out.Order)
	// Output: -1
}

func ExampleSortApps() {
	out, _ := yunikornref.SortApps(yunikornref.SortAppsIn{Apps: []yunikornref.App{{}, {Priority: 1}}})
	fmt.Println(out.Order)
	// Output: [1 0]
}

func ExampleSortQueues() {
	out, _ := yunikornref.SortQueues(yunikornref.SortQueuesIn{Queues: []yunikornref.Queue{
		{Allocated: yunikornref.Resources{"cpu": 5}, Guaranteed: yunikornref.Resources{"cpu": 10}},
		{Allocated: yunikornref.Resources{"cpu": 5}, FairMax: yunikornref.Resources{"cpu": 20}},
	}})
	fmt.Println(out.Share, out.Order)
	// Output: [0.5 0.25] [1 0]
}

func TestLimitsOnSize(t *testing.T) {
	for past, want := range []error{nil, kernels.ErrTooLarge} {
		widest, wide := yunikornref.Resources{}, yunikornref.Resources{}
		for r := range kernels.MaxResources {
			widest[strconv.Itoa(r)], wide[strconv.Itoa(r+past)] = 0, 0
		}
		const vectors = yunikornref.MaxAmounts / kernels.MaxResources
		queues := make([]yunikornref.Queue, vectors/4+past)
		queues[0].Pending = widest
		for name, resources := range map[string]func() ([]string, error){
			"MaxResources":            yunikornref.CompareIn{Left: widest, Total: wide}.ResourceNames,
			"MaxItems":                yunikornref.SortAppsIn{Apps: make([]yunikornref.App, kernels.MaxItems+past)}.ResourceNames,
			"MaxAmounts applications": yunikornref.SortAppsIn{Total: widest, Apps: make([]yunikornref.App, vectors+past)}.ResourceNames,
			"MaxAmounts queues":       yunikornref.SortQueuesIn{Queues: queues}.ResourceNames,
		} {
			if _, err := resources(); !errors.Is(err, want) {
				t.Errorf("%d past %s: error %v, want %v", past, name, err, want)
			}
		}
	}
}
