package kube_test

import (
	"testing"

	"github.com/schedkern/schedkern/internal/entry/kubeentry"
	"github.com/schedkern/schedkern/internal/entry/entrytest"
)

func TestFamily(t *testing.T) { entrytest.Run(t, kubeentry.Family) }
