package storm_test

import (
	"testing"

	"github.com/schedkern/schedkern/internal/family/familytest"
	stormfamily "github.com/schedkern/schedkern/internal/family/storm"
)

func TestFamily(t *testing.T) { familytest.Run(t, stormfamily.Family) }
