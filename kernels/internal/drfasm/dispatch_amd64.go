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

// Post adds direction·request to the holdings of a task's job and namespace, and
// sets their shares. If any amount would end with its sign bit set, it changes
// nothing and reports not done: overdrafts have rules of their own. It needs AVX2.
func Post(t Task, direction float64) (done bool) {
	return postAVX2(t.Books, t.request, int(t.Job), int(t.Namespace), direction)
}

// Lower walks len(kept) tasks, at least one, from first on. It takes each
// request from the remainder of the task's account, and sets kept to the weighted
// share of what is left. It passes over tasks of other books and of the exempt
// account, and sets NaN for them. If a remainder ever has its sign bit set, it
// reports not done, and remainders and kept mean nothing. It needs AVX2.
func Lower(books *Books, first *Task, kept []float64, level Level, exempt int32) (done bool) {
	return lowerAVX2(books, first, kept, int(level), exempt)
}

//go:noescape
func raiseAVX2(shares, held []float64, total float64)

//go:noescape
func raiseAVX512(shares, held []float64, total float64)

//go:noescape
func postAVX2(books *Books, request *float64, a, b int, direction float64) (done bool)

//go:noescape
func lowerAVX2(books *Books, first *Task, kept []float64, level int, exempt int32) (done bool)
