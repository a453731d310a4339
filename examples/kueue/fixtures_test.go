package kueue_test

import (
	"context"

	"github.com/go-logr/logr"
	"sigs.k8s.io/controller-runtime/pkg/client"
	kueue "sigs.k8s.io/kueue/apis/kueue/v1beta2"
	"sigs.k8s.io/kueue/pkg/cache/scheduler"
	"sigs.k8s.io/kueue/pkg/workload"

	"github.com/schedkern/schedkern/props/k8s"
)

var (
	log = logr.Discard()
	ctx = logr.NewContext(context.Background(), log)
)

// emptyClient lists nothing, so a cache knows only what it is given.
type emptyClient struct{ client.Client }

func (emptyClient) List(context.Context, client.ObjectList, ...client.ListOption) error { return nil }

// load puts the objects in a cache, and returns the workloads that wait.
func load(objects k8s.Objects) (cache *scheduler.Cache, waiting []*workload.Info) {
	cache = scheduler.New(emptyClient{})
	cache.AddOrUpdateResourceFlavor(log, k8s.All[*kueue.ResourceFlavor](objects)[0])
	for _, cohort := range k8s.All[*kueue.Cohort](objects) {
		must(cache.AddOrUpdateCohort(cohort))
	}
	for _, queue := range k8s.All[*kueue.ClusterQueue](objects) {
		must(cache.AddClusterQueue(ctx, queue))
	}
	for _, w := range k8s.All[*kueue.Workload](objects) {
		if !cache.AddOrUpdateWorkload(log, w) {
			waiting = append(waiting, workload.NewInfo(w))
			waiting[len(waiting)-1].ClusterQueue = kueue.ClusterQueueReference(w.Spec.QueueName)
		}
	}
	return cache, waiting
}

func snapshotOf(cache *scheduler.Cache) *scheduler.Snapshot {
	snapshot, err := cache.Snapshot(ctx)
	must(err)
	return snapshot
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}
