package props_test

import (
	"errors"
	"math"
	"math/big"
	"testing"

	"github.com/schedkern/schedkern/internal/ptr"
	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/draw"
)

// shareBy is a dominant share in which each resource counts as of says.
func shareBy(of func(used, total int64) float64) props.Share[props.Usage] {
	return props.Share[props.Usage]{Share: always(func(u props.Usage) (share float64) {
		for name, total := range u.Total {
			if total > 0 {
				share = max(share, of(u.Used[name], total))
			}
		}
		return share
	})}
}

func ratio(used, total int64) float64 { return float64(used) / float64(total) }

func TestShare(t *testing.T) {
	capped := shareBy(func(u, t int64) float64 { return min(ratio(u, t), 1) })
	rounded := shareBy(func(u, t int64) float64 { return math.Floor(100 * ratio(u, t)) })
	single := shareBy(func(u, t int64) float64 { return float64(float32(u) / float32(t)) })
	stated := shareBy(ratio)
	stated.ZeroTotal = ptr.To(1.0)
	mustCatch(t,
		slip{props.ShareValid, shareBy(func(u, _ int64) float64 { return ratio(u, u) }), "the share is NaN"},
		slip{props.ShareValid, stated, "the stated share is 1"},
		slip{props.ShareIdle, shareBy(func(u, t int64) float64 { return ratio(u+1, t) }), "the exact ratio is 0"},
		slip{props.ShareMonotone, shareBy(func(u, t int64) float64 { return ratio(u%t, t) }), "is only 0"},
		slip{props.ShareFaithful, shareBy(func(u, t int64) float64 { return ratio(u, t+1) }), "the exact ratios are"},
		slip{props.ShareFaithful, capped, "Resolution or Cap"},
		slip{props.ShareFaithful, rounded, "Resolution or Cap"},
		slip{props.ShareFaithful, single, "the exact ratios are"},
		slip{props.ShareNoWrap, shareBy(func(u, t int64) float64 { return ratio(u*100, t) }), "the exact ratios are"},
		slip{props.ShareExact, shareBy(func(u, t int64) float64 { return 2 * ratio(u, t) }), "the exact ratio is 1"},
	)
	capped.Cap, rounded.Resolution = 1, 0.01
	mustPass(t, shareBy(ratio), props.Claim(props.ShareExact))
	mustPass(t, capped, props.Claim(props.ShareExact))
	mustPass(t, rounded)
	mustPass(t, single, props.Tolerance(1e-6))
}

func TestWeightedShare(t *testing.T) {
	unweighted := shareBy(ratio)
	unweighted.Shape.Weighted = true
	mustCatch(t, slip{props.ShareFaithful, unweighted, "Weight: 2"})

	weighted := unweighted
	weighted.Share = func(u props.Usage) (float64, error) {
		if u.Weight == 0 {
			return 0, errors.New("no weight")
		}
		share, err := unweighted.Share(u)
		return share / float64(u.Weight), err
	}
	mustPass(t, weighted, props.Claim(props.ShareExact))
}

func TestShareOfOwnInputs(t *testing.T) {
	own := func(share func(job) float64) props.Share[job] {
		return props.Share[job]{
			Gen:   draw.Fill[job](draw.Within(1, math.MaxInt32)),
			Share: always(share),
			Describe: func(j job) props.Usage {
				return props.Usage{Used: props.Resources{"": int64(j.used - 1)}, Total: props.Resources{"": int64(j.owed)}, Weight: 1}
			},
		}
	}
	mustCatch(t, slip{props.ShareMonotone, own(func(j job) float64 { return float64(j.used % 8) }), "first = props_test.job{"})
	mustPass(t, own(func(j job) float64 { return ratio(int64(j.used-1), int64(j.owed)) }))
}

func TestQuota(t *testing.T) {
	quota := func(admit func(sum, limit *big.Int) bool) props.Quota[props.Admission] {
		return props.Quota[props.Admission]{Admit: always(func(a props.Admission) bool {
			sum := big.NewInt(a.Asked)
			for _, amount := range a.Held {
				sum.Add(sum, big.NewInt(amount))
			}
			return admit(sum, big.NewInt(a.Limit))
		})}
	}
	strict := quota(func(sum, limit *big.Int) bool { return sum.Cmp(limit) < 0 })
	narrow := quota(func(sum, limit *big.Int) bool { return int32(sum.Int64()) <= int32(limit.Int64()) })
	mustCatch(t,
		slip{props.QuotaWithinLimit, quota(func(sum, limit *big.Int) bool { return sum.Int64()-1 <= limit.Int64() }), "the sum is 1 and the limit 0"},
		slip{props.QuotaAdmits, quota(func(sum, limit *big.Int) bool { return 2*sum.Int64() <= limit.Int64() }), "turned down"},
		slip{props.QuotaNoWrap, narrow, "2147483648"},
		slip{props.QuotaExact, strict, "exactly the limit"},
		slip{props.QuotaExact, quota(func(sum, limit *big.Int) bool { return float32(sum.Int64()) <= float32(limit.Int64()) }), "one more than the limit"},
	)
	mustPass(t, quota(func(sum, limit *big.Int) bool { return sum.Cmp(limit) <= 0 }), props.Claim(props.QuotaExact))
	mustPass(t, strict)
	narrow.Shape.Max = 1000
	mustPass(t, narrow, props.Claim(props.QuotaExact))
}
