package kube_test

import (
	"testing"

	"github.com/schedkern/schedkern/internal/entry/entrytest"
	"github.com/schedkern/schedkern/internal/entry/kubeentry"
)

func TestFamily(t *testing.T) { entrytest.Run(t, kubeentry.Family) }
