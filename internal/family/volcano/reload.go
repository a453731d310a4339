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

// A loader turns a case's queues into claims. Only its columns are kept.
type loader struct {
	columns                        resource.Columns
	request, guarantee, capability []int64
}

func (l *loader) claim(q *volcanoref.Claim) (_ volcano.Claim, err error) {
	l.guarantee = l.guarantee[:0]
	l.request, err = resource.Load(l.request, l.columns, q.Request)
	if err == nil && len(q.Guarantee) > 0 {
		l.guarantee, err = resource.Load(l.guarantee, l.columns, q.Guarantee)
	}
	if err == nil {
		l.capability, err = volcano.LoadCapability(l.capability, l.columns, q.Capability)
	}
	return volcano.Claim{Weight: q.Weight, Request: l.request, Guarantee: l.guarantee, Capability: l.capability, Idle: q.Idle}, err
}

func reloadDeserved(in deservedIn) (family.Call[deservedOut], error) {
	columns, columnsErr := resource.NewColumns(lists.Keys(in.Total)...)
	divider, err := volcano.NewDivider(columns, nil, isa.Best)
	l := loader{columns: columns}
	var total []int64
	var deserved []float64
	return family.Call[deservedOut]{
		Run: func() error {
			err := divider.Load(len(in.Queues), func(i int) (volcano.Claim, error) { return l.claim(&in.Queues[i]) })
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
