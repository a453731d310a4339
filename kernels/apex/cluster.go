package apex

import (
	"fmt"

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
	memory, vcores bitmapIndex
}

type host struct {
	running bool
	free    Resources
}

// NewCluster returns a cluster of n hosts, none of which runs until it is
// reported. Allow for those that may join later: such a host costs about 50
// bytes. It refuses a negative n with [kernels.ErrOutOfRange], and more than
// [kernels.MaxNodes] with [kernels.ErrTooLarge].
func NewCluster(n int) (*Cluster, error) {
	switch {
	case n < 0:
		return nil, fmt.Errorf("%w: %d hosts", kernels.ErrOutOfRange, n)
	case n > kernels.MaxNodes:
		return nil, tooMany("hosts", "MaxNodes", kernels.MaxNodes)
	}
	return &Cluster{make([]host, n), newBitmapIndex(n), newBitmapIndex(n)}, nil
}

// Report replaces what is known of a host. It refuses an unknown host, or an
// amount outside [0, 2³¹), with [kernels.ErrOutOfRange].
func (c *Cluster) Report(index int, r Report) error {
	if !c.has(index) || !r.Capacity.valid() || !r.Used.valid() {
		return kernels.ErrOutOfRange
	}
	old := c.hosts[index]
	now := host{r.Running, Resources{r.Capacity.Memory - r.Used.Memory, r.Capacity.VCores - r.Used.VCores}}
	c.hosts[index] = now
	c.memory.move(index, old.bin(old.free.Memory), now.bin(now.free.Memory))
	c.vcores.move(index, old.bin(old.free.VCores), now.bin(now.free.VCores))
	return nil
}

func (c *Cluster) has(index int) bool { return uint(index) < uint(len(c.hosts)) }

func (h *host) fits(need Resources) bool {
	return h.free.Memory >= need.Memory && h.free.VCores >= need.VCores
}

// bin returns the highest bin that the host is in, or -1.
func (h *host) bin(free int64) int {
	if !h.running || free < 0 {
		return -1
	}
	return binOf(free)
}

// A demand is a need, with the bins that hold every running host that fits it.
type demand struct {
	need           Resources
	memory, vcores *bin
	exact          bool // the bins hold no other host
}

func (c *Cluster) demand(need Resources) demand {
	return demand{need, &c.memory[binOf(need.Memory)], &c.vcores[binOf(need.VCores)], startsBin(need.Memory) && startsBin(need.VCores)}
}

// start returns the first word that may hold a host that fits.
func (d *demand) start() int { return max(d.memory.first, d.vcores.first) }

// candidates returns the hosts of word w that are in both bins.
func (d *demand) candidates(w int) uint64 { return d.memory.words[w] & d.vcores.words[w] }

// suits reports whether a candidate fits.
func (c *Cluster) suits(d *demand, host int) bool { return d.exact || c.hosts[host].fits(d.need) }
