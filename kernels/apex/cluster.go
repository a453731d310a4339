package apex

import (
	"fmt"
	"math/bits"

	"github.com/schedkern/schedkern/kernels"
)

// A Report is the state of one host. Used may exceed Capacity.
type Report struct {
	Running        bool
	Capacity, Used Resources
}

// A Cluster holds the latest report on each of its hosts. Of the hosts that suit
// a request, the one with the lowest index is chosen. Only a report changes what
// is free: nothing is deducted for a request.
type Cluster struct {
	hosts          []host
	memory, vcores ladder
}

type host struct {
	running bool
	free    Resources
}

// NewCluster returns a cluster of n hosts, none of which runs until it is
// reported. Allow for those that may join later: such a host costs about 50
// bytes. More than [kernels.MaxNodes] are refused.
func NewCluster(n int) (*Cluster, error) {
	switch {
	case n < 0:
		return nil, fmt.Errorf("%w: %d hosts", kernels.ErrOutOfRange, n)
	case n > kernels.MaxNodes:
		return nil, tooMany("hosts", "MaxNodes", kernels.MaxNodes)
	}
	return &Cluster{make([]host, n), newLadder(n), newLadder(n)}, nil
}

// Report replaces what is known of a host.
func (c *Cluster) Report(index int, r Report) error {
	if !c.has(index) || !r.Capacity.valid() || !r.Used.valid() {
		return kernels.ErrOutOfRange
	}
	old := c.hosts[index]
	now := host{r.Running, Resources{r.Capacity.Memory - r.Used.Memory, r.Capacity.VCores - r.Used.VCores}}
	c.hosts[index] = now
	c.memory.move(index, old.rung(old.free.Memory), now.rung(now.free.Memory))
	c.vcores.move(index, old.rung(old.free.VCores), now.rung(now.free.VCores))
	return nil
}

func (c *Cluster) has(index int) bool { return uint(index) < uint(len(c.hosts)) }

func (h *host) fits(need Resources) bool {
	return h.free.Memory >= need.Memory && h.free.VCores >= need.VCores
}

// rung returns the highest rung that the host is on, or -1.
func (h *host) rung(free int64) int {
	if !h.running || free < 0 {
		return -1
	}
	return rungOf(free)
}

// A demand is a need, with the rungs that hold every running host that fits it.
type demand struct {
	need           Resources
	memory, vcores *rung
	exact          bool // the rungs hold no other host
}

func (c *Cluster) demand(need Resources) demand {
	return demand{need, &c.memory[rungOf(need.Memory)], &c.vcores[rungOf(need.VCores)], startsRung(need.Memory) && startsRung(need.VCores)}
}

// firstFit returns the first running host that fits and is in none of the
// seats' bags, or none. It rules out 64 hosts at a time.
func (c *Cluster) firstFit(d *demand, avoid []seat) int {
	for w := max(d.memory.first, d.vcores.first); w < len(d.memory.words); w++ {
		candidates := d.memory.words[w] & d.vcores.words[w]
		for i := 0; i < len(avoid) && candidates != 0; i++ {
			bag := avoid[i].bag
			candidates &^= bag.atHand.in(w)
			if len(bag.rest) > 0 {
				candidates &^= bag.rest.in(w)
			}
		}
		for ; candidates != 0; candidates &= candidates - 1 {
			if index := w*64 + bits.TrailingZeros64(candidates); d.exact || c.hosts[index].fits(d.need) {
				return index
			}
		}
	}
	return none
}
