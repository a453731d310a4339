package laws

import "fmt"

// A Share is how much of a cluster a usage counts as.
type Share[Usage any] struct {
	Using Usage // as a message shows it
	Share float64
}

// NotNegative is the law that a share is 0 or more, and so not NaN.
func NotNegative(share float64) error {
	if !(share >= 0) {
		return fmt.Errorf("the share is %v", share)
	}
	return nil
}

// Monotone is the law that using more never gives a share below that of using less.
func Monotone[Usage any](less, more Share[Usage], below func(a, b float64) bool) error {
	if below(more.Share, less.Share) {
		return fmt.Errorf("using %v is a share of %v, but using %v is only %v", less.Using, less.Share, more.Using, more.Share)
	}
	return nil
}
