package main

import (
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"testing"

	"github.com/schedkern/schedkern/kernels/frag"
)

const (
	hamiNode    = `annotations: {hami.io/node-nvidia-register: "G0,10,16000,100,NVIDIA-T4,0,true:G1,10,16000,100,NVIDIA-T4,0,true:G2,10,16000,100,NVIDIA-T4,0,false:"}`
	hamiJSON    = `annotations: {hami.io/node-nvidia-register: '[{"id":"G0","count":2,"devmem":16000,"devcore":100,"health":true}]'}`
	volcanoNode = `annotations: {volcano.sh/node-vgpu-register: "G0,10,8000,NVIDIA-T4,true,hami-core:G1,10,8000,NVIDIA-T4,true,hami-core:"}`
)

func hamiPod(name, device string, memory, cores int) string {
	return pod("a/"+name, "n", fmt.Sprintf("nvidia.com/gpu: 1, nvidia.com/gpumem: %d, nvidia.com/gpucores: %d", memory, cores),
		fmt.Sprintf(`annotations: {hami.io/vgpu-devices-allocated: "%s,NVIDIA,%d,%d:;,,0,0:;"}`, device, memory, cores), "")
}

func slice(name, version string, generation int, devices string) string {
	return fmt.Sprintf("---\n{apiVersion: resource.k8s.io/%s, kind: ResourceSlice, metadata: {name: %s}, spec: {driver: gpu.nvidia.com, nodeName: \"n\", pool: {name: p, generation: %d}, devices: [%s]}}\n",
		version, name, generation, devices)
}

func claim(result string) string {
	return "---\n{apiVersion: resource.k8s.io/v1, kind: ResourceClaim, metadata: {name: c, namespace: a}, status: {reservedFor: [{resource: pods, name: p}], " +
		"allocation: {devices: {results: [{driver: gpu.nvidia.com, pool: p, " + result + "}]}}}}\n" + pod("a/p", "n", "cpu: 1", "", "resourceClaims: [{name: c}]")
}

