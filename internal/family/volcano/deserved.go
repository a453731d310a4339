package volcano

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/internal/family/lists"
	"github.com/schedkern/schedkern/kernels/isa"
	"github.com/schedkern/schedkern/kernels/resource"
	"github.com/schedkern/schedkern/kernels/volcano"
	"github.com/schedkern/schedkern/kernels/volcano/volcanoref"
	"github.com/schedkern/schedkern/props/draw"
)

type (
	deservedIn  = volcanoref.DeservedIn
	deservedOut = volcanoref.DeservedOut
)

func init() { Family.Add(Deserved) }

// Deserved defines volcano.deserved.
var Deserved = &family.Def[deservedIn, deservedOut]{
	Name:      "volcano.deserved",
	Summary:   "each queue's entitlement, by water-filling",
	Reference: volcanoref.Deserved,
	Bind:      bindDeserved,
	Vector:    true,
	Generate:  drawDeserved,
	Laws:      deservedLaws,
	Close: func(_ deservedIn, got, want deservedOut) error {
		return entitlementsWithin(got, want, tolerance, tolerance)
	},
	Permits: permitsDeserved,
}

// tolerance is how far the order of upstream's sums can move an entitlement.
const tolerance = 0.1

func bindDeserved(in deservedIn, set isa.Set) (family.Call[deservedOut], error) {
	dense := newDensifier(in.Total, len(in.Queues))
	dense.err = cmp.Or(checkAnswerSize(in), dense.err)
	total, claims := dense.vector(in.Total), make([]volcano.Claim, len(in.Queues))
	for i, q := range in.Queues {
		claims[i] = volcano.Claim{
			Weight:     q.Weight,
			Request:    dense.vector(q.Request),
			Guarantee:  dense.vector(q.Guarantee),
			Capability: dense.capability(q.Capability),
			Idle:       q.Idle,
		}
	}
	if dense.err != nil {
		return family.Call[deservedOut]{}, dense.err
	}
	divider, err := volcano.NewDivider(dense.columns, claims, set)
	var deserved []float64
	return family.Call[deservedOut]{
		Run: func() (err error) {
			deserved, err = divider.AppendDeserved(deserved[:0], total)
			return err
		},
		Out: func() deservedOut { return named(deserved, dense.columns, len(claims)) },
	}, err
}

// named turns a Divider's answer into a case's.
func named(deserved []float64, columns resource.Columns, queues int) deservedOut {
	return deservedOut{Deserved: lists.Make(queues, func(i int) map[string]float64 {
		row := deserved[i*columns.Len():]
		return lists.ToMap(lists.Indices(columns.Len()), func(r int) (string, float64) { return columns.Name(r), row[r] })
	})}
}

// checkAnswerSize refuses a case whose answer would be too large to make.
func checkAnswerSize(in deservedIn) error {
	if len(in.Queues) > volcanoref.MaxEntitlements/max(len(in.Total), 8) {
		return pastLimit("queues times resources", "MaxEntitlements", volcanoref.MaxEntitlements)
	}
	room := volcanoref.MaxNameBytes
	for name := range in.Total {
		if room -= len(in.Queues) * len(strconv.Quote(name)); room < 0 {
			return pastLimit("queues times the resources' names", "MaxNameBytes", volcanoref.MaxNameBytes)
		}
	}
	return nil
}

func drawDeserved(s *draw.Source) deservedIn {
	const most = volcano.MaxDividerAmount
	total, resources := drawTotal(s, most)
	// vector draws amounts on their own, or as parts of the total, which makes
	// queues compete and guarantees nearly fit.
	vector := func(chance float64) volcanoref.Resources {
		if !s.Chance(chance) {
			return nil
		}
		return draw.Map(s, resources, func(r string) int64 {
			tenths := draw.OneOf[int64](s, -1, -1, -1, 10, 1, 3, 6)
			if amount := s.Int64(0, most); tenths < 0 {
				return amount
			}
			return total[r] * tenths / 10
		})
	}
	room, heaviest := int64(math.MaxInt32), draw.OneOf[int64](s, 10, 1000, math.MaxInt32)
	guaranteed := draw.OneOf(s, 0.3, 0.6, 0.05)
	return deservedIn{Total: total, Queues: draw.List(s, 0, longest(resources), func(int) volcanoref.Claim {
		weight := min(s.Int64(0, heaviest), room)
		room -= weight
		return volcanoref.Claim{Weight: weight, Request: vector(0.95), Guarantee: vector(guaranteed), Capability: vector(0.3), Idle: s.Chance(0.1)}
	})}
}

// entitlementsWithin says where got differs from want by more than slack, or
// for pods by more than podSlack.
func entitlementsWithin(got, want deservedOut, slack, podSlack float64) error {
	if len(got.Deserved) != len(want.Deserved) {
		return fmt.Errorf("%d entitlements, want %d", len(got.Deserved), len(want.Deserved))
	}
	for i, vector := range want.Deserved {
		if len(got.Deserved[i]) != len(vector) {
			return fmt.Errorf("queue %d has %d resources, want %d", i, len(got.Deserved[i]), len(vector))
		}
		for _, r := range slices.Sorted(maps.Keys(vector)) {
			allowed := slack
			if r == "pods" {
				allowed = podSlack
			}
			if amount, given := got.Deserved[i][r]; !given {
				return fmt.Errorf("queue %d lacks the resource %q", i, r)
			} else if math.Abs(amount-vector[r]) > allowed {
				return fmt.Errorf("queue %d deserves %v of %q, want %v", i, amount, r, vector[r])
			}
		}
	}
	return nil
}

// permitsDeserved accepts the answers of other summing orders. Rounding decides
// in which round filling stops, and each round can hand out whole pods.
func permitsDeserved(in deservedIn, got family.Answer[deservedOut]) bool {
	const orders = 32
	if _, hasPods := in.Total["pods"]; !hasPods || got.Refusal != "" {
		return false
	}
	for seed := range uint64(orders) {
		want, err := reordered(draw.NewSource(seed), in, volcanoref.Deserved)
		if err == nil && entitlementsWithin(got.Out, want, tolerance, tolerance) == nil {
			return true
		}
	}
	return false
}

// reordered asks about the queues in a drawn order, and puts the answer back in theirs.
func reordered(s *draw.Source, in deservedIn, ask func(deservedIn) (deservedOut, error)) (deservedOut, error) {
	places := draw.Shuffled(s, lists.Indices(len(in.Queues)))
	shuffled := deservedIn{Total: in.Total, Queues: make([]volcanoref.Claim, len(places))}
	for i, place := range places {
		shuffled.Queues[place] = in.Queues[i]
	}
	out, err := ask(shuffled)
	if err != nil || len(out.Deserved) != len(places) {
		return out, err
	}
	return deservedOut{Deserved: lists.At(out.Deserved, places)}, nil
}
