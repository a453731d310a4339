package gpu

import (
	"regexp"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/schedkern/schedkern/cmd/kubectl-schedkern/internal/cluster"
	"github.com/schedkern/schedkern/kernels/frag"
)

// An Ask is a pod's request for devices of one resource.
type Ask struct {
	Resource corev1.ResourceName
	Count    int64

	// What it asks of each device. With neither kind of memory, it asks for all.
	memory, memoryPercent, coresPercent float64
}

func (a Ask) partial() bool { return a.memory > 0 || a.memoryPercent > 0 }

// portionOf is all of a device that cannot be divided.
func (a Ask) portionOf(d *Device) portion {
	if d.memory == 0 || !a.partial() {
		return whole
	}
	p := portion{a.memoryPercent / 100, a.coresPercent / d.cores}
	if a.memory > 0 {
		p.memory = a.memory / d.memory
	}
	return p
}

// milliOf is portionOf in the kernels' unit. It rounds down, so that six sixths
// fit a device, and is past [frag.Whole] if the device is too small.
func (a Ask) milliOf(d *Device) int {
	p := a.portionOf(d)
	if p.memory > 1 {
		return frag.Whole + 1
	}
	return max(int(p.size()*frag.Whole+1e-9), 1)
}

var countable = regexp.MustCompile(`^(nvidia\.com/(gpu|mig-(\d+c\.)?\d+g\.[\w.+-]+?)(\.shared)?|amd\.com/gpu|volcano\.sh/vgpu-number)$`)

// counts reports whether a resource is a number of GPUs, replicas or MIG instances.
func counts(name corev1.ResourceName) bool {
	return strings.Contains(string(name), "/") && countable.MatchString(string(name))
}

// IsResource reports whether a resource is a form of GPU that is understood.
func IsResource(name corev1.ResourceName) bool { return counts(name) || IsPortion(name) }

// IsPortion reports whether a resource says how much of each GPU a pod wants.
// HAMi's or Volcano's scheduler accounts for it, and not kube-scheduler.
func IsPortion(name corev1.ResourceName) bool {
	for _, s := range sharers {
		if name == s.memory || name == s.memory+"-percentage" || name == s.cores {
			return true
		}
	}
	return false
}

// asksOf returns a pod's requests for GPUs. Where its containers ask for different
// portions, the largest stands for all.
func asksOf(pod *cluster.Pod) (asks []Ask) {
	for _, name := range pod.Request.Names() {
		if counts(name) && sharerOf(name) == nil {
			asks = append(asks, Ask{Resource: name, Count: pod.Request[name]})
		}
	}
	for _, s := range sharers {
		ask := Ask{Resource: s.count, Count: pod.Request[s.count]}
		for _, request := range pod.DeviceRequests {
			ask.memory = max(ask.memory, float64(request[s.memory]))
			ask.memoryPercent = max(ask.memoryPercent, float64(request[s.memory+"-percentage"]))
			ask.coresPercent = max(ask.coresPercent, float64(request[s.cores]))
		}
		if ask.partial() || ask.coresPercent > 0 {
			ask.Count = max(ask.Count, 1)
		}
		if ask.Count > 0 {
			asks = append(asks, ask)
		}
	}
	return asks
}
