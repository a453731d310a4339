// Package drf is dominant resource fairness, as in Volcano's DRF plugin. A
// job's share is the largest fraction that it holds of any one resource, and
// the job with the lowest share is served first.
//
// Start with a [Pool], the cluster's total of each resource. It turns maps into
// vectors, and gives the share of one vector or of thousands at once. A [Ledger]
// keeps the shares of jobs and namespaces current through a scheduling cycle,
// orders them, and says whose tasks may be preempted. A [Filler] divides a pool
// among jobs by progressive filling. docs/kernels/drf.md defines them.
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
// A Pool and a [Task] never change, so goroutines may share them. A Ledger or a
// Filler belongs to one goroutine at a time.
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
	columns   resource.Columns
	resources []drfasm.Resource
	divisors  []float64 // the totals, with +Inf for each 0
	empty     []int     // the columns whose total is 0
	set       isa.Set
}

// NewPool returns the pool of the given totals. A total of +Inf makes a resource
// free: it is accounted for, but adds to no share. A total of 0 makes any use of
// a resource a share of at least 1.
//
// It refuses a total that is negative or NaN with [kernels.ErrOutOfRange], and more
// than [kernels.MaxResources] of them with [kernels.ErrTooLarge].
//
// Pass [isa.Best] as set, unless the point is to test or time one path. A set
// that this processor or build lacks is refused with [isa.ErrUnavailable].
func NewPool(total map[string]float64, set isa.Set) (*Pool, error) {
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
	p := &Pool{columns: columns, set: set}
	for _, name := range names {
		if math.IsNaN(total[name]) || total[name] < 0 {
			return nil, fmt.Errorf("%w: a total of %v of resource %q", kernels.ErrOutOfRange, total[name], name)
		}
		p.addColumn(name, total[name])
	}
	return p, nil
}

func (p *Pool) addColumn(name string, total float64) {
	divisor := total
	if total == 0 {
		divisor = math.Inf(1)
		p.empty = append(p.empty, len(p.resources))
	}
	p.resources, p.divisors = append(p.resources, resourceOf(name, total)), append(p.divisors, divisor)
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

// Columns returns the pool's columns. Use them with [resource.Append] to make
// vectors in memory of your own, or from maps with another type of key.
func (p *Pool) Columns() resource.Columns { return p.columns }

// Name returns the name of a column, or "" for column -1.
func (p *Pool) Name(column int) string { return p.columns.Name(column) }

// Vector returns a new vector of the given amounts. It refuses, with
// [kernels.ErrOutOfRange], a resource that the pool lacks and an amount that is
// negative or not finite.
func (p *Pool) Vector(amounts map[string]float64) ([]float64, error) {
	vector, err := resource.Append(nil, p.columns, amounts)
	if err == nil {
		err = p.check(vector)
	}
	if err != nil {
		return nil, err
	}
	return vector, nil
}

// check refuses a vector that must not enter any state. A short vector is in
// order: the amounts that it lacks are 0.
func (p *Pool) check(vector []float64) error {
	if len(vector) > len(p.resources) {
		return fmt.Errorf("%w: %d amounts for %d resources", kernels.ErrOutOfRange, len(vector), len(p.resources))
	}
	for r, amount := range vector {
		if math.IsNaN(amount) || amount < 0 || amount > math.MaxFloat64 {
			return fmt.Errorf("%w: %v of resource %q", kernels.ErrOutOfRange, amount, p.Name(r))
		}
	}
	return nil
}

// These are made ahead, so that refusing does not allocate.
var (
	errTooManyJobs       = tooMany("jobs or namespaces")
	errTooManyCandidates = tooMany("candidates")
	errTooManyTasks      = tooMany("tasks fit")
)

func tooMany(what string) error {
	return fmt.Errorf("%w: more than MaxItems (%d) %s", kernels.ErrTooLarge, kernels.MaxItems, what)
}
