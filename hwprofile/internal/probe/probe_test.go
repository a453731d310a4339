package probe

import (
	"testing"
	"unsafe"

	"github.com/schedkern/schedkern/kernels/isa"
)

// A ceiling is only as true as the count of work behind it.
func TestDivideDoesTheDivisionsThatItCounts(t *testing.T) {
	const numerator = 7.3
	for _, set := range isa.Available() {
		for rounds := range 4 {
			var got, want quotients
			for i := range got {
				got[i] = 1.1 + float64(i)
			}
			want = got
			width := divide(set, &got, numerator, rounds)
			for range rounds {
				for i := range width {
					want[i] = numerator / want[i]
				}
			}
			if got != want {
				t.Errorf("%v, %d rounds: got %v, want %v", set, rounds, got, want)
			}
			if n := Divide(set, rounds); n != width*rounds {
				t.Errorf("%v, %d rounds: counted %d divisions, want %d", set, rounds, n, width*rounds)
			}
		}
	}
}

func TestReadReadsTheBytesThatItCounts(t *testing.T) {
	for size, wantSize := range map[int]int{0: 512, 512: 512, 1500: 1024, 1 << 16: 1 << 16} {
		b := NewBuffer(size)
		if address := uintptr(unsafe.Pointer(&b.words[0])); address%64 != 0 {
			t.Errorf("a buffer of %d bytes starts at %#x, inside a cache line", size, address)
		}
		var want uint64
		for _, w := range b.words {
			want += w
		}
		for _, set := range isa.Available() {
			if n, got := b.Read(set, 3), sink.Load(); n != 3*wantSize || got != 3*want {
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
