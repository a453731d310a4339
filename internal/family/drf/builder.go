package drf

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/schedkern/schedkern/internal/family/lists"
	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/drf"
	"github.com/schedkern/schedkern/kernels/drf/drfref"
	"github.com/schedkern/schedkern/kernels/isa"
	"github.com/schedkern/schedkern/kernels/resource"
)

// A builder turns the names of a case into the indices of package drf. It keeps
// the first error, after which its results mean nothing.
type builder struct {
	pool   *drf.Pool
	ledger *drf.Ledger
	err    error

	scratch []float64

	jobs           []drf.Job
	jobIndex       map[string]int
	namespaces     []string
	namespaceIndex map[string]int
}

// newBuilder makes a pool with a column for each resource that a case names. Of
// those that its total does not list, scalars are free and the others are 0.
func (r rule) newBuilder(set isa.Set, total resources, others ...resources) *builder {
	full := sum(others...)
	for name := range full {
		if full[name] = 0; isScalar(name) {
			full[name] = math.Inf(1)
		}
	}
	maps.Copy(full, total)
	pool, err := r.fast.NewPool(full, set)
	if err != nil {
		pool, _ = drf.NewPool(nil, isa.Best) // so that the caller need look at the error only once
	}
	b := &builder{pool: pool, err: err, jobIndex: map[string]int{}, namespaceIndex: map[string]int{}}
	b.check(total) // a case's total must be finite
	return b
}

func (b *builder) fail(err error) { b.err = cmp.Or(b.err, err) }

func (b *builder) vector(amounts resources) []float64 {
	vector, err := b.pool.Vector(amounts)
	b.fail(err)
	return vector
}

// short is vector without the zeros at its end, which a caller may leave off.
func (b *builder) short(amounts resources) []float64 { return lists.TrimZeros(b.vector(amounts)) }

// unchecked returns a vector for a constructor, which must refuse a bad one itself.
// It has no zeros at its end, and is valid until the next call.
func (b *builder) unchecked(amounts resources) []float64 {
	vector, err := resource.Load(b.scratch, b.pool.Columns(), amounts)
	b.fail(err)
	b.scratch = vector
	return lists.TrimZeros(vector)
}

// check refuses amounts that only a sum, or nothing at all, will use.
func (b *builder) check(amounts resources) {
	if len(amounts) > 0 {
		b.vector(amounts)
	}
}

// byColumn returns holdings as [drf.Pool.AppendShares] wants them.
func (b *builder) byColumn(held []resources) [][]float64 {
	columns := make([][]float64, b.pool.Columns().Len())
	for _, h := range held {
		for r, amount := range b.vector(h) {
			columns[r] = append(columns[r], amount)
		}
	}
	return columns
}

func (b *builder) weight(weight *int64) int64 {
	if weight == nil {
		return 0
	}
	if *weight < 0 {
		b.fail(fmt.Errorf("%w: weight %d", kernels.ErrOutOfRange, *weight))
	}
	return *weight
}

func (b *builder) addJob(id, namespace string, held resources) {
	if _, repeated := b.jobIndex[id]; repeated {
		b.fail(errRepeatedJob(id))
	}
	if _, known := b.namespaceIndex[namespace]; !known {
		b.namespaceIndex[namespace] = len(b.namespaces)
		b.namespaces = append(b.namespaces, namespace)
	}
	b.jobIndex[id] = len(b.jobs)
	b.jobs = append(b.jobs, drf.Job{Namespace: b.namespaceIndex[namespace], Held: slices.Clone(b.unchecked(held))})
}

// open makes the ledger of the jobs that were added, and returns the first error.
func (b *builder) open(trackNamespaces bool, weights map[string]int64) error {
	if !trackNamespaces {
		b.namespaces = nil
	}
	namespaces := lists.Map(b.namespaces, func(name string) drf.Namespace { return drf.Namespace{Weight: weights[name]} })
	var err error
	b.ledger, err = drf.NewLedger(b.pool, b.jobs, namespaces)
	return cmp.Or(b.err, err)
}

// task returns a task and its job's index, or the zero task and -1 for a job
// that is not known.
func (b *builder) task(id string, request resources) (drf.Task, int) {
	job, known := b.jobIndex[id]
	if !known {
		b.check(request)
		return drf.Task{}, -1
	}
	task, err := b.ledger.NewTask(job, b.unchecked(request))
	b.fail(err)
	return task, job
}

func checkLimit(count, limit int, name string) error {
	if count > limit {
		return fmt.Errorf("%w: a list, or its dense form, is larger than %s (%d)", kernels.ErrTooLarge, name, limit)
	}
	return nil
}

// checkRows refuses lists of vectors whose dense form would be too large, and
// otherwise returns the first error.
func (b *builder) checkRows(lengths ...int) error {
	rows := slices.Max(lengths)
	return cmp.Or(checkLimit(rows, kernels.MaxItems, "MaxItems"), checkLimit(rows*b.pool.Columns().Len(), drfref.MaxAmounts, "MaxAmounts"), b.err)
}

func errRepeatedJob(id string) error {
	return fmt.Errorf("%w: two jobs have the id %q", kernels.ErrOutOfRange, id)
}

// errOverflow refuses an answer that no case file could hold.
var errOverflow = fmt.Errorf("%w: a share overflows", kernels.ErrOutOfRange)
