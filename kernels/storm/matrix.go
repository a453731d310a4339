package storm

import (
	"github.com/schedkern/schedkern/internal/scratch"
	"github.com/schedkern/schedkern/kernels/isa"
	"github.com/schedkern/schedkern/kernels/storm/internal/stormasm"
)

// quad is how many columns the inner loops take at a time.
const quad = stormasm.Lanes

// width is the length of the package's own vectors, which zeros pad to whole quads.
func (c Columns) width() int { return (c.Len() + quad - 1) / quad * quad }

// A matrix holds padded vectors end to end.
type matrix struct {
	cells []float64
	width int
}

// reset makes m a matrix of zeros, in the same memory if that is large enough.
func (m *matrix) reset(rows, width int) { *m = matrix{scratch.Zeroed(m.cells, rows*width), width} }

func (m *matrix) row(i int) []float64 {
	at := i * m.width
	return m.cells[at : at+m.width : at+m.width]
}

// rows returns the n rows from first on. They share m's memory.
func (m *matrix) rows(first, n int) matrix {
	return matrix{m.cells[first*m.width:][:n*m.width], m.width}
}

// sumInto adds up each column from 0, in row order.
func (m *matrix) sumInto(set isa.Set, total []float64) {
	clear(total)
	for column := 0; column < min(m.width, len(m.cells)); column += quad {
		stormasm.Sum(set, (*stormasm.Quad)(total[column:]), m.cells[column:], m.width, len(m.cells)/m.width)
	}
}

// weighInto gives each of the first rows' sum of products with the weights.
func (m *matrix) weighInto(set isa.Set, sums, weights []float64) {
	clear(sums)
	for column := 0; column < min(m.width, len(m.cells)); column += quad {
		stormasm.Weigh(set, sums, m.cells[column:], m.width, (*stormasm.Quad)(weights[column:]))
	}
}

// fits compares two padded vectors.
func fits(request, free []float64) bool {
	for i := 0; i < len(request); i += quad {
		r, f := request[i:i+quad:i+quad], free[i:i+quad:i+quad]
		if r[0] > f[0] || r[1] > f[1] || r[2] > f[2] || r[3] > f[3] {
			return false
		}
	}
	return true
}
