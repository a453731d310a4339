package yarn_test

import (
	"testing"

	"github.com/schedkern/schedkern/internal/entry/entrytest"
	"github.com/schedkern/schedkern/internal/entry/yarnentry"
)

func TestFamily(t *testing.T) { entrytest.Run(t, yarnentry.Family) }
