package yarn

import (
	"math/bits"
	"math/rand/v2"
	"testing"
)

// countingQueue returns a full queue, and its count of comparisons. All shares and
// starts are equal, so no comparison ends before the tie-break, which counts it.
// An application still moves to the back or the front as its demand goes or comes.
func countingQueue(t *testing.T, n int) (*Queue, *int) {
	apps := make([]App, n)
	for i, seq := range rand.New(rand.NewPCG(1, 1)).Perm(n) {
		apps[i] = App{Pending: 1, Seq: int64(seq)}
	}
	q, err := NewQueue(weighted, apps)
	if err != nil {
		t.Fatal(err)
	}
	for i := range apps {
		_ = q.Add(i)
	}
	q.Head()
	return q, &q.tieBreaks
}

func TestComparisonsGrowLogarithmically(t *testing.T) {
	for _, n := range []int{1_000, 100_000} {
		q, count := countingQueue(t, n)
		if *count < n-1 || *count > 2*n {
			t.Errorf("n = %d: %d comparisons to build, want from n-1 to 2n", n, *count)
		}
		// One scan of a block, and one path through the tournament.
		least, most := bits.Len(uint(n)), blockSize+bits.Len(uint(n/blockSize))
		random := rand.New(rand.NewPCG(2, 2))
		for name, pick := range map[string]func() int{"the head": q.Head, "any member": func() int { return random.IntN(n) }} {
			worst := 0
			for range 500 {
				i := pick()
				*count = 0
				_, pending, _ := q.Memory(i)
				_ = q.Update(i, 0, 1-pending)
				q.Head()
				worst = max(worst, *count)
			}
			t.Logf("n = %d: at most %d comparisons to update %s", n, worst, name)
			if worst < least || worst > most {
				t.Errorf("n = %d: %d comparisons to update %s, want from %d to %d", n, worst, name, least, most)
			}
		}
	}
}

func TestListingLeavesHeadNothingToDo(t *testing.T) {
	q, count := countingQueue(t, 100)
	first := q.AppendOrder(nil)[0]
	*count = 0
	if head := q.Head(); head != first || *count > 0 {
		t.Errorf("head %d after %d comparisons, want %d after none", head, *count, first)
	}
}

func TestNothingAllocates(t *testing.T) {
	const n = 100
	q, _ := countingQueue(t, n)
	list := make([]int, 0, n)
	// One run, so that even a single allocation shows.
	allocations := testing.AllocsPerRun(1, func() {
		q.Reset()
		for i := range 3 * n {
			_ = q.Add(i % n)
			_ = q.Update(i%n, int64(i), 7)
			_ = q.Remove(i / 3 % 7)
			_ = q.Set(i, -1, 0)
			_ = q.Mark(i)
			weighted.Compare(&App{Used: 1}, &App{Used: int64(i)})
		}
		q.AppendPreemptionOrder(list)
		q.AppendFirst(list, 3)
	})
	if allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}
