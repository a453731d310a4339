// Package drf is dominant resource fairness, as in Volcano's DRF plugin. A
// job's share is the largest fraction that it holds of any one resource, and
// the job with the lowest share is served first. A [Rule] says which Volcano:
// that of 2020, on which the package was founded, or today's.
//
// Start with a [Pool], the cluster's total of each resource. It turns maps into
// vectors, and gives the share of one vector or of thousands at once. A [Ledger]
// keeps the shares of jobs and namespaces current through a scheduling cycle,
// orders them, and says whose tasks may be preempted. A [Filler] divides a pool
// among jobs by progressive filling. docs/kernels/drf.md defines them.
//
// A scheduler keeps one Pool and one Ledger, and gives them each cycle's snapshot
// with [Pool.Load] and [Ledger.Load].
//
// Amounts are in Volcano's units: millicores of "cpu", bytes of "memory", and
// thousandths of any other resource. The units matter only to the tolerance of
// [Ledger.Deallocate] and [Ledger.AppendVictims].
//
// # Algorithm
//
// A share is one division for each resource and a maximum, on dense vectors. A
// Ledger stores the share of every job and namespace, updates the two that an
// event touches, and orders jobs by a radix sort of the shares' bits. A Filler
// keeps the jobs in a binary heap by share.
//
// # Goroutines
//
// Goroutines may share a Pool and a [Task], as long as none loads them. A Ledger,
// a [TaskList] or a Filler belongs to one goroutine at a time.
package drf

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/drf/internal/drfasm"
	"github.com/schedkern/schedkern/kernels/isa"
	"github.com/schedkern/schedkern/kernels/resource"
)

const (
	cpu    = "cpu"
	memory = "memory"
)

// A Pool is the total of each resource that jobs compete for.
//
// Its methods take vectors: slices with an amount for each column. The columns
// are in the order that breaks ties between resources: "cpu" and "memory" if the
// pool has them, then the others by name.
type Pool struct {
	columns resource.Columns
	rule    Rule
	set     isa.Set

	totals    []float64
	resources []drfasm.Resource // with the totals that the rule counts
	divisors  []float64         // those, with +Inf for each 0
	empty     []int             // the columns in which they are 0
}

// NewPool is [Rule.NewPool] for [Volcano2020]. For today's Volcano, call
// Volcano2026.NewPool.
func NewPool(total map[string]float64, set isa.Set) (*Pool, error) {
	return Volcano2020.NewPool(total, set)
}

// NewPool returns the pool of the given totals, under the rule. A total of +Inf
// makes a resource free: it is accounted for, but adds to no share.
//
// It refuses a total that is negative or NaN with [kernels.ErrOutOfRange], and more
// than [kernels.MaxResources] of them with [kernels.ErrTooLarge].
//
// Pass [isa.Best] as set, unless the point is to test or time one path. A set
// that this processor or build lacks is refused with [isa.ErrUnavailable].
func (rule Rule) NewPool(total map[string]float64, set isa.Set) (*Pool, error) {
	if rule != Volcano2020 && rule != Volcano2026 {
		return nil, fmt.Errorf("%w: rule %d", kernels.ErrOutOfRange, rule)
	}
	set, err := set.Resolve()
	if err != nil {
		return nil, err
	}
	names := slices.SortedFunc(maps.Keys(total), func(a, b string) int {
		return cmp.Or(cmp.Compare(tieRank(a), tieRank(b)), cmp.Compare(a, b))
	})
	columns, err := resource.NewColumns(names...)
	if err != nil {
		return nil, err
	}
	n := len(names)
	p := &Pool{columns: columns, rule: rule, set: set, totals: make([]float64, n), divisors: make([]float64, n), empty: make([]int, 0, n)}
	for r, name := range names {
		p.totals[r], p.resources = total[name], append(p.resources, rule.tolerance(name))
	}
	if err := p.Load(p.totals); err != nil {
		return nil, err
	}
	return p, nil
}

// Load replaces the totals with a vector, and keeps the columns and the rule. A
// [Ledger] or a [Filler] keeps the totals that it was loaded with.
//
// It refuses, with [kernels.ErrOutOfRange], a total that is negative or NaN and more
// totals than columns. All resources are then free, so that every share is 0.
func (p *Pool) Load(total []float64) error {
	if len(total) > len(p.totals) {
		return p.refuse(p.check(total))
	}
	p.empty = p.empty[:0]
	for r := range p.totals {
		amount := at(total, r, 0)
		if math.IsNaN(amount) || amount < 0 {
			return p.refuse(fmt.Errorf("%w: a total of %v of resource %q", kernels.ErrOutOfRange, amount, p.Name(r)))
		}
		p.setTotal(r, amount)
	}
	return nil
}

func (p *Pool) refuse(err error) error {
	p.empty = p.empty[:0]
	for r := range p.totals {
		p.setTotal(r, math.Inf(1))
	}
	return err
}

func (p *Pool) setTotal(r int, total float64) {
	counted := p.rule.counted(total)
	p.totals[r], p.resources[r].Total, p.divisors[r] = total, counted, counted
	if counted == 0 {
		p.divisors[r], p.empty = math.Inf(1), append(p.empty, r)
	}
}

// copyFrom makes p a copy of another pool, in its own memory.
func (p *Pool) copyFrom(other *Pool) error {
	if other == nil {
		return fmt.Errorf("%w: no pool", kernels.ErrOutOfRange)
	}
	*p = Pool{
		columns: other.columns, rule: other.rule, set: other.set,
		totals:    append(p.totals[:0], other.totals...),
		resources: append(p.resources[:0], other.resources...),
		divisors:  append(p.divisors[:0], other.divisors...),
		empty:     append(slices.Grow(p.empty[:0], len(other.totals)), other.empty...),
	}
	return nil
}

func tieRank(name string) int {
	switch name {
	case cpu:
		return 0
	case memory:
		return 1
	}
	return 2
}

// Columns returns the pool's columns. Use them with [resource.Load] to make
// vectors in memory of your own, or from maps with another type of key.
func (p *Pool) Columns() resource.Columns { return p.columns }

// Name returns the name of a column, or "" for column -1.
func (p *Pool) Name(column int) string { return p.columns.Name(column) }

// Vector returns a new vector of the given amounts. It refuses, with
// [kernels.ErrOutOfRange], a resource that the pool lacks and an amount that is
// negative or not finite.
func (p *Pool) Vector(amounts map[string]float64) ([]float64, error) {
	vector, err := resource.Load([]float64(nil), p.columns, amounts)
	if err == nil {
		err = p.check(vector)
	}
	if err != nil {
		return nil, err
	}
	return vector, nil
}
