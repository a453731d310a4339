package figures

import (
	"cmp"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/stat"

	"github.com/schedkern/schedkern/results"
)

// A Growth holds the times of any benchmark at two or more sizes.
type Growth struct {
	Package, Name string // the name is without its size
	Sizes         []int  // in rising order
	Ns            map[int]float64

	// Fit is of the times from the size From up.
	Fit  Fit
	From int
}

// sizePart ends at the GOMAXPROCS suffix, which a name keeps after go test -cpu.
var sizePart = regexp.MustCompile(`^(.*)/(?i:n|size)=(\d+)(/.*|-\d+|)$`)

// Growths groups the benchmarks whose names differ only in a part such as
// /n=1000 or /size=1000.
func Growths(benchmarks []*results.Benchmark) (all []*Growth) {
	byName := make(map[[2]string]*Growth)
	for _, b := range benchmarks {
		parts, ns := sizePart.FindStringSubmatch(b.Name), TimingOf(b).Ns
		if parts == nil || ns == 0 || math.IsInf(ns, 0) {
			continue
		}
		n, err := strconv.Atoi(parts[2])
		if err != nil || n == 0 {
			continue
		}
		key := [2]string{b.Package(), parts[1] + parts[3]}
		if byName[key] == nil {
			byName[key] = &Growth{Package: key[0], Name: key[1], Ns: map[int]float64{}}
			all = append(all, byName[key])
		}
		byName[key].Ns[n] = cmp.Or(byName[key].Ns[n], ns)
	}
	all = slices.DeleteFunc(all, func(g *Growth) bool { return len(g.Ns) < 2 })
	for _, g := range all {
		g.Sizes = slices.Sorted(maps.Keys(g.Ns))
		g.fit()
	}
	return all
}

// fit takes the largest sizes that span a factor of 10. Below them, fixed and
// linear costs can hide an n².
func (g *Growth) fit() {
	var logSizes, logTimes []float64
	for _, n := range slices.Backward(g.Sizes) {
		g.From, logSizes, logTimes = n, append(logSizes, math.Log(float64(n))), append(logTimes, math.Log(g.Ns[n]))
		if n <= g.Largest()/10 {
			break
		}
	}
	_, g.Fit.Exponent = stat.LinearRegression(logSizes, logTimes, nil, false)
}

// Largest returns the largest size.
func (g *Growth) Largest() int { return g.Sizes[len(g.Sizes)-1] }

// Steep reports whether the time grows faster than n log n and the caches explain.
// Over a narrow span of sizes, noise alone could make it seem to.
func (g *Growth) Steep() bool { return g.Fit.Exponent >= 1.5 && g.From <= g.Largest()/4 }
