package kube_test

import (
	"testing"

	"github.com/schedkern/schedkern/internal/family/familytest"
	kubefamily "github.com/schedkern/schedkern/internal/family/kube"
)

func TestFamily(t *testing.T) { familytest.Run(t, kubefamily.Family) }
