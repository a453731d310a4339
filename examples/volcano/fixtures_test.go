package volcano_test

import (
	corev1 "k8s.io/api/core/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	"k8s.io/client-go/tools/record"
	"k8s.io/klog/v2"
	"volcano.sh/apis/pkg/apis/scheduling/v1beta1"
	"volcano.sh/volcano/pkg/scheduler"
	_ "volcano.sh/volcano/pkg/scheduler/actions"
	"volcano.sh/volcano/pkg/scheduler/cache"
	"volcano.sh/volcano/pkg/scheduler/conf"
	"volcano.sh/volcano/pkg/scheduler/framework"
	"volcano.sh/volcano/pkg/scheduler/metrics"
	"volcano.sh/volcano/pkg/scheduler/util"

	"github.com/schedkern/schedkern/props/k8s"
)

type noEvictor struct{}

func (noEvictor) Evict(*corev1.Pod, string) error { return nil }

// A mock cache starts goroutines that nothing can stop, so all sessions share one.
var mock = cache.NewCustomMockSchedulerCache("volcano", nil, noEvictor{}, &util.FakeStatusUpdater{}, nil, &record.FakeRecorder{})

func init() {
	klog.SetLogger(klog.Logger{})
	metrics.InitKubeSchedulerRelatedMetrics()
	conf.EnabledActionMap = map[string]bool{"enqueue": true}
}

// session opens a session on the objects, with one tier of plugins in YAML.
func session(objects k8s.Objects, plugins string) *framework.Session {
	clear(mock.Jobs)
	clear(mock.Nodes)
	clear(mock.Queues)
	mock.NodeList, mock.BindFlowChannel = nil, make(chan *cache.BindContext, 1024)
	each(objects, func(n *corev1.Node) { must(mock.AddOrUpdateNode(n)) })
	each(objects, func(p *schedulingv1.PriorityClass) { mock.AddPriorityClass(p) })
	each(objects, func(q *v1beta1.Queue) { mock.AddQueueV1beta1(q) })
	each(objects, func(g *v1beta1.PodGroup) { mock.AddPodGroupV1beta1(g) })
	each(objects, func(p *corev1.Pod) { mock.AddPod(p) })
	_, tiers, _, _, err := scheduler.UnmarshalSchedulerConf("{actions: enqueue, tiers: [{plugins: [" + plugins + "]}]}")
	must(err)
	return framework.OpenSession(mock, tiers, nil)
}

func each[T any](objects k8s.Objects, add func(T)) {
	for _, object := range k8s.All[T](objects) {
		add(object)
	}
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}
