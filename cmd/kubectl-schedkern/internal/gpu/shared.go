package gpu

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/schedkern/schedkern/cmd/kubectl-schedkern/internal/cluster"
	"github.com/schedkern/schedkern/kernels"
)

// A sharer is a scheduler that divides GPUs. It lists a node's devices in one
// annotation, and a pod's portions of them in another.
type sharer struct {
	register, assigned   string
	count, memory, cores corev1.ResourceName
	fields               []string // of a device in the register annotation
}

var (
	hami = &sharer{
		"hami.io/node-nvidia-register", "hami.io/vgpu-devices-allocated",
		"nvidia.com/gpu", "nvidia.com/gpumem", "nvidia.com/gpucores",
		[]string{"id", "count", "devmem", "devcore", "type", "numa", "health"},
	}
	volcano = &sharer{
		"volcano.sh/node-vgpu-register", "volcano.sh/vgpu-ids-new",
		"volcano.sh/vgpu-number", "volcano.sh/vgpu-memory", "volcano.sh/vgpu-cores",
		[]string{"id", "count", "devmem", "type", "health"},
	}
	sharers = []*sharer{hami, volcano}
)

func sharerOf(count corev1.ResourceName) *sharer {
	for _, s := range sharers {
		if s.count == count {
			return s
		}
	}
	return nil
}

// A registered is one device of a register annotation.
type registered struct {
	ID, Type               string
	Count, Devmem, Devcore float64
	Health                 bool
}

// parseRegister reads JSON, as newer HAMi writes, or records between colons.
func (s *sharer) parseRegister(text string) (devices []registered, err error) {
	if strings.HasPrefix(text, "[") {
		err = json.Unmarshal([]byte(text), &devices)
		return devices, err
	}
	for _, values := range records(text) {
		if len(values) < len(s.fields) {
			return nil, errors.New("too few fields")
		}
		field := map[string]string{"devcore": "100"}
		for i, name := range s.fields {
			field[name] = values[i]
		}
		health, err := strconv.ParseBool(field["health"])
		numbers, ok := parseNumbers(field["count"], field["devmem"], field["devcore"])
		if err != nil || !ok {
			return nil, errors.New("a bad field")
		}
		devices = append(devices, registered{field["id"], field["type"], numbers[0], numbers[1], numbers[2], health})
	}
	return devices, nil
}

// records splits an annotation into devices, and those into fields. A semicolon
// ends the devices of one container.
func records(text string) (all [][]string) {
	for record := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ':' || r == ';' }) {
		if strings.Trim(record, ",0") != "" { // HAMi writes ",,0,0" for a container without GPUs
			all = append(all, strings.Split(record, ","))
		}
	}
	return all
}

func parseNumbers(texts ...string) (numbers []float64, ok bool) {
	for _, text := range texts {
		n, err := strconv.ParseUint(text, 10, 63)
		if err != nil {
			return nil, false
		}
		numbers = append(numbers, float64(n))
	}
	return numbers, true
}

// addRegistered adds the GPUs that HAMi or Volcano divides.
func (inv *Inventory) addRegistered(n *Node) {
	for _, key := range slices.Sorted(maps.Keys(n.Machine.Annotations)) {
		if strings.HasPrefix(key, "hami.io/node-") && strings.Contains(key, "register") && key != hami.register {
			inv.doubts.Add("has the annotation "+key+notUnderstood, "node", n.Name)
		}
	}
	for _, s := range sharers {
		text, ok := n.Machine.Annotations[s.register]
		if !ok || n.Pool(s.count) != nil {
			continue
		}
		devices, err := s.parseRegister(text)
		if err != nil || len(devices) > kernels.MaxGPUs || slices.ContainsFunc(devices, func(d registered) bool { return d.Devmem <= 0 || d.Devcore < 0 }) {
			inv.doubts.Add("has a value of "+s.register+" that is not understood, so only what it lists as allocatable counts", "node", n.Name)
			continue
		}
		pool := &Pool{Resource: s.count, Size: 1, divisible: true}
		for _, d := range devices {
			if !d.Health {
				inv.doubts.Add("has unhealthy GPUs in "+s.register+", which are not counted", "node", n.Name)
				continue
			}
			pool.Model = cmp.Or(modelOf(n.Machine.Labels), strings.TrimPrefix(d.Type, "NVIDIA-"))
			pool.Devices = append(pool.Devices, &Device{name: d.ID, memory: d.Devmem, cores: cmp.Or(d.Devcore, 100), slots: d.Count})
		}
		n.Pools = append(n.Pools, pool)
	}
}

// chargeAssigned takes the portions that a pod's annotation names, and reports
// whether it has one that is understood.
func (inv *Inventory) chargeAssigned(n *Node, pod *cluster.Pod) bool {
	for _, s := range sharers {
		assigned, pool := records(pod.GPUAnnotations[s.assigned]), n.Pool(s.count)
		if len(assigned) == 0 || pool == nil || !pool.divisible {
			continue
		}
		devices, portions := make([]*Device, len(assigned)), make([]portion, len(assigned))
		for i, values := range assigned {
			if devices[i], portions[i] = pool.parseAssigned(values); devices[i] == nil {
				inv.doubts.Add("has a value of "+s.assigned+" that names no healthy GPU of its node", "pod", pod.ID())
				return false
			}
		}
		for i, d := range devices {
			d.take(portions[i])
			inv.hold(pod, s.count, portions[i].size())
		}
		return true
	}
	return false
}

// parseAssigned reads a device's id, type, memory and cores. It returns nil for a
// record that is malformed, or names no device of p.
func (p *Pool) parseAssigned(values []string) (*Device, portion) {
	if len(values) < 4 {
		return nil, portion{}
	}
	id, _, _ := strings.Cut(values[0], "[") // a MIG instance follows in brackets
	i := slices.IndexFunc(p.Devices, func(d *Device) bool { return d.name == id })
	numbers, ok := parseNumbers(values[2], values[3])
	if i < 0 || !ok {
		return nil, portion{}
	}
	d := p.Devices[i]
	return d, portion{numbers[0] / d.memory, numbers[1] / d.cores}
}
