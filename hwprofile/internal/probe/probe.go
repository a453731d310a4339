// Package probe holds loops that each keep one part of a core as busy as it
// can be. Each returns how much work it did, for the caller to time.
package probe

import (
	"math"
	"sync/atomic"
	"unsafe"

	"github.com/schedkern/schedkern/kernels/isa"
)

const (
	// chains is how many independent operations are in flight: enough for four
	// pipes with a latency of three cycles, and few enough for 16 registers.
	chains = 12

	// blockWords is how many words one turn of a reading loop takes.
	blockWords = 64

	// stretchWords is the most that one round reads: 1 MiB.
	stretchWords = 1 << 17
)

// sink keeps the compiler from dropping a loop whose result nobody reads.
var sink atomic.Uint64

// Cycles runs a chain of instructions that take one cycle each and each wait
// for the last, and returns its length. The operands are registers, since some
// cores fold chains of constants as they rename them.
func Cycles(rounds int) int {
	x, y := sink.Load(), uint64(rounds)
	for range rounds {
		x ^= y
		y += x
		x ^= y
		y += x
		x ^= y
		y += x
		x ^= y
		y += x
		x ^= y
		y += x
		x ^= y
		y += x
		x ^= y
		y += x
		x ^= y
		y += x
	}
	sink.Store(y)
	return 16 * rounds
}

// lanes holds a value for each lane of each chain.
type lanes [chains * 8]float64

// Divide does float64 divisions with an available set, and returns how many.
func Divide(set isa.Set, rounds int) int { return compute(divide, set, math.E, rounds) }

// Arithmetic does float64 additions and multiplications, equally many, with an
// available set, and returns how many in all.
func Arithmetic(set isa.Set, rounds int) int { return compute(addMul, set, 1, rounds) }

func compute(loop func(isa.Set, *lanes, float64, int) int, set isa.Set, operand float64, rounds int) int {
	var v lanes
	for i := range v {
		v[i] = math.Pi + float64(i) // full mantissas: some dividers finish early on round numbers
	}
	width := loop(set, &v, operand, rounds)
	sink.Store(math.Float64bits(v[0]))
	return width * rounds
}

// dividePortable replaces each of the first values x of v by operand/x, rounds
// times over, and returns how many values that is.
func dividePortable(v *lanes, operand float64, rounds int) (width int) {
	a, b, c, d, e, f := v[0], v[1], v[2], v[3], v[4], v[5]
	g, h, i, j, k, l := v[6], v[7], v[8], v[9], v[10], v[11]
	for range rounds {
		a, b, c, d, e, f = operand/a, operand/b, operand/c, operand/d, operand/e, operand/f
		g, h, i, j, k, l = operand/g, operand/h, operand/i, operand/j, operand/k, operand/l
	}
	copy(v[:], []float64{a, b, c, d, e, f, g, h, i, j, k, l})
	return chains
}

// addMulPortable is like dividePortable, but adds operand to the first half of
// the values and multiplies the second half by it.
func addMulPortable(v *lanes, operand float64, rounds int) (width int) {
	a, b, c, d, e, f := v[0], v[1], v[2], v[3], v[4], v[5]
	g, h, i, j, k, l := v[6], v[7], v[8], v[9], v[10], v[11]
	for range rounds {
		a, b, c, d, e, f = a+operand, b+operand, c+operand, d+operand, e+operand, f+operand
		g, h, i, j, k, l = g*operand, h*operand, i*operand, j*operand, k*operand, l*operand
	}
	copy(v[:], []float64{a, b, c, d, e, f, g, h, i, j, k, l})
	return chains
}

// A Buffer is memory to read: whole blocks, starting on a cache line.
type Buffer struct {
	words  []uint64
	unread []uint64 // the end of words
}

// NewBuffer returns a buffer of about size bytes.
func NewBuffer(size int) *Buffer {
	const lineWords = 8
	n := max(size/8/blockWords, 1) * blockWords
	words := make([]uint64, n+lineWords)
	skip := -(uintptr(unsafe.Pointer(&words[0])) / 8) % lineWords
	words = words[skip:][:n]
	// Pages that were never written all map to one page of zeros, which would
	// be read from the cache.
	for i := range words {
		words[i] = uint64(i) * 0x9e3779b97f4a7c15
	}
	return &Buffer{words: words}
}

// Read reads b with an available set, and returns the bytes read. A round is the
// whole of a small buffer, or the next stretch of a large one: a pass over all
// of that would outlast a time slice on a busy machine.
func (b *Buffer) Read(set isa.Set, rounds int) (bytes int) {
	if len(b.words) <= stretchWords {
		sink.Store(sum(set, b.words, rounds))
		return 8 * len(b.words) * rounds
	}
	var total uint64
	for range rounds {
		if len(b.unread) == 0 {
			b.unread = b.words
		}
		n := min(len(b.unread), stretchWords)
		total += sum(set, b.unread[:n], 1)
		b.unread, bytes = b.unread[n:], bytes+8*n
	}
	sink.Store(total)
	return bytes
}

// sumPortable adds up words, which are whole blocks, rounds times over.
func sumPortable(words []uint64, rounds int) uint64 {
	var a, b, c, d uint64
	for range rounds {
		for w := words; len(w) >= 16; w = w[16:] {
			a += w[0] + w[1] + w[2] + w[3]
			b += w[4] + w[5] + w[6] + w[7]
			c += w[8] + w[9] + w[10] + w[11]
			d += w[12] + w[13] + w[14] + w[15]
		}
	}
	return a + b + c + d
}
