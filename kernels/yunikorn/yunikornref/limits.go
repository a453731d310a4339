package yunikornref

import (
	"fmt"

	"github.com/schedkern/schedkern/kernels"
)

// MaxAmounts limits the size of a case in dense form: the number of its resources
// times that of the vectors of its applications or queues.
const MaxAmounts = 1 << 26

// ResourceNames returns the resources that the case names, in no particular order,
// or [kernels.ErrTooLarge] if the case is past a limit on size.
func (in CompareIn) ResourceNames() ([]string, error) {
	names := nameSet{}
	names.add(in.Left, in.Right, in.Total)
	return names.withinLimits(1, 2)
}

// ResourceNames is as [CompareIn.ResourceNames]. It also refuses a priority outside int32.
func (in SortAppsIn) ResourceNames() ([]string, error) {
	names := nameSet{}
	names.add(in.Total)
	for _, app := range in.Apps {
		if err := checkPriority(app.Priority); err != nil {
			return nil, err
		}
		names.add(app.Allocated)
	}
	return names.withinLimits(len(in.Apps), 1)
}

// ResourceNames is as [SortAppsIn.ResourceNames].
func (in SortQueuesIn) ResourceNames() ([]string, error) {
	names := nameSet{}
	for _, q := range in.Queues {
		if err := checkPriority(q.Priority); err != nil {
			return nil, err
		}
		names.add(q.Allocated, q.Guaranteed, q.FairMax, q.Pending)
	}
	return names.withinLimits(len(in.Queues), 4)
}

func checkPriority(p int64) error {
	if p != int64(int32(p)) {
		return fmt.Errorf("%w: the priority %d is outside int32", kernels.ErrOutOfRange, p)
	}
	return nil
}

type nameSet map[string]bool

func (s nameSet) add(vectors ...Resources) {
	for _, v := range vectors {
		for name := range v {
			s[name] = true
		}
	}
}

func (s nameSet) withinLimits(items, vectorsEach int) ([]string, error) {
	switch {
	case len(s) > kernels.MaxResources:
		return nil, fmt.Errorf("%w: more than MaxResources (%d) resources", kernels.ErrTooLarge, kernels.MaxResources)
	case items > kernels.MaxItems:
		return nil, fmt.Errorf("%w: more than MaxItems (%d) applications or queues", kernels.ErrTooLarge, kernels.MaxItems)
	case items*vectorsEach*len(s) > MaxAmounts:
		return nil, fmt.Errorf("%w: vectors times resources is more than MaxAmounts (%d)", kernels.ErrTooLarge, MaxAmounts)
	}
	names := make([]string, 0, len(s))
	for name := range s {
		names = append(names, name)
	}
	return names, nil
}
