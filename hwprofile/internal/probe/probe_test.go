package probe

import (
	"slices"
	"testing"
	"unsafe"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/schedkern/schedkern/kernels/isa"
)

// A ceiling is only as true as the count of work behind it.
func TestLoopsDoTheOperationsThatTheyCount(t *testing.T) {
	const operand, rounds = 7.3, 3
	for name, c := range map[string]struct {
		loop          func(isa.Set, *lanes, float64, int) int
		counted       func(isa.Set, int) int
		first, second float64 // what becomes of 2 in either half of the values
	}{
		"divide": {divide, Divide, operand / 2, operand / 2},
		"addMul": {addMul, Arithmetic, 2 + rounds*operand, 2 * operand * operand * operand},
	} {
		for _, set := range isa.Available() {
			got := lanes(slices.Repeat([]float64{2}, len(lanes{})))
			want := got
			width := c.loop(set, &got, operand, rounds)
			for i := range width / 2 {
				want[i], want[width/2+i] = c.first, c.second
			}
			if diff := cmp.Diff(want, got, cmpopts.EquateApprox(1e-12, 0)); diff != "" {
				t.Errorf("%s, %v (-want +got):\n%s", name, set, diff)
			}
			if n := c.counted(set, rounds); n != width*rounds {
				t.Errorf("%s, %v: counted %d operations, want %d", name, set, n, width*rounds)
			}
		}
	}
}

func TestReadReadsTheBytesThatItCounts(t *testing.T) {
	const large = 8*stretchWords + 512
	for _, c := range []struct{ size, wantSize, rounds int }{ // rounds makes three passes
		{0, 512, 3}, {512, 512, 3}, {1500, 1024, 3}, {1 << 16, 1 << 16, 3}, {large, large, 6},
	} {
		size, wantSize := c.size, c.wantSize
		b := NewBuffer(size)
		if address := uintptr(unsafe.Pointer(&b.words[0])); address%64 != 0 {
			t.Errorf("a buffer of %d bytes starts at %#x, inside a cache line", size, address)
		}
		var want uint64
		for _, w := range b.words {
			want += w
		}
		for _, set := range isa.Available() {
			if n, got := b.Read(set, c.rounds), sink.Load(); n != 3*wantSize || got != 3*want {
				t.Errorf("%v, size %d: read %d bytes with sum %d, want %d and %d", set, size, n, got, 3*wantSize, 3*want)
			}
		}
	}
}

func TestCyclesRunsTheChainThatItCounts(t *testing.T) {
	const rounds = 5
	x, y := sink.Load(), uint64(rounds)
	for range Cycles(rounds) / 2 {
		x ^= y
		y += x
	}
	if got := sink.Load(); got != y {
		t.Errorf("the chain ends at %d, want %d", got, y)
	}
}
