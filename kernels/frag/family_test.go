package frag_test

import (
	"runtime"
	"runtime/debug"
	"testing"

	"github.com/schedkern/schedkern/internal/family/familytest"
	fragfamily "github.com/schedkern/schedkern/internal/family/frag"
)

func TestFamily(t *testing.T) {
	// Every case builds a few tables, and the heap is otherwise so small that
	// collecting them would take most of the time.
	runtime.GC()
	defer debug.SetGCPercent(debug.SetGCPercent(1000))
	familytest.Run(t, fragfamily.Family)
}
