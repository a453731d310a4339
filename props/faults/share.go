package faults

import (
	"errors"
	"math"

	"github.com/schedkern/schedkern/props"
)

func shareFaults() []Fault {
	whole := 1.0
	return []Fault{{
		Name: "zero-total", Origin: "Volcano d87fd3cd9",
		Mistake: "has no case for a total of zero",
		Laws:    laws(props.ShareValid),
		Faulty:  props.Share[props.Usage]{ZeroTotal: &whole, Share: dominantShare(quotient)},
		Mended:  props.Share[props.Usage]{ZeroTotal: &whole, Share: dominantShare(quotientOrOne)},
	}, {
		Name: "per-mille-share", Origin: "Kueue #6925",
		Mistake: "computes thousandths in integers, and lifts 0 to 1",
		Laws:    laws(props.ShareFaithful),
		Faulty:  props.Share[props.Usage]{Share: dominantShare(wholeThousandths)},
		Mended:  props.Share[props.Usage]{Share: dominantShare(func(used, total int64) float64 { return 1000 * quotientOrOne(used, total) })},
	}, {
		Name: "float-quota", Origin: "KAI #2209",
		Mistake: "adds fractions of a GPU as binary floats, and compares the sum exactly",
		Laws:    laws(props.QuotaExact), Claims: laws(props.QuotaExact),
		Faulty: gpuQuota(func(gpus float64) float64 { return gpus }),
		Mended: gpuQuota(func(gpus float64) float64 { return math.Round(gpus * 10) }),
	}, {
		Name: "wrapping-sum", Origin: "Kueue #11137",
		Mistake: "adds requests in 64 bits, unchecked",
		Laws:    laws(props.QuotaNoWrap),
		Faulty:  quota(func(a, b int64) int64 { return a + b }),
		Mended:  quota(func(a, b int64) int64 { return a + min(b, math.MaxInt64-a) }),
	}}
}

func dominantShare(shareOf func(used, total int64) float64) func(props.Usage) (float64, error) {
	return func(u props.Usage) (share float64, _ error) {
		for name, total := range u.Total {
			if u.Used[name] > 0 {
				share = max(share, shareOf(u.Used[name], total))
			}
		}
		return share, nil
	}
}

func quotient(used, total int64) float64 { return float64(used) / float64(total) }

func quotientOrOne(used, total int64) float64 {
	if total == 0 {
		return 1
	}
	return quotient(used, total)
}

func wholeThousandths(used, total int64) float64 {
	if total == 0 {
		return 1000
	}
	return float64(max(used*1000/total, 1))
}

type gpuRequest struct {
	quota float64
	held  []float64
	asked float64
}

var errTooManyGPUs = errors.New("too many GPUs")

// gpuQuota admits requests in tenths of a GPU, which it adds up in the given unit.
func gpuQuota(inUnits func(gpus float64) float64) props.Suite {
	return props.Quota[gpuRequest]{
		Build: func(a props.Admission) gpuRequest {
			r := gpuRequest{quota: float64(a.Limit) / 10, asked: float64(a.Asked) / 10}
			for _, tenths := range a.Held {
				r.held = append(r.held, float64(tenths)/10)
			}
			return r
		},
		Admit: func(r gpuRequest) (bool, error) {
			if r.quota > 1e12 {
				return false, errTooManyGPUs
			}
			sum := 0.0
			for _, gpus := range r.held {
				sum += inUnits(gpus)
			}
			return sum+inUnits(r.asked) <= inUnits(r.quota), nil
		},
	}
}

func quota(add func(a, b int64) int64) props.Suite {
	return props.Quota[props.Admission]{Admit: func(a props.Admission) (bool, error) {
		sum := a.Asked
		for _, amount := range a.Held {
			sum = add(sum, amount)
		}
		return sum <= a.Limit, nil
	}}
}
