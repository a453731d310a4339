package drf

import (
	"testing"

	"github.com/schedkern/schedkern/kernels/internal/check"
	"github.com/schedkern/schedkern/kernels/isa"
)

// Answers cannot show this, and a processor without AVX2 would crash if it were wrong.
func TestLedgerTakesThePathOfItsPool(t *testing.T) {
	for _, set := range isa.Available() {
		ledger := check.Must(NewLedger(check.Must(NewPool(nil, set)), nil, nil))
		if ledger.vector != (set != isa.Portable) {
			t.Errorf("%v: vector is %t", set, ledger.vector)
		}
	}
}
