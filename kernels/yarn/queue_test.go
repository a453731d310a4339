package yarn_test

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/internal/check"
	"github.com/schedkern/schedkern/kernels/yarn"
)

// fullQueue returns a queue whose n members are in index order.
func fullQueue(t *testing.T, n int) *yarn.Queue {
	t.Helper()
	apps := make([]yarn.App, n)
	for i := range apps {
		apps[i] = yarn.App{Used: int64(i), Seq: int64(i)}
	}
	q, err := yarn.NewQueue(yarn.Policy{}, apps)
	for i := range apps {
		err = errors.Join(err, q.Add(i))
	}
	if err != nil {
		t.Fatal(err)
	}
	return q
}

func TestNewQueueHasNoHead(t *testing.T) {
	q, err := yarn.NewQueue(yarn.Policy{}, []yarn.App{{Seq: 0}, {Seq: 1}})
	if err != nil {
		t.Fatal(err)
	}
	if head := q.Head(); head != -1 {
		t.Errorf("head %d", head)
	}
}

func TestUnknownIndicesAreRefused(t *testing.T) {
	q := fullQueue(t, 3)
	if err := q.Unregister(1); err != nil {
		t.Fatal(err)
	}
	for _, want := range [][]int{{0, 2}, {}} {
		for _, i := range []int{-1, 1, 3, 15, 16, math.MaxInt, math.MinInt} {
			_, _, err := q.Memory(i)
			for call, err := range []error{err, q.Add(i), q.Remove(i), q.Set(i, 0, 0), q.Update(i, 0, 0), q.Mark(i), q.Unregister(i)} {
				if !errors.Is(err, yarn.ErrUnknownApp) || q.Contains(i) {
					t.Errorf("index %d, call %d: error %v, member %t", i, call, err, q.Contains(i))
				}
			}
		}
		if got := q.AppendOrder(nil); !slices.Equal(got, want) {
			t.Errorf("order %v, want %v", got, want)
		}
		q.Reset() // which must not bring the vacant indices to life
	}
}

func TestAddTakesAllOrNone(t *testing.T) {
	const freed = 3
	for _, unknown := range []int{-1, freed, 5} {
		q := fullQueue(t, 5)
		q.Reset()
		if unknown == freed {
			_ = q.Unregister(freed)
		}
		if err := q.Add(2, 1, unknown, 0); !errors.Is(err, yarn.ErrUnknownApp) || q.Len() != 0 {
			t.Errorf("index %d: %d members, error %v", unknown, q.Len(), err)
		}
		if err := q.Add(4, 1, 4); err != nil || !slices.Equal(q.AppendOrder(nil), []int{1, 4}) {
			t.Errorf("after index %d: order %v, error %v", unknown, q.AppendOrder(nil), err)
		}
	}
}

func TestRefusedUpdateLeavesNoMark(t *testing.T) {
	q := fullQueue(t, 2)
	if err := q.Set(0, 9, 0); err != nil {
		t.Fatal(err)
	}
	if err := q.Update(0, math.MaxInt64, 1); !errors.Is(err, kernels.ErrOutOfRange) {
		t.Errorf("error %v", err)
	}
	if used, pending, _ := q.Memory(0); used != 9 || pending != 0 || q.Head() != 0 {
		t.Errorf("live values %d and %d, head %d", used, pending, q.Head())
	}
}

func TestMarkDoesNotOutliveMembership(t *testing.T) {
	for name, leave := range map[string]func(*yarn.Queue){
		"Reset":  (*yarn.Queue).Reset,
		"Remove": func(q *yarn.Queue) { _ = q.Remove(0) },
	} {
		q := fullQueue(t, 2)
		err := q.Mark(0)
		leave(q)
		if err := errors.Join(err, q.Add(0), q.Add(1), q.Set(0, 9, 0)); err != nil || q.Head() != 0 {
			t.Errorf("after %s: head %d, error %v", name, q.Head(), err)
		}
	}
}

func TestRegister(t *testing.T) {
	q := fullQueue(t, 2)
	for app, want := range map[yarn.App]error{{Seq: 1}: yarn.ErrDuplicateApp, {Seq: -1}: kernels.ErrOutOfRange} {
		if i, err := q.Register(app); i != -1 || !errors.Is(err, want) {
			t.Errorf("Register(%+v) = %d, %v; want %v", app, i, err, want)
		}
	}
	if err := q.Unregister(0); err != nil {
		t.Fatal(err)
	}
	for want := range 70 {
		if want == 1 {
			continue
		}
		i, err := q.Register(yarn.App{Seq: int64(want)})
		if i != want || err != nil || q.Contains(i) {
			t.Fatalf("Register = %d, %v; want %d, not yet a member", i, err, want)
		}
	}
}

// Growing plays every match again, some with the minimum that a block had before a removal.
func TestGrowingDoesNotBringBackAMember(t *testing.T) {
	var q yarn.Queue
	for i := range 32 {
		_ = q.Add(check.Must(q.Register(yarn.App{Used: int64(i % 16), Seq: int64(i)})))
	}
	q.Head()
	_ = q.Remove(0)
	check.Must(q.Register(yarn.App{Seq: 32}))
	if q.Contains(0) || q.Head() != 16 {
		t.Errorf("the head is %d, and 0 a member: %t", q.Head(), q.Contains(0))
	}
}

func TestAppendsKeepWhatIsThere(t *testing.T) {
	q := fullQueue(t, 3)
	for k, want := range map[int][]int{-1: {9}, 0: {9}, 2: {9, 0, 1}, 4: {9, 0, 1, 2}} {
		if got := q.AppendFirst([]int{9}, k); !slices.Equal(got, want) {
			t.Errorf("the first %d: %v, want %v", k, got, want)
		}
	}
	if got := q.AppendPreemptionOrder([]int{9}); !slices.Equal(got, []int{9, 2, 1, 0}) {
		t.Errorf("preemption: %v", got)
	}
}

func TestLimitOnApplications(t *testing.T) {
	apps := make([]yarn.App, kernels.MaxItems+1)
	for i := range apps {
		apps[i].Seq = int64(i)
	}
	if _, err := yarn.NewQueue(yarn.Policy{}, apps); !errors.Is(err, kernels.ErrTooLarge) {
		t.Errorf("past the limit: error %v", err)
	}
	q, err := yarn.NewQueue(yarn.Policy{}, apps[:kernels.MaxItems])
	if err != nil {
		t.Fatalf("at the limit: error %v", err)
	}
	if i, err := q.Register(apps[kernels.MaxItems]); i != -1 || !errors.Is(err, kernels.ErrTooLarge) {
		t.Errorf("one more: Register = %d, %v", i, err)
	}
}
