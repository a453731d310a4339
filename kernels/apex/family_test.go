package apex_test

import (
	"testing"

	"github.com/schedkern/schedkern/internal/entry/apexentry"
	"github.com/schedkern/schedkern/internal/entry/entrytest"
)

func TestFamily(t *testing.T) { entrytest.Run(t, apexentry.Family) }
