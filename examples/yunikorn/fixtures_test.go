package yunikorn_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"

	"github.com/apache/yunikorn-core/pkg/common/resources"
	"github.com/apache/yunikorn-core/pkg/common/security"
	"github.com/apache/yunikorn-core/pkg/log"
	"github.com/apache/yunikorn-core/pkg/scheduler"
	"github.com/apache/yunikorn-core/pkg/scheduler/objects"
	"github.com/apache/yunikorn-scheduler-interface/lib/go/common"
	"github.com/apache/yunikorn-scheduler-interface/lib/go/si"
	"go.uber.org/zap"

	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/cluster"
)

func init() {
	log.InitializeLogger(zap.NewNop(), new(zap.NewProductionConfig()))
	objects.SetReservationDelay(math.MaxInt64) // the pods' times are long past
}

func newResource(amounts props.Resources) *resources.Resource {
	return resources.NewResourceFromMap(props.ResourcesAs[map[string]resources.Quantity](amounts))
}

func newAllocation(t props.Task, node, requiredNode string) *objects.Allocation {
	tags := map[string]string{common.CreationTime: fmt.Sprint(t.Start), common.DomainYuniKorn + common.KeyRequiredNode: requiredNode}
	return objects.NewAllocationFromSI(&si.Allocation{AllocationKey: t.Name, ApplicationID: t.Job, NodeID: node, Priority: t.Priority, AllocationTags: tags,
		ResourcePerAlloc: newResource(t.Request).ToProto(), PreemptionPolicy: &si.PreemptionPolicy{AllowPreemptSelf: !t.Protected, AllowPreemptOther: true}})
}

// queues gives the configuration below a queue, and records each queue's path.
func queues(c cluster.Cluster, parent string, paths map[string]string) (list []any) {
	for _, q := range c.Children(parent) {
		paths[q.Name] = paths[parent] + "." + q.Name
		list = append(list, map[string]any{"name": q.Name, "queues": queues(c, q.Name, paths), "resources": map[string]any{"guaranteed": q.Guarantee, "max": q.Limit}})
	}
	return list
}

// load puts a cluster through YuniKorn's own validation, into the partition "default".
func load(c cluster.Cluster) (*scheduler.ClusterContext, error) {
	paths := map[string]string{"": "root"}
	tree, _ := json.Marshal(queues(c, "", paths))
	context, err := scheduler.NewClusterContext("rm", "test", fmt.Appendf(nil, `partitions: [{name: default, queues: [{name: root, submitacl: "*", queues: %s}]}]`, tree))
	if err != nil {
		return nil, err
	}
	p := context.GetPartitionWithoutClusterID("default")
	for _, n := range c.Nodes {
		err = errors.Join(err, p.AddNode(objects.NewNode(&si.NodeInfo{NodeID: n.Name, SchedulableResource: newResource(n.Capacity).ToProto()})))
	}
	for _, job := range c.Jobs {
		err = errors.Join(err, p.AddApplication(objects.NewApplication(&si.AddApplicationRequest{ApplicationID: job.Name, QueueName: paths[job.Queue]}, security.UserGroup{User: "user"}, nil, "rm")))
	}
	for job, pod := range c.Pods() {
		_, _, refused := p.UpdateAllocation(newAllocation(props.Task{Name: pod.Name, Job: job.Name, Priority: job.Priority, Start: job.Created, Request: pod.Request}, pod.Node, job.NodeSelector["node"]))
		err = errors.Join(err, refused)
	}
	return context, err
}
