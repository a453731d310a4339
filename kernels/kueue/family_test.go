package kueue_test

import (
	"testing"

	"github.com/schedkern/schedkern/internal/family/familytest"
	kueuefamily "github.com/schedkern/schedkern/internal/family/kueue"
)

func TestFamily(t *testing.T) { familytest.Run(t, kueuefamily.Family) }
