package apex

import (
	"fmt"
	"math"
	"sync"

	"github.com/schedkern/schedkern/kernels"
)

// A Report is the state of one host. Used may exceed Capacity.
type Report struct {
	Running        bool
	Capacity, Used Resources
}

// A Cluster holds the latest report on each of its hosts. Of the hosts that suit
// a request, the one with the lowest index is chosen. Only a report changes what
// is free: nothing is deducted for a request. The zero Cluster has no hosts.
type Cluster struct {
	size     int
	blocks   []*block           // one for each word of a bit set
	first    [2][binCount]int32 // by resource and bin: no block before it has a host in the bin
	indexing sync.Mutex         // as placers may share the cluster
}

// A host holds what is free, which may be negative.
type host struct{ memory, vcores int32 }

// notRunning is the memory of such a host: less than any report can leave.
const notRunning = math.MinInt32

func newHost(running bool, capacity, used Resources) host {
	h := host{int32(capacity.Memory - used.Memory), int32(capacity.VCores - used.VCores)}
	if !running {
		h.memory = notRunning
	}
	return h
}

// NewCluster returns a cluster of n hosts, none of which runs until it is
// reported. Allow for those that may join later: such a host costs about 40
// bytes. It refuses what [Cluster.Load] does.
func NewCluster(n int) (*Cluster, error) {
	c := new(Cluster)
	if err := c.Load(n, func(int) (running bool, capacity, used Resources, err error) { return }); err != nil {
		return nil, err
	}
	return c, nil
}

// Load replaces the hosts with n others. Each [Report] comes in parts, which Go
// keeps in registers: copying it whole would double the time. A [Placer] keeps
// its choices by index, so load or reset it too if the indices change their meaning.
//
// It refuses more than [kernels.MaxNodes] hosts with [kernels.ErrTooLarge], and a
// negative n or an amount outside [0, 2³¹) with [kernels.ErrOutOfRange]. The
// cluster then has no hosts.
func (c *Cluster) Load(n int, report func(host int) (running bool, capacity, used Resources, err error)) error {
	err := c.load(n, report)
	if err != nil {
		c.reset(0)
	}
	return err
}

func (c *Cluster) load(n int, report func(host int) (bool, Resources, Resources, error)) error {
	if err := checkCount(n, "hosts", "MaxNodes", kernels.MaxNodes); err != nil {
		return err
	}
	c.reset(n)
	for w := range c.blocks {
		hosts, most := &c.blocks[w].hosts, host{-1, -1}
		for i, end := 64*w, min(64*w+64, n); i < end; i++ {
			running, capacity, used, err := report(i)
			if err != nil {
				return fmt.Errorf("host %d: %w", i, err)
			}
			if !inRange(capacity.Memory | capacity.VCores | used.Memory | used.VCores) {
				return fmt.Errorf("%w: host %d has an amount outside [0, 2^31)", kernels.ErrOutOfRange, i)
			}
			h := newHost(running, capacity, used)
			hosts[i&63], most = h, host{max(most.memory, h.memory), max(most.vcores, h.vcores)}
		}
		c.expect(w, most)
	}
	return nil
}

// Report replaces what is known of a host. It refuses an unknown host, or an
// amount outside [0, 2³¹), with [kernels.ErrOutOfRange].
func (c *Cluster) Report(index int, r Report) error {
	if !c.has(index) || !r.Capacity.valid() || !r.Used.valid() {
		return kernels.ErrOutOfRange
	}
	slot, now := &c.indexedBlock(index >> 6).hosts[index&63], newHost(r.Running, r.Capacity, r.Used)
	c.move(index, memory, slot.bin(slot.memory), now.bin(now.memory))
	c.move(index, vcores, slot.bin(slot.vcores), now.bin(now.vcores))
	*slot = now
	return nil
}

func (c *Cluster) has(index int) bool { return uint(index) < uint(c.size) }

func (c *Cluster) host(index int) host { return c.blocks[index>>6].hosts[index&63] }

func (h host) fits(need amounts) bool {
	return int64(h.memory) >= int64(need.memory) && int64(h.vcores) >= int64(need.vcores)
}

// fitsAny reports whether the host runs and has room for a need of nothing.
func (h host) fitsAny() bool { return h.memory|h.vcores >= 0 }

// bin returns the highest bin that the host is in, by one of its amounts, or -1.
func (h host) bin(free int32) int {
	if !h.fitsAny() {
		return -1
	}
	return int(binOf(uint32(free)))
}
