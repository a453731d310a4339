package hwprofile

import (
	"context"
	"math"
	"time"

	"github.com/schedkern/schedkern/hwprofile/internal/probe"
	"github.com/schedkern/schedkern/kernels/isa"
)

// Ceilings are the most that one core was seen to do.
type Ceilings struct {
	ClockGHz float64 `json:"clock_ghz"`

	// Division has the float64 divisions a nanosecond of each instruction set.
	Division Rates `json:"divisions_per_ns"`

	// Arithmetic has the same for an even mix of additions and multiplications.
	Arithmetic Rates `json:"operations_per_ns"`

	// Bandwidth has the bytes read a nanosecond (GB/s) from each cache of known
	// size and from "memory", with the widest instruction set.
	Bandwidth Rates `json:"bytes_per_ns"`
}

// A Rate is a named amount of work a nanosecond.
type Rate struct {
	Name  string  `json:"name"`
	PerNs float64 `json:"rate"`
}

// Rates is a list of rates with distinct names.
type Rates []Rate

// Of returns the rate with the given name.
func (rates Rates) Of(name string) Fact[float64] {
	for _, r := range rates {
		if r.Name == name {
			return Known(r.PerNs)
		}
	}
	return Fact[float64]{}
}

// Measure finds the ceilings of a core with the given caches. It takes about
// a second and up to 512 MiB, and fails only if ctx ends first.
func Measure(ctx context.Context, caches Caches) (*Ceilings, error) {
	c := &Ceilings{ClockGHz: peak(ctx, probe.Cycles)}
	sets := isa.Available()
	for _, set := range sets {
		rate := peak(ctx, func(rounds int) int { return probe.Divide(set, rounds) })
		c.Division = append(c.Division, Rate{set.String(), rate})
		rate = peak(ctx, func(rounds int) int { return probe.Arithmetic(set, rounds) })
		c.Arithmetic = append(c.Arithmetic, Rate{set.String(), rate})
	}
	for _, level := range workingSets(caches) {
		buffer := probe.NewBuffer(int(level.Size))
		rate := peak(ctx, func(rounds int) int { return buffer.Read(sets[len(sets)-1], rounds) })
		c.Bandwidth = append(c.Bandwidth, Rate{level.Name, rate})
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return c, nil
}

// workingSets returns for each level a size that lies well inside it and well
// outside the level before. It stays near that one, since other cores take
// their part of an outer cache.
func workingSets(caches Caches) []Level {
	const leastMemory, mostMemory = 128 << 20, 512 << 20
	var sets []Level
	var inner Bytes
	for _, l := range caches.Levels() {
		size := l.Size / 2
		if inner > 0 {
			size = min(size, 8*inner)
		}
		sets = append(sets, Level{l.Name, min(size, leastMemory)})
		inner = l.Size
	}
	return append(sets, Level{memoryLevel, min(max(4*inner, leastMemory), mostMemory)})
}

// peak returns the highest rate, in units a nanosecond, that work reaches in
// many short bursts. Noise only ever slows a burst, and on a busy machine some
// short ones still run undisturbed.
func peak(ctx context.Context, work func(rounds int) (units int)) float64 {
	const bursts, patience = 8, 50 * time.Millisecond
	burst := max(200*time.Microsecond, 100*clockStep())
	best, rounds := 0.0, 1
	for n, begin := 0, time.Now(); (n < bursts || time.Since(begin) < patience) && ctx.Err() == nil; {
		start := time.Now()
		units := work(rounds)
		took := time.Since(start)
		if took < burst {
			rounds *= 2
			continue
		}
		best = max(best, float64(units)/float64(took))
		n++
	}
	return math.Round(best*1000) / 1000
}

// clockStep returns the least time that the clock can tell from none, which on
// Windows is about half a millisecond.
func clockStep() time.Duration {
	least := time.Duration(math.MaxInt64)
	for range 4 {
		var step time.Duration
		for start := time.Now(); step == 0; {
			step = time.Since(start)
		}
		least = min(least, step)
	}
	return least
}
