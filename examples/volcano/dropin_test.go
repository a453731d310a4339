package volcano_test

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"volcano.sh/volcano/pkg/scheduler/api"
	"volcano.sh/volcano/pkg/scheduler/api/helpers"
	"volcano.sh/volcano/pkg/scheduler/framework"
	drfplugin "volcano.sh/volcano/pkg/scheduler/plugins/drf"
	"volcano.sh/volcano/pkg/scheduler/util"

	"github.com/schedkern/schedkern/kernels/drf"
	"github.com/schedkern/schedkern/kernels/isa"
	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/cluster"
	"github.com/schedkern/schedkern/props/k8s"
)

// A jobOrder returns the jobs in the order of a session whose only plugin is drf.
type jobOrder func(ssn *framework.Session, jobs []*api.JobInfo) []*api.JobInfo

// volcanoOrder is how the actions order jobs. The plugin computed the shares when the session opened.
func volcanoOrder(ssn *framework.Session, jobs []*api.JobInfo) []*api.JobInfo {
	queue, ordered := util.NewPriorityQueue(ssn.JobOrderFn), make([]*api.JobInfo, 0, len(jobs))
	for _, job := range jobs {
		queue.Push(job)
	}
	for !queue.Empty() {
		ordered = append(ordered, queue.Pop().(*api.JobInfo))
	}
	return ordered
}

// kernelOrder is the drop-in. Keep the ledger between sessions, and it reuses its memory.
func kernelOrder(ledger *drf.Ledger, ssn *framework.Session, jobs []*api.JobInfo) []*api.JobInfo {
	total := map[string]float64{}
	for _, name := range ssn.TotalResource.ResourceNames() {
		total[string(name)] = ssn.TotalResource.Get(name)
	}
	pool, err := drf.Volcano2026.NewPool(total, isa.Best)
	must(err)
	held := make([]float64, len(total))
	must(ledger.Load(pool, len(jobs), func(i int) (drf.Job, error) {
		for column := range held {
			held[column] = jobs[i].Allocated.Get(corev1.ResourceName(pool.Name(column)))
		}
		return drf.Job{Held: held}, nil
	}, 0, nil))
	order, ordered, tieStart := ledger.AppendJobOrder(make([]int, 0, len(jobs))), make([]*api.JobInfo, len(jobs)), 0
	for i, job := range order {
		ordered[i] = jobs[job]
		if i+1 == len(order) || ledger.CompareJobs(job, order[i+1]) != 0 {
			slices.SortFunc(ordered[tieStart:i+1], byAge)
			tieStart = i + 1
		}
	}
	return ordered
}

// byAge is how Volcano breaks ties.
func byAge(a, b *api.JobInfo) int {
	if c := a.CreationTimestamp.Compare(b.CreationTimestamp.Time); c != 0 {
		return c
	}
	return cmp.Compare(a.UID, b.UID)
}

// plainOrder needs no kernel: it computes each share once, and sorts it with its job.
func plainOrder(ssn *framework.Session, jobs []*api.JobInfo) []*api.JobInfo {
	type keyed struct {
		share float64
		job   *api.JobInfo
	}
	names, keys := ssn.TotalResource.ResourceNames(), make([]keyed, len(jobs))
	totals := make([]float64, len(names))
	for r, name := range names {
		totals[r] = ssn.TotalResource.Get(name)
	}
	for i, job := range jobs {
		keys[i].job = job
		for r, name := range names {
			keys[i].share = max(keys[i].share, helpers.Share(job.Allocated.Get(name), totals[r]))
		}
	}
	slices.SortFunc(keys, func(a, b keyed) int {
		if c := cmp.Compare(a.share, b.share); c != 0 {
			return c
		}
		return byAge(a.job, b.job)
	})
	ordered := make([]*api.JobInfo, len(jobs))
	for i, key := range keys {
		ordered[i] = key.job
	}
	return ordered
}

func withLedger() jobOrder {
	var ledger drf.Ledger
	return func(ssn *framework.Session, jobs []*api.JobInfo) []*api.JobInfo {
		return kernelOrder(&ledger, ssn, jobs)
	}
}

func TestDropInsAgree(t *testing.T) {
	names := func(order jobOrder) func(cluster.Cluster) ([]string, error) {
		return func(c cluster.Cluster) (names []string, _ error) {
			ssn := session(k8s.Volcano(c), "{name: drf}")
			for _, job := range order(ssn, slices.Collect(maps.Values(ssn.Jobs))) {
				names = append(names, job.Name)
			}
			return names, nil
		}
	}
	for _, order := range []jobOrder{withLedger(), plainOrder} {
		props.Test(t, props.Agreement[cluster.Cluster, []string]{
			Gen:       cluster.Shape{With: cluster.Overfull | cluster.Terminating}.Cluster,
			Reference: names(volcanoOrder), Candidate: names(order),
		}, props.Cases(100))
		ssn, lists := busySession(1000)
		if !slices.Equal(order(ssn, lists[0]), volcanoOrder(ssn, lists[0])) {
			t.Error("the orders of 1,000 jobs differ")
		}
	}
}

// busySession has n jobs, listed in 16 orders. A third wait, and tie at 0; the others run 1 to 8 like pods.
func busySession(n int) (ssn *framework.Session, lists [16][]*api.JobInfo) {
	random := rand.New(rand.NewPCG(1, 2))
	ssn = session(k8s.Objects{}, "{name: drf}")
	for i := range n {
		job := api.NewJobInfo(api.JobID(fmt.Sprint("default/job", i)))
		job.CreationTimestamp = metav1.Unix(random.Int64N(86400), 0)
		request := props.Resources{"cpu": 250 * (1 + random.Int64N(64)), "memory": (1 + random.Int64N(64)) << 30, "gpu": random.Int64N(2)}
		for pod := range max(random.IntN(12)-3, 0) {
			task := api.NewTaskInfo(k8s.Pod[*corev1.Pod](props.Task{Name: fmt.Sprint("pod", pod), Request: request}))
			task.Status = api.Running
			job.AddTaskInfo(task)
		}
		ssn.Jobs[job.UID], lists[0] = job, append(lists[0], job)
		ssn.TotalResource.Add(job.Allocated)
	}
	ssn.TotalResource.SetScalar("pods", 30*float64(n))
	ssn.TotalResource.SetScalar(api.GPUResourceName, 8000*float64(n))
	drfplugin.New(nil).OnSessionOpen(ssn)
	for i := range lists {
		lists[i] = slices.Clone(lists[0])
		random.Shuffle(n, func(a, b int) { lists[i][a], lists[i][b] = lists[i][b], lists[i][a] })
	}
	return ssn, lists
}

func BenchmarkJobOrder(b *testing.B) {
	for _, n := range []int{100, 1000, 10_000} {
		ssn, lists := busySession(n)
		run := func(impl string, order jobOrder) {
			b.Run(fmt.Sprintf("n=%d/impl=%s", n, impl), func(b *testing.B) {
				b.ReportAllocs()
				for i := 0; b.Loop(); i++ {
					order(ssn, lists[i%len(lists)])
				}
			})
		}
		run("volcano", volcanoOrder)
		run("plain", plainOrder)
		run("kernel", withLedger())
	}
}
