package drf

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/schedkern/schedkern/internal/scratch"
	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/order"
)

// A Stop says when progressive filling ends. A job retires when its turn comes
// and its next task does not fit.
type Stop bool

const (
	// WhenAllRetire leaves no room for any job's task.
	WhenAllRetire Stop = false

	// WhenOneRetires may leave room, but no job gains more than a task by lying
	// about its demand.
	WhenOneRetires Stop = true
)

// A Filler divides a pool among jobs that each have endless tasks of one size.
// The zero value is empty, and ready to load.
type Filler struct {
	pool          Pool
	jobs          int
	demands, held []float64 // a vector for each job
	used          []float64
	queue         order.Heap // the jobs that have not retired, by share
}

// NewFiller returns a new filler that has loaded the demands. See [Filler.Load].
func NewFiller(pool *Pool, demands [][]float64) (*Filler, error) {
	f := new(Filler)
	if err := f.Load(pool, len(demands), func(i int) ([]float64, error) { return demands[i], nil }); err != nil {
		return nil, err
	}
	return f, nil
}

// Load gives the filler copies of a pool and of the demand of each job's tasks, as
// package [kernels] describes.
//
// It refuses more than [kernels.MaxItems] jobs with [kernels.ErrTooLarge]. It refuses
// with [kernels.ErrOutOfRange] a demand that is no vector of the pool, and one whose
// share is 0, since that job would be served for ever.
func (f *Filler) Load(pool *Pool, jobs int, demand func(job int) ([]float64, error)) error {
	f.jobs = 0
	if err := cmp.Or(checkCount(jobs, "jobs"), f.pool.copyFrom(pool)); err != nil {
		return err
	}
	f.used = scratch.Resized(f.used, len(pool.totals))
	f.demands, f.held = scratch.Zeroed(f.demands, jobs*len(f.used)), scratch.Resized(f.held, jobs*len(f.used))
	for job := range jobs {
		next, err := demand(job)
		if err == nil {
			err = f.pool.copyChecked(f.row(f.demands, job), next)
		}
		if err == nil && f.pool.share(next) == 0 {
			err = fmt.Errorf("%w: its tasks take no share of the pool", kernels.ErrOutOfRange)
		}
		if err != nil {
			return fmt.Errorf("job %d: %w", job, err)
		}
	}
	f.jobs = jobs
	f.queue.Reset(jobs)
	return nil
}

func (f *Filler) row(table []float64, job int) []float64 {
	return table[job*len(f.used):][:len(f.used)]
}

// AppendCounts fills the empty pool and appends each job's number of tasks to
// dst. The job with the lowest share, the first on a tie, gets the next task.
//
// If more than [kernels.MaxItems] tasks fit, it refuses with
// [kernels.ErrTooLarge] and returns dst at its old length.
func (f *Filler) AppendCounts(dst []int, stop Stop) ([]int, error) {
	f.reset()
	filled := slices.Grow(dst, f.jobs)[:len(dst)+f.jobs]
	counts := filled[len(dst):]
	clear(counts)
	for placed := 0; f.queue.Len() > 0; {
		job := f.queue.Min()
		switch {
		case f.place(job):
			counts[job]++
			if placed++; placed > kernels.MaxItems {
				return dst, errTooManyTasks
			}
		case stop == WhenOneRetires:
			return filled, nil
		default:
			f.queue.Remove(job)
		}
	}
	return filled, nil
}

func (f *Filler) reset() {
	clear(f.held)
	clear(f.used)
	f.queue.Reset(f.jobs)
	for job := range f.jobs {
		f.queue.Set(job, order.FloatKey(0))
	}
}

// place gives a job one more task, if that fits.
func (f *Filler) place(job int) bool {
	demand := f.row(f.demands, job)
	for r, total := range f.pool.totals {
		if f.used[r]+demand[r] > total {
			return false
		}
	}
	for r, amount := range demand {
		f.used[r] += amount
	}
	f.queue.Set(job, order.FloatKey(f.pool.move(f.row(f.held, job), demand, give)))
	return true
}
