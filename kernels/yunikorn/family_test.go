package yunikorn_test

import (
	"testing"

	"github.com/schedkern/schedkern/internal/entry/entrytest"
	"github.com/schedkern/schedkern/internal/entry/yunikornentry"
)

func TestFamily(t *testing.T) { entrytest.Run(t, yunikornentry.Family) }
