package drf_test

import (
	"testing"

	drffamily "github.com/schedkern/schedkern/internal/family/drf"
	"github.com/schedkern/schedkern/internal/family/familytest"
)

func TestFamily(t *testing.T) { familytest.Run(t, drffamily.Family) }
