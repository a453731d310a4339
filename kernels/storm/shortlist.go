package storm

import "github.com/schedkern/schedkern/internal/scratch"

// A shortlist holds the places that one shape of request may still fit.
type shortlist struct {
	shape                int // -1 if none is using it
	open                 bitset
	favoured, unfavoured int     // how many of each list it is known not to fit
	chosen               streaks // those in which it last chose a node, and a rack
}

// shortlistWords bounds the memory of all shortlists, at 32 MiB. Shapes share
// them beyond that, and one that loses its list starts a new one.
const shortlistWords = 1 << 22

func (c *Cluster) resetShortlists(shapes int) {
	n := min(shapes, shortlistWords/len(c.unlisted))
	words := len(c.unlisted)
	c.shortlists, c.shortlisted = scratch.Resized(c.shortlists, n), scratch.Resized(c.shortlisted, n*words)
	for i := range n {
		c.shortlists[i] = shortlist{shape: -1, open: c.shortlisted[i*words:][:words]}
	}
}

func (c *Cluster) shortlist(shape int) *shortlist {
	if shape >= len(c.shortlists) || c.shortlists[shape].shape != shape {
		return c.claimShortlist(shape)
	}
	return &c.shortlists[shape]
}

func (c *Cluster) claimShortlist(shape int) *shortlist {
	s := &c.shortlists[shape%len(c.shortlists)]
	if s.shape != shape {
		*s = shortlist{shape: shape, open: s.open}
		c.steps += int64(copy(s.open, c.unlisted))
	}
	return s
}
