package drf

import (
	"cmp"
	"math"
	"slices"

	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/drf/internal/drfasm"
)

// Share returns the largest fraction of any resource that held has, and the
// first column with that fraction. A share of 0 comes with column -1. Amounts
// that held lacks are 0, and amounts past the pool's last column are free.
func (p *Pool) Share(held []float64) (share float64, dominant int) {
	dominant = -1
	consider := func(r int, fraction float64) {
		if fraction > share {
			share, dominant = fraction, r
		}
	}
	divisors := p.divisors[:min(len(p.divisors), len(held))]
	held, r := held[:len(divisors)], 0
	for ; r < len(divisors)-3; r += 4 { // unrolled, since the loop costs more than its divisions
		consider(r, held[r]/divisors[r])
		consider(r+1, held[r+1]/divisors[r+1])
		consider(r+2, held[r+2]/divisors[r+2])
		consider(r+3, held[r+3]/divisors[r+3])
	}
	for ; r < len(divisors); r++ {
		consider(r, held[r]/divisors[r])
	}
	for _, r := range p.empty {
		if r < len(held) && held[r] != 0 && (share < 1 || share == 1 && r < dominant) {
			return 1, r
		}
	}
	return share, dominant
}

func (p *Pool) share(held []float64) float64 {
	share, _ := p.Share(held)
	return share
}

// Compare orders two jobs by the shares of their holdings: -1 if a is served
// first, 1 if b is, and 0 on a tie.
func (p *Pool) Compare(a, b []float64) int { return cmp.Compare(p.share(a), p.share(b)) }

// CompareWeighted orders two namespaces by share divided by weight: -1 if a is
// served first, 1 if b is, and 0 on a tie. A weight below 1 counts as 1.
func (p *Pool) CompareWeighted(a []float64, weightA int64, b []float64, weightB int64) int {
	return cmp.Compare(p.share(a)/divisor(weightA), p.share(b)/divisor(weightB))
}

func divisor(weight int64) float64 { return float64(max(weight, 1)) }

// sharesBlock is how many shares are finished at a time, so that they stay in
// the first-level cache from one resource to the next.
const sharesBlock = 1024

// AppendShares appends the shares of many jobs to dst, with the same bits as
// [Pool.Share]. The holdings come by resource, as vector instructions want them:
// held[column][job]. Unless there is a slice for each column, all of one length,
// it refuses with [kernels.ErrOutOfRange].
func (p *Pool) AppendShares(dst []float64, held [][]float64) ([]float64, error) {
	jobs := 0
	if len(held) > 0 {
		jobs = len(held[0])
	}
	ragged := slices.ContainsFunc(held, func(amounts []float64) bool { return len(amounts) != jobs })
	if ragged || len(held) != len(p.resources) {
		return dst, kernels.ErrOutOfRange
	}
	dst = slices.Grow(dst, jobs)
	for first := 0; first < jobs; first += sharesBlock {
		shares := dst[len(dst):][:min(sharesBlock, jobs-first)]
		clear(shares)
		for r, resource := range p.resources {
			p.raise(shares, held[r][first:][:len(shares)], resource.Total)
		}
		dst = dst[:len(dst)+len(shares)]
	}
	return dst, nil
}

// raise lifts each share to its job's fraction of one resource, if that is more.
func (p *Pool) raise(shares, held []float64, total float64) {
	held = held[:len(shares)]
	if total == 0 {
		for job, amount := range held {
			if amount != 0 && shares[job] < 1 {
				shares[job] = 1
			}
		}
		return
	}
	for job := drfasm.Raise(p.set, shares, held, total); job < len(shares); job++ {
		// Choosing between bits compiles to a conditional move. A branch would be
		// mispredicted whenever jobs differ in their dominant resource.
		share, fraction := shares[job], held[job]/total
		larger, candidate := math.Float64bits(share), math.Float64bits(fraction)
		if fraction > share {
			larger = candidate
		}
		shares[job] = math.Float64frombits(larger)
	}
}
