package volcano

import (
	"slices"

	"github.com/schedkern/schedkern/kernels/isa"
	"github.com/schedkern/schedkern/kernels/resource"
	"github.com/schedkern/schedkern/kernels/volcano/internal/volcanoasm"
)

// negligible is the amount below which Volcano sees nothing.
const negligible = 0.1

// A Divider divides a cluster among the claims of its queues.
//
// As in Volcano, guarantees are handed out in the first round of filling, and
// there is no round unless a queue that is not idle has a weight above 0. So a
// queue of weight 0 gets its guarantee only beside such a queue; otherwise it
// gets 0.
//
// The zero Divider has no columns and no claims.
type Divider struct {
	set   isa.Set
	pools []pool // by column

	weights   []float64 // by queue
	idle      []bool    // by queue
	weightSum int64

	// By four columns, then by queue. Lanes past the last column hold 0.
	entitlements []volcanoasm.Entitlement
	limits       []volcanoasm.Quad // the lesser of request and capability

	round volcanoasm.Round
}

// A pool is one resource while it is divided.
type pool struct {
	zeroIsNoLimit bool // cpu and memory
	mayRemain     bool // pods: what is left of them does not keep the rounds going

	total, guaranteed float64
}

// NewDivider returns a Divider for claims over the columns, with amounts from 0
// to [MaxDividerAmount]. Volcano gives the names "cpu", "memory" and "pods" rules
// of their own; none has to be present. It keeps none of the claims' slices.
// It refuses with [kernels.ErrOutOfRange], or past a limit with [kernels.ErrTooLarge].
func NewDivider(columns resource.Columns, claims []Claim, set isa.Set) (*Divider, error) {
	set, err := set.Resolve()
	if err != nil {
		return nil, err
	}
	d := &Divider{set: set, pools: make([]pool, columns.Len())}
	for r := range d.pools {
		name := columns.Name(r)
		d.pools[r] = pool{zeroIsNoLimit: name == "cpu" || name == "memory", mayRemain: name == "pods"}
	}
	if err := d.Reset(claims); err != nil {
		return nil, err
	}
	return d, nil
}

// AppendDeserved appends each claim's entitlement out of total to dst, as one
// vector after another. It refuses an invalid total with [kernels.ErrOutOfRange],
// and past [MaxSteps] with [kernels.ErrTooLarge]; dst is then returned unchanged.
//
// Unlike Volcano, it never hands out more than the total while the guarantees fit.
func (d *Divider) AppendDeserved(dst []float64, total []int64) ([]float64, error) {
	start, width := len(dst), len(d.pools)
	if len(total) != width || !validVector(total, width, MaxDividerAmount) {
		return dst, badVector("total", width, MaxDividerAmount)
	}
	for r := 0; r < width; r += 4 {
		d.begin(r, total[r:min(r+4, width)])
	}
	if err := d.fill(); err != nil {
		return dst, err
	}
	dst = slices.Grow(dst, len(d.weights)*width)[:start+len(d.weights)*width]
	for r, p := range d.pools {
		if sum := d.copyColumn(dst[start:], r); p.overcommitted(sum, len(d.weights)) {
			d.relevel(r)
			d.copyColumn(dst[start:], r)
		}
	}
	return dst, nil
}

// entitlementsAt returns every queue's entitlement in column r, which is their lane r%4.
func (d *Divider) entitlementsAt(r int) []volcanoasm.Entitlement {
	return d.entitlements[r/4*len(d.weights):][:len(d.weights)]
}

// begin finds the ceilings in up to four columns from first on, and hands out
// nothing yet.
func (d *Divider) begin(first int, total []int64) {
	entitlements := d.entitlementsAt(first)
	limits := d.limits[first/4*len(entitlements):][:len(entitlements)]
	var g0, g1, g2, g3 float64 // exact up to 2⁵³, which is far above any total
	for i := range entitlements {
		g := &entitlements[i].Guarantee
		g0, g1, g2, g3 = g0+g[0], g1+g[1], g2+g[2], g3+g[3]
	}
	var unpromised volcanoasm.Quad
	for lane, amount := range total {
		p := &d.pools[first+lane]
		p.total, p.guaranteed = float64(amount), volcanoasm.Quad{g0, g1, g2, g3}[lane]
		unpromised[lane] = max(p.total-p.guaranteed, 0)
	}
	for i := range entitlements {
		s := &entitlements[i]
		s.Deserved, s.Ceiling = volcanoasm.Quad{}, limits[i]
		for lane := range s.Ceiling {
			if room := unpromised[lane] + s.Guarantee[lane]; room < limits[i][lane] {
				s.Ceiling[lane] = room
			}
		}
	}
}

// copyColumn writes the entitlements in column r to the answer, and returns their sum.
func (d *Divider) copyColumn(answer []float64, r int) (sum float64) {
	entitlements, width, lane := d.entitlementsAt(r), len(d.pools), r&3
	for i := range entitlements {
		answer[r] = entitlements[i].Deserved[lane]
		sum += answer[r]
		r += width
	}
	return sum
}
