package yunikorn_test

import (
	"math"
	"strconv"

	"github.com/apache/yunikorn-core/pkg/common/resources"
	"github.com/apache/yunikorn-core/pkg/log"
	"github.com/apache/yunikorn-core/pkg/scheduler/objects"
	"github.com/apache/yunikorn-scheduler-interface/lib/go/common"
	"github.com/apache/yunikorn-scheduler-interface/lib/go/si"
	"go.uber.org/zap"

	"github.com/schedkern/schedkern/props"
)

func init() {
	log.InitializeLogger(zap.NewNop(), new(zap.NewProductionConfig()))
	objects.SetReservationDelay(math.MaxInt64) // the pods' times are long past
}

func newResource(amounts props.Resources) *resources.Resource {
	r := resources.NewResource()
	for name, amount := range amounts {
		r.Resources[name] = resources.Quantity(amount)
	}
	return r
}

func newNode(n props.Node) *objects.Node {
	node := objects.NewNode(&si.NodeInfo{NodeID: n.Name, SchedulableResource: newResource(n.Capacity).ToProto()})
	node.AddAllocation(objects.NewAllocationFromSI(ask(props.Task{Name: "used", Request: n.Used})))
	return node
}

func ask(t props.Task) *si.Allocation {
	return &si.Allocation{
		AllocationKey: t.Name, ApplicationID: t.Job, Priority: t.Priority, ResourcePerAlloc: newResource(t.Request).ToProto(),
		AllocationTags:   map[string]string{common.CreationTime: strconv.FormatInt(t.Start, 10)},
		PreemptionPolicy: &si.PreemptionPolicy{AllowPreemptSelf: !t.Protected, AllowPreemptOther: true},
	}
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}
