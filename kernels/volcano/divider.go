package volcano

import (
	"math"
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

	filling   volcanoasm.Filling // lanes past the last column hold 0
	limits    []volcanoasm.Quad  // for each entitlement, the lesser of request and capability
	idle      []bool             // by queue
	weightSum int64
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
	for k := range d.filling.Pools {
		d.begin(k, total[4*k:min(4*k+4, width)])
	}
	if err := d.fill(); err != nil {
		return dst, err
	}
	dst = slices.Grow(dst, len(d.idle)*width)[:start+len(d.idle)*width]
	for r, p := range d.pools {
		if sum := d.copyColumn(dst[start:], r); p.overcommitted(sum, len(d.idle)) {
			d.relevel(r)
			d.copyColumn(dst[start:], r)
		}
	}
	return dst, nil
}

// entitlement returns a queue's entitlement in column r, which is its lane r%4.
func (d *Divider) entitlement(queue int32, r int) *volcanoasm.Entitlement {
	return &d.filling.Entitlements[int(queue)*len(d.filling.Pools)+r>>2]
}

// begin finds the ceilings in the k-th four columns, and hands out nothing yet.
func (d *Divider) begin(k int, total []int64) {
	entitlements, stride := d.filling.Entitlements, len(d.filling.Pools)
	var g0, g1, g2, g3 float64 // exact up to 2⁵³, which is far above any total
	for i := k; i < len(entitlements); i += stride {
		g := &entitlements[i].Guarantee
		g0, g1, g2, g3 = g0+g[0], g1+g[1], g2+g[2], g3+g[3]
	}
	start := volcanoasm.Pool{Spent: volcanoasm.Quad{negligible, negligible, negligible, negligible}}
	var unpromised volcanoasm.Quad
	for lane, amount := range total {
		p := &d.pools[4*k+lane]
		p.total, p.guaranteed = float64(amount), volcanoasm.Quad{g0, g1, g2, g3}[lane]
		start.Remainder[lane], unpromised[lane] = p.total, max(p.total-p.guaranteed, 0)
		if p.mayRemain {
			start.Spent[lane] = math.Inf(1)
		}
	}
	d.filling.Pools[k] = start
	for i := k; i < len(entitlements); i += stride {
		s, limit := &entitlements[i], &d.limits[i]
		s.Deserved = volcanoasm.Quad{}
		s.Ceiling[0], s.Ceiling[1] = lesser(unpromised[0]+s.Guarantee[0], limit[0]), lesser(unpromised[1]+s.Guarantee[1], limit[1])
		s.Ceiling[2], s.Ceiling[3] = lesser(unpromised[2]+s.Guarantee[2], limit[2]), lesser(unpromised[3]+s.Guarantee[3], limit[3])
	}
}

// lesser is min for floats that are not negative or NaN, which order as their bits do.
// It takes no branch, and is shorter than the built-in.
func lesser(a, b float64) float64 {
	return math.Float64frombits(min(math.Float64bits(a), math.Float64bits(b)))
}

// copyColumn writes the entitlements in column r to the answer, and returns their sum.
func (d *Divider) copyColumn(answer []float64, r int) (sum float64) {
	entitlements, stride, width, lane := d.filling.Entitlements, len(d.filling.Pools), len(d.pools), r&3
	for i := r >> 2; i < len(entitlements); i += stride {
		answer[r] = entitlements[i].Deserved[lane]
		sum += answer[r]
		r += width
	}
	return sum
}
