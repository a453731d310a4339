package kueue_test

import (
	"testing"

	"github.com/schedkern/schedkern/internal/entry/entrytest"
	"github.com/schedkern/schedkern/internal/entry/kueueentry"
)

func TestFamily(t *testing.T) { entrytest.Run(t, kueueentry.Family) }
