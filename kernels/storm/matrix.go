package storm

// A matrix holds vectors end to end.
type matrix struct {
	cells []float64
	width int
}

func newMatrix(rows, width int) matrix { return matrix{make([]float64, rows*width), width} }

func (m *matrix) row(i int) []float64 { return m.cells[i*m.width:][:m.width] }

// rows returns the n rows from first on. They share m's memory.
func (m *matrix) rows(first, n int) matrix {
	return matrix{m.cells[first*m.width:][:n*m.width], m.width}
}

// quad is how many columns the loops below take at a time. Their additions then
// overlap, and they share one bounds check.
const quad = 4

// sumInto adds up each column from 0, in row order.
func (m *matrix) sumInto(total []float64) {
	cells, width, column := m.cells, m.width, 0
	for ; column+quad <= width; column += quad {
		var a, b, c, d float64
		for at := column; at < len(cells); at += width {
			q := cells[at : at+quad : at+quad]
			a, b, c, d = a+q[0], b+q[1], c+q[2], d+q[3]
		}
		*(*[quad]float64)(total[column:]) = [quad]float64{a, b, c, d}
	}
	for ; column < width; column++ {
		sum := 0.0
		for at := column; at < len(cells); at += width {
			sum += cells[at]
		}
		total[column] = sum
	}
}

// weighInto gives each row's sum of products with the weights, in no fixed order.
func (m *matrix) weighInto(sums, weights []float64) {
	clear(sums)
	cells, width, column := m.cells, m.width, 0
	for ; column+quad <= width; column += quad {
		a, b, c, d := weights[column], weights[column+1], weights[column+2], weights[column+3]
		for i, at := 0, column; i < len(sums); i, at = i+1, at+width {
			q := cells[at : at+quad : at+quad]
			sums[i] += q[0]*a + q[1]*b + q[2]*c + q[3]*d
		}
	}
	for ; column < width; column++ {
		w := weights[column]
		for i := range sums {
			sums[i] += cells[i*width+column] * w
		}
	}
}
