package isa_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/schedkern/schedkern/kernels/isa"
)

func TestResolve(t *testing.T) {
	sets := isa.Available()
	for _, s := range sets {
		if got, err := s.Resolve(); got != s || err != nil {
			t.Errorf("%v.Resolve() = %v, %v", s, got, err)
		}
	}
	widest := sets[len(sets)-1]
	if got, err := isa.Best.Resolve(); got != widest || err != nil {
		t.Errorf("Best.Resolve() = %v, %v, want %v", got, err, widest)
	}
	if _, err := (widest + 1).Resolve(); !errors.Is(err, isa.ErrUnavailable) {
		t.Errorf("the set after %v resolves with error %v", widest, err)
	}
}

func TestStringOfUnknownSet(t *testing.T) {
	if got := (isa.AVX512 + 1).String(); got != "isa.Set(4)" {
		t.Errorf("got %q", got)
	}
}

func ExampleAvailable() {
	fmt.Println(isa.Available()[0])
	// Output: portable
}
