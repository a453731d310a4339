package yunikorn_test

import (
	"testing"

	"github.com/schedkern/schedkern/internal/family/familytest"
	yunikornfamily "github.com/schedkern/schedkern/internal/family/yunikorn"
)

func TestFamily(t *testing.T) { familytest.Run(t, yunikornfamily.Family) }
