//go:build !purego

package drfasm

import (
	"math"

	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/isa"
)

// Shares sets shares[job] to the largest of +0 and each held[r][job] / divisors[r]
// that is not NaN, for as many whole blocks of 8 as shares has. It returns how many
// jobs that was.
//
// It estimates each fraction by a product, and divides only for the largest estimate.
// If a job's two largest are too close to tell apart, its vector is divided in full.
func Shares(set isa.Set, shares []float64, held [][]float64, divisors []float64) (done int) {
	if set < isa.AVX2 || len(held) == 0 || len(shares) < 8 {
		return 0
	}
	// Within these bounds no estimate underflows, so each is good to two roundings.
	const least, greatest, scale = 0x1p-100, 0x1p100, 0x1p200
	var factors [kernels.MaxResources]float64
	for r, divisor := range divisors {
		if divisor < least || divisor > greatest && !math.IsInf(divisor, 1) {
			return 0
		}
		factors[r] = scale / divisor
	}
	done = len(shares) &^ 7
	if set == isa.AVX512 {
		sharesAVX512(shares[:done], held, &divisors[0], &factors[0])
	} else {
		sharesAVX2(shares[:done], held, &divisors[0], &factors[0])
	}
	return done
}

// Give adds a task's request to the holdings of its job and namespace, and sets
// their shares. It needs AVX2.
func Give(b *Tables, t Task) { giveAVX2(b, t.request, int(t.Job), int(b.NamespaceOf[t.Job])) }

// Take is the reverse of [Give]. If that would overdraw either holding by more
// than a [Resource] allows, it changes nothing and reports false.
func Take(b *Tables, t Task) (ok bool) {
	return takeAVX2(b, t.request, int(t.Job), int(b.NamespaceOf[t.Job]))
}

// Lower walks len(kept) tasks, at least one, from first on. It takes each
// request from the remainder of the task's account, and sets kept to the weighted
// share of what is left. It passes over tasks of other ledgers and of the exempt
// account, and sets NaN for them. If [Take] would refuse a request, it reports
// false, and remainders and kept mean nothing. It needs AVX2.
func Lower(tables *Tables, first *Task, kept []float64, level Level, exempt int32) (ok bool) {
	return lowerAVX2(tables, first, kept, int(level), exempt)
}

//go:noescape
func sharesAVX2(shares []float64, held [][]float64, divisors, factors *float64)

//go:noescape
func sharesAVX512(shares []float64, held [][]float64, divisors, factors *float64)

//go:noescape
func giveAVX2(tables *Tables, request *float64, a, b int)

//go:noescape
func takeAVX2(tables *Tables, request *float64, a, b int) (ok bool)

//go:noescape
func lowerAVX2(tables *Tables, first *Task, kept []float64, level int, exempt int32) (ok bool)
