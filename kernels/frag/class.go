package frag

import (
	"fmt"
	"slices"
)

// A Class says whether a pod can use a node's free GPU, and if not, why.
type Class uint8

// The classes. The first four are the paper's quadrants, for a pod that asks
// for GPUs and accepts the node's model.
const (
	LackBoth         Class = iota // neither the GPUs nor the CPU fit
	LackGPU                       // only the CPU fits
	Satisfied                     // both fit
	LackCPU                       // only the GPUs fit
	CPUOnlySatisfied              // the pod asks for no GPU, and the CPU fits
	CPUOnlyLackCPU                // the pod asks for no GPU, and the CPU does not fit
	NoAccess                      // the pod asks for GPUs of another model

	// NumClasses is the number of classes.
	NumClasses = iota
)

var classNames = [NumClasses]string{
	"q1_lack_both", "q2_lack_gpu", "q3_satisfied", "q4_lack_cpu", "xl_satisfied", "xr_lack_cpu", "no_access",
}

// String returns the name that the paper's simulator gives to c.
func (c Class) String() string {
	if c < NumClasses {
		return classNames[c]
	}
	return fmt.Sprintf("frag.Class(%d)", uint8(c))
}

// ParseClass is the inverse of [Class.String]. It refuses any other name with
// [ErrBadClass], beside a Class that is none of the seven.
func ParseClass(name string) (Class, error) {
	if i := slices.Index(classNames[:], name); i >= 0 {
		return Class(i), nil
	}
	return NumClasses, ErrBadClass
}

// Classify returns the class of p on n.
func Classify(n *Node, p *Pod) Class {
	if p.count > 0 && !p.Accepts(n) {
		return NoAccess
	}
	return classOf(p, n.cpu >= p.cpu, n.gpusFit(p))
}

// classOf returns the class of a pod that is not kept away by its models.
func classOf(p *Pod, cpuFits, gpusFit bool) Class {
	switch {
	case p.count == 0 && cpuFits:
		return CPUOnlySatisfied
	case p.count == 0:
		return CPUOnlyLackCPU
	case cpuFits && gpusFit:
		return Satisfied
	case cpuFits:
		return LackGPU
	case gpusFit:
		return LackCPU
	}
	return LackBoth
}