func TestGPUs(t *testing.T) {
	eight := func(more, spec string) string { return node("n", "nvidia.com/gpu: 8, "+more, "", spec) }
	takes := func(limits string) string { return pod("a/p", "n", limits, "", "") }
	labelled := func(resources, labels string) string { return node("n", resources, "labels: {"+labels+"}", "") }
	plain, twoDRA := node("n", "", "", ""), slice("s", "v1", 2, "{name: gpu-0}, {name: gpu-1}")
	for name, c := range map[string]struct {
		cluster                 string
		total, idle, fragmented float64
		moreFit                 int64 // of the commonest pod
		says                    string
	}{
		"no GPU pods":  {eight("", "") + takes("") + pod("a/q", "n", "cpu: 1", "", ""), 8, 8, 0, 0, "No pod asks for a GPU"},
		"room":         {eight("", "") + takes("nvidia.com/gpu: 2"), 8, 6, 0, 3, ""},
		"too few":      {eight("", "") + takes("nvidia.com/gpu: 5"), 8, 3, 3, 0, "too few idle GPUs"},
		"no CPU":       {eight("", "") + takes("nvidia.com/gpu: 1, cpu: 33"), 8, 7, 7, 0, "too little free cpu"},
		"no memory":    {eight("", "") + takes("nvidia.com/gpu: 1, memory: 200Gi"), 8, 7, 7, 0, "too little free memory"},
		"CPU for two":  {eight("", "") + takes("nvidia.com/gpu: 1, cpu: 20"), 8, 7, 0, 2, ""},
		"pod count":    {eight("pods: 1", "") + takes("nvidia.com/gpu: 1"), 8, 7, 7, 0, "as many pods as it may"},
		"cordon":       {eight("", "unschedulable: true") + takes("nvidia.com/gpu: 1"), 8, 7, 7, 0, "cordoned"},
		"waiting pod":  {eight("", "") + takes("nvidia.com/gpu: 1") + pod("a/q", "", "nvidia.com/gpu: 8", "", ""), 8, 7, 3.5, 0, ""},
		"finished pod": {eight("", "") + strings.Replace(takes("nvidia.com/gpu: 8"), "Running", "Succeeded", 1), 8, 8, 0, 0, ""},
		"AMD":          {node("n", "amd.com/gpu: 4", "", "") + takes("amd.com/gpu: 1") + node("o", "nvidia.com/gpu: 2", "", ""), 6, 5, 2, 3, "another kind of GPU"},

		"time slices": {labelled("nvidia.com/gpu: 80", `nvidia.com/gpu.replicas: "10"`) + takes("nvidia.com/gpu: 1"), 8, 7.9, 0, 79, ""},
		"renamed":     {labelled("nvidia.com/gpu.shared: 6", `nvidia.com/gpu.replicas: "3"`) + takes("nvidia.com/gpu.shared: 3"), 2, 1, 0, 1, ""},
		"GKE":         {labelled("nvidia.com/gpu: 14", `cloud.google.com/gke-gpu-partition-size: 1g.5gb, cloud.google.com/gke-max-shared-clients-per-gpu: "2"`), 1, 1, 0, 0, ""},
		"no replicas": {labelled("nvidia.com/gpu: 4", "nvidia.com/gpu.product: T4-SHARED"), 4, 4, 0, 0, "no label says among how many"},
		"MIG single":  {labelled("nvidia.com/gpu: 56", `nvidia.com/gpu.product: A100-SXM4-40GB-MIG-1g.5gb, nvidia.com/gpu.count: "56"`), 8, 8, 0, 0, ""},
		"MIG of A30":  {labelled("nvidia.com/mig-2g.12gb: 2", "nvidia.com/gpu.product: NVIDIA-A30"), 1, 1, 0, 0, ""},
		"MIG mixed":   {node("n", "nvidia.com/mig-3g.20gb: 1, nvidia.com/mig-1g.5gb: 4", "", "") + takes("nvidia.com/mig-1g.5gb: 1"), 1, 6. / 7, 3. / 7, 3, ""},

		"HAMi":       {node("n", "nvidia.com/gpu: 30", hamiNode, "") + hamiPod("p", "G1", 4000, 60), 2, 1.4, 0.4, 1, "too little left of each shared GPU"},
		"HAMi slots": {node("n", "nvidia.com/gpu: 2", hamiJSON, "") + hamiPod("p", "G0", 10, 0) + hamiPod("q", "G0", 10, 0), 1, 0, 0, 0, ""},
		"bad HAMi":   {node("n", "nvidia.com/gpu: 2", "annotations: {hami.io/node-nvidia-register: 'G0,x'}", ""), 2, 2, 0, 0, "not understood"},
		"Volcano": {node("n", "volcano.sh/vgpu-number: 20, volcano.sh/vgpu-memory: 16000", volcanoNode, "") +
			pod("a/p", "n", "volcano.sh/vgpu-number: 2, volcano.sh/vgpu-memory: 2000", `annotations: {volcano.sh/vgpu-ids-new: "G0,NVIDIA,2000,0:G1,NVIDIA,2000,0:"}`, ""), 2, 1.5, 0, 3, ""},

		"DRA":         {plain + twoDRA + slice("old", "v1", 1, "{name: gpu-9}") + claim("device: gpu-1"), 2, 1, 0, 1, ""},
		"DRA, admin":  {plain + twoDRA + claim("device: gpu-1, adminAccess: true"), 2, 2, 0, 0, ""},
		"DRA, plugin": {node("n", "nvidia.com/gpu: 2", "", "") + twoDRA + takes("nvidia.com/gpu: 1"), 2, 1, 0, 1, "no resourceclaims"},
		"DRA alone":   {twoDRA, 2, 2, 0, 0, "known only from ResourceSlices"},
		"DRA, beta":   {plain + slice("s", "v1beta1", 1, "{name: a, basic: {attributes: {type: {string: gpu}}}}, {name: b, basic: {attributes: {type: {string: vfio}}}}"), 1, 1, 0, 0, "DRA device (p/b)"},
		"DRA, shared": {plain + slice("s", "v1", 1, "{name: a, allowMultipleAllocations: true, capacity: {memory: {value: 40Gi}}}") +
			claim("device: a, consumedCapacity: {memory: 10Gi}"), 1, 0.75, 0, 3, ""},
		"no slices": {plain + claim("device: gpu-1"), 0, 0, 0, 0, "no resourceslices"},

		"unknown form": {node("n", "aliyun.com/gpu-mem: 30", "", ""), 0, 0, 0, 0, "offers aliyun.com/gpu-mem, which is not understood"},
		"plugin down":  {labelled("", `nvidia.com/gpu.present: "true"`), 0, 0, 0, 0, "labelled as having GPUs"},
	} {
		t.Run(name, func(t *testing.T) {
			a := ask[gpusAnswer](t, c.cluster, "gpus", "-f", "-")
			if math.Abs(a.Total-c.total)+math.Abs(a.Idle-c.idle)+math.Abs(a.Fragmented-c.fragmented) > 1e-5 || a.Version != 1 {
				t.Errorf("got %v GPUs, %v idle and %v fragmented; want %v, %v and %v", a.Total, a.Idle, a.Fragmented, c.total, c.idle, c.fragmented)
			}
			if got := append(a.Usual, usualPod{})[0].MoreFit; got != c.moreFit {
				t.Errorf("%d more fit, want %d", got, c.moreFit)
			}
			r := plugin(c.cluster, "gpus", "-f", "-")
			wantText(t, r.stdout+r.stderr, c.says)
			if r := plugin(c.cluster, "export", "-f", "-", "--out", t.TempDir()); r.status != 0 && name != "DRA alone" {
				t.Error(r.stderr)
			}
		})
	}
}

