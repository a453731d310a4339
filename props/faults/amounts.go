package faults

import (
	"errors"
	"math"
	"math/big"

	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/amounts"
)

func amountFaults() []Fault {
	return []Fault{{
		Name: "sidecar-as-init", Origin: "Kubernetes #127868",
		Mistake: "treats a sidecar as an init container that ends first",
		Laws:    laws(amounts.RequestsCoverPeak),
		Faulty:  podRequests(func(amounts.Container) bool { return false }),
		Mended:  podRequests(func(c amounts.Container) bool { return c.Sidecar }),
	}, {
		Name: "milli-overflow", Origin: "Kueue #9843",
		Mistake: "turns a CPU quota too large for 64 bits of millicores into 0",
		Laws:    laws(amounts.ConversionNoWrap),
		Faulty:  millicores(0),
		Mended:  millicores(math.MaxInt64),
	}, {
		Name: "absent-is-not-zero", Origin: "Volcano, Resource.Equal and LessPartly",
		Mistake: "ranges over one side's resources only, and takes an absent one for less than 0",
		Laws:    laws(amounts.VectorsEqual, amounts.VectorsAnyLess),
		Faulty:  amounts.Vectors[props.Resources]{Equal: equalOnLeft, AnyLess: lacksOrLess},
		Mended: amounts.Vectors[props.Resources]{
			Equal:   func(a, b props.Resources) bool { return equalOnLeft(a, b) && equalOnLeft(b, a) },
			AnyLess: anyLess,
		},
	}}
}

func podRequests(keepsRunning func(amounts.Container) bool) props.Suite {
	return amounts.Requests[amounts.Pod]{Request: func(p amounts.Pod) (props.Resources, error) {
		request := props.Resources{}
		for _, name := range []string{"cpu", "memory", "gpu"} {
			var running, starting int64
			for _, c := range p.Init {
				starting = max(starting, running+c.Request[name])
				if keepsRunning(c) {
					running += c.Request[name]
				}
			}
			for _, c := range p.Containers {
				running += c.Request[name]
			}
			request[name] = max(starting, running) + p.Overhead[name]
		}
		return request, nil
	}}
}

// millicores takes decimal suffixes only, as CPU quotas have.
func millicores(tooLarge int64) props.Suite {
	exponents := map[string]string{"m": "e-3", "k": "e3", "M": "e6", "G": "e9", "T": "e12", "P": "e15", "E": "e18"}
	return amounts.Conversion[int64]{Unit: "1m", Parse: func(text string) (int64, error) {
		last := len(text) - 1
		if exponent, ok := exponents[text[last:]]; ok {
			text = text[:last] + exponent
		}
		cores, ok := new(big.Rat).SetString(text)
		if !ok {
			return 0, errors.New("not an amount of CPU")
		}
		milli := new(big.Int).Mul(cores.Num(), big.NewInt(1000))
		if !milli.Quo(milli, cores.Denom()).IsInt64() {
			return tooLarge, nil
		}
		return milli.Int64(), nil
	}}
}

func equalOnLeft(a, b props.Resources) bool {
	for name, amount := range a {
		if amount != b[name] {
			return false
		}
	}
	return true
}

func anyLess(a, b props.Resources) bool {
	for name, amount := range b {
		if a[name] < amount {
			return true
		}
	}
	return false
}

func lacksOrLess(a, b props.Resources) bool {
	for name := range b {
		if _, ok := a[name]; !ok {
			return true
		}
	}
	return anyLess(a, b)
}
