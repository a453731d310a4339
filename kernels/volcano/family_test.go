package volcano_test

import (
	"testing"

	"github.com/schedkern/schedkern/internal/family/familytest"
	volcanofamily "github.com/schedkern/schedkern/internal/family/volcano"
)

func TestFamily(t *testing.T) { familytest.Run(t, volcanofamily.Family) }
