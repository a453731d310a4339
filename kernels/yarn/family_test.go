package yarn_test

import (
	"testing"

	"github.com/schedkern/schedkern/internal/family/familytest"
	yarnfamily "github.com/schedkern/schedkern/internal/family/yarn"
)

func TestFamily(t *testing.T) { familytest.Run(t, yarnfamily.Family) }
