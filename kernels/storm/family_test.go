package storm_test

import (
	"testing"

	"github.com/schedkern/schedkern/internal/entry/entrytest"
	"github.com/schedkern/schedkern/internal/entry/stormentry"
)

func TestFamily(t *testing.T) { entrytest.Run(t, stormentry.Family) }
