package drf_test

import (
	"testing"

	"github.com/schedkern/schedkern/internal/entry/drfentry"
	"github.com/schedkern/schedkern/internal/entry/entrytest"
)

func TestFamily(t *testing.T) { entrytest.Run(t, drfentry.Family) }
