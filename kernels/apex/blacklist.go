package apex

import (
	"strings"

	"github.com/schedkern/schedkern/kernels"
)

// A Blacklist confines a request to some hosts by listing all the others, for
// resource managers that ignore a request's own host.
type Blacklist struct {
	hosts    []blacklisted
	index    map[string]int // of each name and each base
	excepted []bool         // by index, during a call
}

type blacklisted struct {
	base                 string
	nameIndex, baseIndex int
}

// NewBlacklist takes the reported names, running or not, and passes over
// repeats. It refuses more than [kernels.MaxNodes] with [kernels.ErrTooLarge].
func NewBlacklist(names []string) (*Blacklist, error) {
	if err := checkCount(len(names), "hosts", "MaxNodes", kernels.MaxNodes); err != nil {
		return nil, err
	}
	b := &Blacklist{index: make(map[string]int, len(names))}
	for _, name := range names {
		if fresh := len(b.index); b.intern(name) == fresh {
			b.hosts = append(b.hosts, blacklisted{base: baseOf(name), nameIndex: fresh})
		}
	}
	for i := range b.hosts {
		b.hosts[i].baseIndex = b.intern(b.hosts[i].base)
	}
	b.excepted = make([]bool, len(b.index))
	return b, nil
}

func (b *Blacklist) intern(name string) int {
	i, known := b.index[name]
	if !known {
		i = len(b.index)
		b.index[name] = i
	}
	return i
}

// baseOf strips the port from base:port, and leaves an IPv6 address whole.
func baseOf(name string) string {
	if base, port, _ := strings.Cut(name, ":"); base != "" && !strings.Contains(port, ":") {
		return base
	}
	return name
}

// AppendExcept appends to dst each name without its port, unless except holds
// the name with or without it. A host that is reported with several ports may
// be listed several times.
func (b *Blacklist) AppendExcept(dst, except []string) []string {
	clear(b.excepted)
	for _, name := range except {
		if i, known := b.index[name]; known {
			b.excepted[i] = true
		}
	}
	for _, h := range b.hosts {
		if !b.excepted[h.nameIndex] && !b.excepted[h.baseIndex] {
			dst = append(dst, h.base)
		}
	}
	return dst
}
