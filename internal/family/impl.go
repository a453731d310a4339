package family

import (
	"fmt"

	"github.com/schedkern/schedkern/internal/engine"
	"github.com/schedkern/schedkern/kernels/isa"
)

// An Impl is something that answers cases.
type Impl struct {
	Name string

	set       isa.Set
	reference bool
	ask       AskFunc
}

// The implementations that every kernel has, whatever the processor.
var (
	Reference = Impl{Name: "reference", reference: true}
	Fast      = Impl{Name: "fast"} // what a caller gets
)

// What a workload may time besides. They answer no cases.
var (
	Reload = Impl{Name: "reload"} // loading the reference's input, and then the fast call
	Read   = Impl{Name: "read"}   // the floor under loading: one visit to each number of that input
)

// Path returns the fast version held to one instruction set.
func Path(set isa.Set) Impl { return Impl{Name: set.String(), set: set} }

// An AskFunc returns the "out" for a kernel's "in". Its error means that no
// further question can be asked either.
type AskFunc func(kernel string, in []byte) (out []byte, err error)

// Foreign returns an implementation outside this project.
func Foreign(name string, ask AskFunc) Impl { return Impl{Name: name, ask: ask} }

// Unsupported is the "out" with which a foreign implementation declines a kernel.
const Unsupported = `{"error":"unsupported"}`

// ErrDeclined reports that a foreign implementation answered [Unsupported], or
// that the reference ran out of steps.
var ErrDeclined = fmt.Errorf("the kernel is not supported: %w", engine.ErrSkip)

// IsForeign reports whether the implementation came from [Foreign].
func (i Impl) IsForeign() bool { return i.ask != nil }

// FastImpls returns [Fast] and, for a kernel or workload with vector paths,
// each path that this processor runs.
func FastImpls(vector bool) []Impl {
	impls := []Impl{Fast}
	if vector {
		for _, set := range isa.Available() {
			impls = append(impls, Path(set))
		}
	}
	return impls
}

// ParseImpl returns the implementation of this project with the given name.
func ParseImpl(name string) (Impl, error) {
	for _, impl := range []Impl{Reference, Fast, Path(isa.Portable), Path(isa.AVX2), Path(isa.AVX512)} {
		if impl.Name == name {
			_, err := impl.set.Resolve()
			return impl, err
		}
	}
	return Impl{}, fmt.Errorf("unknown implementation %q: use reference, fast, portable, avx2 or avx512", name)
}
