package kube

import (
	"fmt"

	"github.com/schedkern/schedkern/kernels"
)

func checkColumns(columns int) error {
	if columns > kernels.MaxResources {
		return fmt.Errorf("%w: more than MaxResources (%d) resources", kernels.ErrTooLarge, kernels.MaxResources)
	}
	return nil
}

func checkItems(count int, what string) error {
	if count > kernels.MaxItems {
		return fmt.Errorf("%w: more than MaxItems (%d) %s", kernels.ErrTooLarge, kernels.MaxItems, what)
	}
	return nil
}

func checkAmounts(amounts []int64, what string) error {
	for i, amount := range amounts {
		if amount < 0 {
			return fmt.Errorf("%w: %s[%d] is %d", kernels.ErrOutOfRange, what, i, amount)
		}
	}
	return nil
}
