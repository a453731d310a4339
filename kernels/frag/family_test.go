package frag_test

import (
	"testing"

	"github.com/schedkern/schedkern/internal/entry/entrytest"
	"github.com/schedkern/schedkern/internal/entry/fragentry"
)

func TestFamily(t *testing.T) { entrytest.Run(t, fragentry.Family) }
