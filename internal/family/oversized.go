package family

import (
	"fmt"

	"github.com/schedkern/schedkern/corpora"
	"github.com/schedkern/schedkern/internal/files/strictjson"
	"github.com/schedkern/schedkern/internal/memory"
	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/isa"
)

// checkSize refuses an "in" that no kernel takes. Three bytes of JSON can
// decode to a hundred, so the kernel's own check would come too late.
func checkSize(in []byte) error {
	if len(in) < 2*kernels.MaxItems {
		return nil
	}
	switch size := strictjson.Measure(in); {
	case size.Items > kernels.MaxItems:
		return fmt.Errorf("%w: a list of %d is longer than MaxItems (%d)", kernels.ErrTooLarge, size.Items, kernels.MaxItems)
	case size.Objects > corpora.MaxObjects:
		return fmt.Errorf("%w: %d objects are more than MaxObjects (%d)", kernels.ErrTooLarge, size.Objects, corpora.MaxObjects)
	}
	return nil
}

// CheckMemory returns an error if a cap on memory may not leave room to work on
// an "in" or "out" so many times at once. Unlike a refusal, that is no answer to the case.
//
// The costs are those of the costliest kernels, whose every object may become
// several vectors with a place for each resource that the case names.
func CheckMemory(in []byte, times int64) error {
	const perByte, perMember, perObject, perObjectAndName = 6, 200, 400, 110
	if len(in) < 4096 {
		return nil
	}
	size := strictjson.Measure(in)
	need := perByte*int64(len(in)) + perMember*int64(size.Members) + (perObject+perObjectAndName*int64(size.Names))*int64(size.Objects)
	return memory.Check(times * need)
}

// unread returns an input that stays in its JSON form, and that both of this
// project's versions refuse.
func (d *Def[In, Out]) unread(in []byte, refusal error) Input {
	refusing := *d
	refusing.Permits = nil
	refusing.Reference = func(In) (none Out, _ error) { return none, refusal }
	refusing.Bind = func(In, isa.Set) (Call[Out], error) { return Call[Out]{}, refusal }
	return &input[In, Out]{def: &refusing, json: in, unread: true}
}
