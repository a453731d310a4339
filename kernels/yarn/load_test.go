package yarn_test

import (
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/internal/check"
	"github.com/schedkern/schedkern/kernels/yarn"
)

// loadSeqs loads n applications that differ only in the given Seq.
func loadSeqs(q *yarn.Queue, n int, seq func(i int) (int64, error)) error {
	return q.Load(yarn.Policy{}, n, func(i int) (used, pending int64, s yarn.Submission, err error) {
		s.Seq, err = seq(i)
		return 0, 0, s, err
	})
}

func wantEmpty(t *testing.T, q *yarn.Queue) {
	t.Helper()
	_, _, err := q.Memory(0)
	for _, err := range []error{err, q.Add(0), q.Remove(0), q.Set(0, 0, 0), q.Update(0, 0, 0), q.Mark(0), q.Unregister(0)} {
		check.Is(t, "application 0", err, yarn.ErrUnknownApp)
	}
	for range 2 {
		listed := q.AppendPreemptionOrder(q.AppendOrder(q.AppendFirst(nil, 1)))
		if q.Len() != 0 || q.Contains(0) || q.Head() != -1 || len(listed) > 0 {
			t.Errorf("%d members, head %d, listed %v", q.Len(), q.Head(), listed)
		}
		q.Reset()
	}
}

func TestZeroQueue(t *testing.T) {
	wantEmpty(t, new(yarn.Queue))

	var q yarn.Queue
	first, second := check.Must(q.Register(yarn.App{Seq: 1})), check.Must(q.Register(yarn.App{Seq: 2}))
	if err := errors.Join(q.Add(first, second), q.Set(first, 9, 0)); err != nil || q.Head() != first {
		t.Errorf("head %d, error %v; want %d, which was never marked", q.Head(), err, first)
	}
}

func TestRefusedLoadLeavesNoApplication(t *testing.T) {
	for name, c := range map[string]struct {
		seqs []int64
		fail error // at the last
		want error
	}{
		"bad number":           {seqs: []int64{1, 2, -1}, want: kernels.ErrOutOfRange},
		"repeat of the last":   {seqs: []int64{1, 2, 2}, want: yarn.ErrDuplicateApp},
		"repeat of the first":  {seqs: []int64{1, 2, 1}, want: yarn.ErrDuplicateApp},
		"bad after a repeat":   {seqs: []int64{1, 1, -1}, want: kernels.ErrOutOfRange},
		"the caller's refusal": {seqs: []int64{1, 2, 3}, fail: io.EOF, want: io.EOF},
	} {
		q := fullQueue(t, 20)
		err := loadSeqs(q, 3, func(i int) (int64, error) { return c.seqs[i], []error{nil, nil, c.fail}[i] })
		if !errors.Is(err, c.want) || !strings.HasPrefix(err.Error(), "application 2: ") {
			t.Errorf("%s: error %v, want %v for application 2", name, err, c.want)
		}
		wantEmpty(t, q)
	}
	check.Is(t, "negative count", loadSeqs(new(yarn.Queue), -1, nil), kernels.ErrOutOfRange)
}

func TestLoadingAgainDoesNotAllocate(t *testing.T) {
	q, n := fullQueue(t, 3000), 3000
	allocations := testing.AllocsPerRun(1, func() {
		for _, size := range []int{n / 3, 0, n} {
			// The first run, which is not counted, has only ascending numbers.
			if err := loadSeqs(q, size, func(i int) (int64, error) { return int64(i ^ (3000 - n)), nil }); err != nil {
				t.Error(err)
			}
		}
		n--
	})
	if allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}
