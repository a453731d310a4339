package main

import (
	"flag"
	"reflect"
	"slices"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/schedkern/schedkern/cmd/kubectl-schedkern/internal/testcluster"
)

var (
	clusters  = flag.Uint64("clusters", 40, "how many generated clusters to hold against kube-scheduler")
	firstSeed = flag.Uint64("seed", 1, "the seed of the first of them")
)

func TestControlPlane(t *testing.T) {
	plane := testcluster.Start(t, "lister", "no-budgets")
	readable := []string{"nodes", "pods", "priorityclasses", "runtimeclasses", "resourceslices", "resourceclaims"}
	plane.AllowList("no-budgets", readable...)
	plane.AllowList("lister", append(readable, "poddisruptionbudgets")...)
	plane.CreateFixtures()
	t.Setenv("KUBECONFIG", plane.Kubeconfig)

	statuses, repeated := map[string]int{}, 0
	for seed := *firstSeed; seed < *firstSeed+*clusters; seed++ {
		got, want := bothAnswers(t, plane, seed, 0)
		if !reflect.DeepEqual(got, want) {
			// Nothing shows when kube-scheduler's watches have caught up. Give them ample time.
			got, want = bothAnswers(t, plane, seed, 3*time.Second)
			repeated++
		}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("seed %d: got %+v, and kube-scheduler did %+v", seed, got, want)
		}
		statuses[want.Status]++
	}
	t.Logf("%d clusters, of which %d were run twice: %v", *clusters, repeated, statuses)
	if *clusters >= 40 && len(statuses) < 3 {
		t.Error("some status was never tested")
	}

	plane.Clear()
	c := testcluster.Generate(*firstSeed)
	plane.Create(c.Objects...)
	manifest := file(t, toJSON(t, c.Pod))
	for _, args := range [][]string{{"gpus"}, {"shares"}, {"preempt", "--pod", manifest}, {"export", "--out", t.TempDir()}} {
		admin, lister := plugin("", args...), plugin("", append(args, "--context", "lister")...)
		if lister.status != 0 || lister != admin {
			t.Errorf("%s: an account that may only list got %+v, and the administrator %+v", args[0], lister, admin)
		}
		r := plugin("", append(args, "--context", "no-budgets")...)
		if wantText(t, r.stderr, "warning: this account may not list poddisruptionbudgets"); r.status != 0 {
			t.Errorf("%s without budgets: status %d", args[0], r.status)
		}
	}
}

// bothAnswers returns the plugin's answer for a generated case, and then kube-scheduler's.
func bothAnswers(t *testing.T, plane *testcluster.ControlPlane, seed uint64, settle time.Duration) (got, want testcluster.Outcome) {
	c := testcluster.Generate(seed)
	plane.Clear()
	plane.Create(c.Objects...)
	time.Sleep(settle)
	manifest := file(t, toJSON(t, c.Pod))
	got = ask[testcluster.Outcome](t, "", "preempt", "--pod", manifest)
	unadmitted := list(t, append(c.Objects, testcluster.Classes()...))
	if fromFile := ask[testcluster.Outcome](t, unadmitted, "preempt", "--pod", manifest, "-f", "-"); !reflect.DeepEqual(fromFile, got) {
		t.Errorf("seed %d: got %+v from the manifests, and %+v from the server", seed, fromFile, got)
	}
	want = plane.Schedule(c.Pod)

	// Evicting a pod that is terminating already leaves no trace.
	for _, object := range c.Objects {
		if p, ok := object.(*corev1.Pod); ok && p.DeletionTimestamp != nil && got.Status == "preempts" {
			got.Victims = append(got.Victims, p.Namespace+"/"+p.Name)
		}
	}
	got.Victims = slices.Compact(slices.Sorted(slices.Values(got.Victims)))
	slices.Sort(want.Victims)
	return got, want
}
