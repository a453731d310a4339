//go:build !purego

package drfasm

import "github.com/schedkern/schedkern/kernels/isa"

// Raise runs this loop over as many whole vectors as shares has, and returns how
// many elements that was:
//
//	if fraction := held[i] / total; fraction > shares[i] {
//		shares[i] = fraction
//	}
func Raise(set isa.Set, shares, held []float64, total float64) (done int) {
	switch set {
	case isa.AVX2:
		done = len(shares) &^ 3
		raiseAVX2(shares[:done], held[:done], total)
	case isa.AVX512:
		done = len(shares) &^ 7
		raiseAVX512(shares[:done], held[:done], total)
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
func raiseAVX2(shares, held []float64, total float64)

//go:noescape
func raiseAVX512(shares, held []float64, total float64)

//go:noescape
func giveAVX2(tables *Tables, request *float64, a, b int)

//go:noescape
func takeAVX2(tables *Tables, request *float64, a, b int) (ok bool)

//go:noescape
func lowerAVX2(tables *Tables, first *Task, kept []float64, level int, exempt int32) (ok bool)
