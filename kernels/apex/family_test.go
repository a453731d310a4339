package apex_test

import (
	"testing"

	apexfamily "github.com/schedkern/schedkern/internal/family/apex"
	"github.com/schedkern/schedkern/internal/family/familytest"
)

func TestFamily(t *testing.T) { familytest.Run(t, apexfamily.Family) }
