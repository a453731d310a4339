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
	greatest, dominant := keyOf(0), -1
	consider := func(r int, fraction float64) {
		if key := keyOf(fraction); key > greatest {
			greatest, dominant = key, r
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
	share = math.Float64frombits(uint64(greatest - keyOf(0)))
	for _, r := range p.empty {
		if r < len(held) && held[r] != 0 && (share < 1 || share == 1 && r < dominant) {
			return 1, r
		}
	}
	return share, dominant
}

// keyOf returns an integer that orders as a fraction above 0 does. A negative one
// or NaN, which wraps around, is below the key of 0. A choice between integers
// needs no branch, which would be mispredicted whenever the dominant resource varies.
func keyOf(fraction float64) int64 {
	const infinityToMax = 1<<52 - 1
	return int64(math.Float64bits(fraction)) + infinityToMax
}

// copyWithShare is copyChecked that also finds the share, in the same pass.
func (p *Pool) copyWithShare(row, vector []float64) (share float64, _ error) {
	if len(vector) > len(p.divisors) || len(p.empty) > 0 { // a refusal, or the rule for a total of 0
		err := p.copyChecked(row, vector)
		return p.share(row), err
	}
	row, divisors := row[:len(vector)], p.divisors[:len(vector)]
	var greatest int64 // no fraction is NaN, so their bits order as they do
	for r, amount := range vector {
		if !isAmount(amount) {
			return 0, p.check(vector)
		}
		row[r], greatest = amount, max(greatest, int64(math.Float64bits(amount/divisors[r])))
	}
	return math.Float64frombits(uint64(greatest)), nil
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
	shares := dst[len(dst):][:jobs]
	for first := drfasm.Shares(p.set, shares, held, p.divisors); first < jobs; first += sharesBlock {
		block := shares[first:min(first+sharesBlock, jobs)]
		clear(block)
		for r, divisor := range p.divisors {
			raise(block, held[r][first:], divisor)
		}
	}
	for _, r := range p.empty {
		for job, amount := range held[r] {
			if amount != 0 && shares[job] < 1 {
				shares[job] = 1
			}
		}
	}
	return dst[:len(dst)+jobs], nil
}

// sharesBlock is how many shares are finished at a time, so that they stay in
// the first-level cache from one resource to the next.
const sharesBlock = 1024

// raise lifts each share to its job's fraction of one resource, if that is more.
func raise(shares, held []float64, divisor float64) {
	held = held[:len(shares)]
	for job, share := range shares {
		// Choosing between bits compiles to a conditional move.
		fraction := held[job] / divisor
		larger, candidate := math.Float64bits(share), math.Float64bits(fraction)
		if fraction > share {
			larger = candidate
		}
		shares[job] = math.Float64frombits(larger)
	}
}