// Where only GPUs and CPU are short, the measure is the paper's.
func TestFragmentationIsTheKernels(t *testing.T) {
	cluster := node("n", "cpu: 8, nvidia.com/gpu: 30", hamiNode, "") + hamiPod("p", "G0", 12000, 0) + hamiPod("q", "G1", 3200, 0) +
		pod("a/r", "", "nvidia.com/gpu: 1, nvidia.com/gpumem: 1600, cpu: 9", "", "") + pod("a/s", "", "nvidia.com/gpu: 1", "", "")
	var typical []frag.Entry
	for _, shape := range [][2]int{{0, 750}, {0, 200}, {9000, 100}, {0, 1000}} {
		p, _ := frag.NewPod(int64(shape[0]), shape[1], 1, "")
		typical = append(typical, frag.Entry{Pod: p, Freq: 0.25})
	}
	table, _ := frag.NewTable(typical)
	n, _ := frag.NewNode(8000, []int{250, 800}, "")
	if got, want := ask[gpusAnswer](t, cluster, "gpus", "-f", "-").Fragmented, table.Fragmentation(&n)/frag.Whole; math.Abs(got-want) > 1e-6 {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestManyShapesAreSampledEvenly(t *testing.T) {
	var cluster strings.Builder
	cluster.WriteString(node("n", "cpu: 525m, nvidia.com/gpu: 1", "", ""))
	for i := 1; i <= 1000; i++ {
		cluster.WriteString(pod(fmt.Sprint("a/p", i), "", fmt.Sprintf("nvidia.com/gpu: 1, cpu: %dm", i), "", ""))
	}
	// The usual pods ask for 51m to 1000m, so half of them ask for too much.
	a := ask[gpusAnswer](t, cluster.String(), "gpus", "-f", "-")
	if math.Abs(a.Fragmented-0.5) > 0.01 || len(a.Usual) != 200 {
		t.Errorf("got %v from %d shapes", a.Fragmented, len(a.Usual))
	}
	wantText(t, a.Warnings[0], "950 shapes")
}

func TestNamesStayText(t *testing.T) {
	const name = "<script>\x1b[2J\t"
	cluster := node(name, "nvidia.com/gpu: 3", "labels: {nvidia.com/gpu.product: <script>}", "") + pod("a/"+name, name, "nvidia.com/gpu: 2", "", "") + pod("b/"+name, "<script>", "", "", "")
	path := filepath.Join(t.TempDir(), "gpus.html")
	r := plugin(cluster, "gpus", "-f", "-", "--out", path)
	page := contents(t, path)
	if strings.Contains(page, "<script") || strings.ContainsAny(r.stdout+r.stderr, "\x1b\t") {
		t.Errorf("a name got through:\n%s%s%s", r.stdout, r.stderr, page)
	}
	wantText(t, page, "<b>&lt;script&gt;", `style="--gpus:1"><i class="used" style="height:100%">`, `<i class="stranded" style="height:100%">`)
}
