package replay

import (
	"math"
	"slices"

	"github.com/schedkern/schedkern/kernels/frag"
)

// samples holds the state after each arrival. The roundings and the order of
// summing are those of the paper's logs and its Python analysis; the published
// digits depend on all of them.
type samples struct {
	gpus                          float64
	bin                           []int // the arrived load in percent, which never falls
	allocation, fragmented, ratio []float64
}

func (s *samples) reset(gpus, arrivals int) {
	s.gpus, s.bin = float64(gpus), slices.Grow(s.bin[:0], arrivals)
	for _, values := range []*[]float64{&s.allocation, &s.fragmented, &s.ratio} {
		*values = slices.Grow((*values)[:0], arrivals)
	}
}

func (s *samples) add(arrived, allocated int64, fragmented float64) {
	fragmented = max(fragmented, 0) // a running sum may stray below
	ratio := 0.0
	if idle := float64(frag.Whole*s.gpus) - float64(allocated); idle > 0 {
		ratio = 100 * fragmented / idle
	}
	s.bin = append(s.bin, int(math.RoundToEven(float64(arrived)/s.gpus/10)))
	s.allocation = append(s.allocation, printed(float64(allocated)/s.gpus/10))
	s.fragmented = append(s.fragmented, printed(fragmented))
	s.ratio = append(s.ratio, printed(ratio))
}

func (s *samples) curves(load int) (allocation, fragmentation, ratio []float64) {
	first := func(bin int) int {
		i, _ := slices.BinarySearch(s.bin, bin)
		return i
	}
	allocation, fragmentation, ratio = make([]float64, load+1), make([]float64, load+1), make([]float64, load+1)
	for bin := range load + 1 {
		lo, hi := first(bin), first(bin+1)
		if lo == hi {
			lo, hi = first(bin-1), first(bin+2)
		}
		mean := func(values []float64) float64 { return pairwiseSum(values[lo:hi]) / float64(hi-lo) }
		allocation[bin] = nearest(mean(s.allocation))
		fragmentation[bin] = nearest(100 * mean(s.fragmented) / frag.Whole / s.gpus)
		ratio[bin] = mean(s.ratio)
	}
	return allocation, fragmentation, ratio
}

// printed returns x as it reads back after printing with two decimals. The
// rounded product decides unless it is a tie, and then its exact error does.
func printed(x float64) float64 {
	product := float64(x * 100)
	hundredths := math.RoundToEven(product)
	if math.Abs(product-hundredths) == 0.5 {
		if lost := math.FMA(x, 100, -product); lost != 0 {
			hundredths = product + math.Copysign(0.5, lost)
		}
	}
	return hundredths / 100
}

// nearest is NumPy's rounding to two decimals.
func nearest(x float64) float64 { return math.RoundToEven(x*100) / 100 }

// pairwiseSum adds in NumPy's order.
func pairwiseSum(values []float64) (sum float64) {
	const lanes, block = 8, 128
	if len(values) > block {
		half := len(values) / 2 &^ (lanes - 1)
		return pairwiseSum(values[:half]) + pairwiseSum(values[half:])
	}
	var s [lanes]float64
	whole := len(values) &^ (lanes - 1)
	for i, v := range values[:whole] {
		s[i%lanes] += v
	}
	sum = ((s[0] + s[1]) + (s[2] + s[3])) + ((s[4] + s[5]) + (s[6] + s[7]))
	for _, v := range values[whole:] {
		sum += v
	}
	return sum
}
