package volcano

import (
	"cmp"

	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/internal/family/lists"
	"github.com/schedkern/schedkern/kernels/isa"
	"github.com/schedkern/schedkern/kernels/resource"
	"github.com/schedkern/schedkern/kernels/volcano"
	"github.com/schedkern/schedkern/kernels/volcano/volcanoref"
)

var deservedOp = Deserved.Reloading(reloadDeserved, readDeserved)

// claimsOf returns what turns a case's queues into claims, with one set of buffers.
func claimsOf(queues []volcanoref.Claim, columns resource.Columns) func(int) (volcano.Claim, error) {
	requests, guarantees, capabilities := make([]int64, columns.Len()), make([]int64, columns.Len()), make([]int64, columns.Len())
	return func(i int) (volcano.Claim, error) {
		q := &queues[i]
		var guarantee, capability []int64
		request, err := resource.Load(requests, columns, q.Request)
		if err == nil && len(q.Guarantee) > 0 {
			guarantee, err = resource.Load(guarantees, columns, q.Guarantee)
		}
		if err == nil {
			capability, err = volcano.LoadCapability(capabilities, columns, q.Capability)
		}
		return volcano.Claim{Weight: q.Weight, Request: request, Guarantee: guarantee, Capability: capability, Idle: q.Idle}, err
	}
}

func reloadDeserved(in deservedIn) (family.Call[deservedOut], error) {
	columns, columnsErr := resource.NewColumns(lists.Keys(in.Total)...)
	divider, err := volcano.NewDivider(columns, nil, isa.Best)
	claim := claimsOf(in.Queues, columns)
	var total []int64
	var deserved []float64
	return family.Call[deservedOut]{
		Run: func() error {
			err := divider.Load(len(in.Queues), claim)
			if err == nil {
				total, err = resource.Load(total, columns, in.Total)
			}
			if err == nil {
				deserved, err = divider.AppendDeserved(deserved[:0], total)
			}
			return err
		},
		Out: func() deservedOut { return named(deserved, columns, len(in.Queues)) },
	}, cmp.Or(columnsErr, err)
}

func readDeserved(in deservedIn) func() float64 {
	names := lists.Keys(in.Total)
	return func() float64 {
		var sum int64
		for _, name := range names {
			sum += in.Total[name]
		}
		for i := range in.Queues {
			q := &in.Queues[i]
			sum += q.Weight
			for _, name := range names {
				sum += q.Request[name] + q.Guarantee[name] + q.Capability[name]
			}
		}
		return float64(sum)
	}
}
