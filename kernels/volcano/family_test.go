package volcano_test

import (
	"testing"

	"github.com/schedkern/schedkern/internal/entry/entrytest"
	"github.com/schedkern/schedkern/internal/entry/volcanoentry"
)

func TestFamily(t *testing.T) { entrytest.Run(t, volcanoentry.Family) }
