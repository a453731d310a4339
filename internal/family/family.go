// Package family says what the catalog knows about a kernel, and judges answers by it.
//
// A family's package, below this one, fills in a [Def] for each kernel and
// gathers them in a [Family]. Tests, fuzz targets, benchmarks and the command
// line see only the [Kernel] interface, and so know no family.
package family

import (
	"strings"

	"github.com/schedkern/schedkern/corpora/trace"
	"github.com/schedkern/schedkern/internal/files/strictjson"
	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/isa"
	"github.com/schedkern/schedkern/props/draw"
)

// A Family is all that the catalog holds about one upstream system.
type Family struct {
	Name      string // of its packages, case prefix, corpus files and doc page
	Kernels   []Kernel
	Workloads []Workload
	Curves    []Curve

	// NodeWorkloads, unless nil, makes workloads on a cluster of the given node.
	NodeWorkloads func(trace.Node) []Workload
}

// Add lists kernels in the family. A file that defines some calls it from its
// init function, so that a new kernel needs no change to another file.
func (f *Family) Add(kernels ...Kernel) { f.Kernels = append(f.Kernels, kernels...) }

// A Def defines a kernel whose cases have the types In and Out.
type Def[In, Out any] struct {
	Name    string // family.operation
	Summary string // a few words, in lower case

	// Reference is the plain version. Like Bind and [Call.Run], it refuses
	// with an error that wraps a [kernels.Refusal].
	Reference func(In) (Out, error)

	// Bind builds the fast version's state for one input. It neither asks the
	// reference nor tests anything.
	Bind func(In, isa.Set) (Call[Out], error)

	// Vector says that Bind's instruction set matters.
	Vector bool

	// Refusals lists the kinds of refusal besides the two that all kernels share.
	Refusals []kernels.Refusal

	// OutOfSteps is the reference's error, if it has a step budget of its own.
	// Others may well answer such an input, so it is declined and not judged.
	OutOfSteps error

	// Generate draws an input on which the kernel is defined, well inside any
	// step budget. Programs in other languages are asked these. The harness
	// makes the inputs outside the definition itself, by damaging them.
	Generate func(*draw.Source) In

	Laws []Law[In, Out]

	// Checks cover the calls of the fast version that Bind does not make.
	Checks []Check[In, Out]

	// Close, for a kernel with a tolerance, says why got is not close enough
	// to want. Without it, answers must have the same bits.
	Close func(in In, got, want Out) error

	// Permits, where upstream's answer depends on hash order, reports whether
	// upstream could have given got. It is asked only about other programs, and
	// only when they differ from the reference.
	Permits func(in In, got Answer[Out]) bool

	// OnCluster, where inputs of the kernel can carry a user's cluster, sets up
	// the family's whole-cluster operation on it. The kernel refuses none of them.
	// ClusterVector says that the instruction set matters to that operation.
	OnCluster     func([]In) (Setup, error)
	ClusterVector bool
}

// A Call is the fast version bound to one input.
type Call[Out any] struct {
	// Run does all of the kernel's work. It can be repeated, with the same
	// result and nothing carried over, and only the first call may allocate.
	Run func() error

	// Out turns the result of the last Run into the case's form.
	Out func() Out
}

// An Answer is a result or a refusal.
type Answer[Out any] struct {
	Out     Out
	Refusal kernels.Refusal // "" if there is a result

	cause error // the refusal with its detail
}

// A Kernel is a [*Def] with its types hidden.
type Kernel interface {
	Info() Info

	// Parse reads the "in" of a case.
	Parse(in []byte) (Input, error)

	// Draw generates an input on which the kernel is defined.
	Draw(*draw.Source) Input

	// ClusterSetup is [Def.OnCluster] for inputs that Parse returned.
	ClusterSetup([]Input) (Setup, error)
}

// Info describes a kernel.
type Info struct {
	Name, Summary string
	Vector        bool
	Laws          []LawInfo // its own, without the [CommonLaws]

	CarriesCluster, ClusterVector bool // see [Def.OnCluster]
}

// Family returns the part of the name before the dot.
func (i Info) Family() string {
	family, _, _ := strings.Cut(i.Name, ".")
	return family
}

// Info implements [Kernel].
func (d *Def[In, Out]) Info() Info {
	info := Info{Name: d.Name, Summary: d.Summary, Vector: d.Vector, CarriesCluster: d.OnCluster != nil, ClusterVector: d.ClusterVector}
	for _, law := range d.Laws {
		info.Laws = append(info.Laws, LawInfo{Name: law.Name, Says: law.Says})
	}
	return info
}

// Parse implements [Kernel].
func (d *Def[In, Out]) Parse(in []byte) (Input, error) {
	if in == nil {
		return nil, errNoInput
	}
	if err := checkSize(in); err != nil {
		return d.unread(in, err), nil
	}
	if err := CheckMemory(in, 1); err != nil {
		return nil, err
	}
	value, err := strictjson.Unmarshal[In]("in", in)
	if err != nil {
		return nil, err
	}
	return d.Input(value), nil
}

// Draw implements [Kernel].
func (d *Def[In, Out]) Draw(s *draw.Source) Input { return d.Input(d.Generate(s)) }

// ClusterSetup implements [Kernel].
func (d *Def[In, Out]) ClusterSetup(inputs []Input) (Setup, error) {
	values := make([]In, len(inputs))
	for i, in := range inputs {
		values[i] = in.(*input[In, Out]).value
	}
	return d.OnCluster(values)
}
