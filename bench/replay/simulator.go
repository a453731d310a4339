package replay

import (
	"context"
	"fmt"
	"math/rand"

	"github.com/schedkern/schedkern/internal/engine"
	"github.com/schedkern/schedkern/internal/scratch"
	"github.com/schedkern/schedkern/kernels/frag"
)

// A plan is one experiment to run.
type plan struct {
	cluster  *cluster
	workload *workload
	policy   Policy
	seed     int64
	load     int
	audit    bool
}

// A simulator runs experiments one after another, reusing its memory.
type simulator struct {
	plan
	rand  *rand.Rand
	queue []int32 // the arrivals, as positions in the workload
	kinds []kind

	started map[*perExperiment]Policy // for this experiment
	failure error                     // of a policy that could not be started

	// By rank:
	nodes    []Node
	free     []freeGPUs
	position []int32 // in the cluster
	fragment []float64

	placed     []uint32 // the rank of the node of each placement so far
	changed    nodeSet  // scratch for views, all clear between uses
	feasible   nodeSet  // for the pod that has arrived, once a policy has asked
	duplicates nodeSet  // the empty nodes, but for the first of each kind, which stands for them

	feasibility feasibility
	views       views
	samples     samples
	placements  []placement // only for an audit
}

// A kind is the nodes that are alike while they are empty.
type kind struct {
	empty Node
	ranks []uint32 // ascending
	first int      // in ranks, the first node that is still empty
}

func (s *simulator) run(ctx context.Context, p plan) (Experiment, error) {
	e := Experiment{Workload: p.workload.Name, Policy: p.policy.Name(), Seed: p.seed}
	err := engine.Protect(func() error {
		if err := s.reset(p); err != nil {
			return err
		}
		return s.admitAll(ctx, &e)
	})
	if err == nil && p.audit {
		err = audit(p.cluster.nodes, p.workload.Pods, s.placements, e.Allocated)
	}
	if err != nil {
		return Experiment{}, fmt.Errorf("policy %q on %q with seed %d: %w", e.Policy, e.Workload, e.Seed, err)
	}
	e.Allocation, e.Fragmentation, e.Ratio = s.samples.curves(p.load)
	for i := range s.nodes {
		for class, amount := range p.workload.table.Amounts(&s.free[i].Node) {
			e.Idle[class] += amount
		}
	}
	return e, nil
}

func (s *simulator) reset(p plan) error {
	if s.plan = p; s.rand == nil {
		s.rand = rand.New(rand.NewSource(0))
	}
	s.rand.Seed(p.seed)
	n := len(p.cluster.nodes)
	queue, ranks, err := drawArrivals(s.rand, p.workload.Pods, n, int64(p.load)*int64(p.cluster.gpus)*frag.Whole/100)
	if err != nil {
		return err
	}
	s.queue, s.placed, s.placements = queue, s.placed[:0], s.placements[:0]
	s.started, s.failure = map[*perExperiment]Policy{}, nil
	s.changed, s.feasible = make(nodeSet, wordsFor(n)), make(nodeSet, wordsFor(n))
	s.emptyNodes(ranks)
	s.feasibility.reset(p.workload, s.nodes)
	s.views.reset(p.workload, queue, n)
	s.samples.reset(p.cluster.gpus, len(queue))
	return nil
}

func (s *simulator) emptyNodes(ranks []int) {
	s.kinds = scratch.Resized(s.kinds, len(s.cluster.kinds))
	for i, empty := range s.cluster.kinds {
		empty.typical = s.workload.table
		s.kinds[i] = kind{empty: empty, ranks: s.kinds[i].ranks[:0]}
	}
	s.nodes, s.position = scratch.Resized(s.nodes, len(ranks)), scratch.Resized(s.position, len(ranks))
	s.free, s.fragment = scratch.Resized(s.free, len(ranks)), scratch.Resized(s.fragment, len(ranks))
	for i, rank := range ranks {
		s.position[rank] = int32(i)
	}
	s.duplicates = scratch.Zeroed(s.duplicates, wordsFor(len(ranks)))
	for rank := range s.nodes {
		kind := s.kindAt(rank)
		s.nodes[rank] = kind.empty
		s.free[rank], s.nodes[rank].free = *kind.empty.free, &s.free[rank]
		if kind.ranks = append(kind.ranks, uint32(rank)); len(kind.ranks) == 1 {
			s.fragment[rank] = s.workload.table.Fragmentation(&s.free[rank].Node)
		} else {
			s.fragment[rank] = s.fragment[kind.ranks[0]]
			s.duplicates.add(rank)
		}
	}
}

func (s *simulator) kindAt(rank int) *kind { return &s.kinds[s.cluster.kindOf[s.position[rank]]] }

func (s *simulator) admitAll(ctx context.Context, e *Experiment) error {
	var arrived int64
	var fragmented float64
	for _, amount := range s.fragment {
		fragmented += amount
	}
	arrival := &Arrival{sim: s}
	for i, pod := range s.queue {
		if i%256 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		arrival.shape, arrival.searched = s.workload.shapeOf[pod], false
		demand := int64(arrival.Pod().Demand())
		arrived += demand
		if rank, gpu := s.policy.Place(arrival); s.failure != nil {
			return s.failure
		} else if rank == -1 {
			e.Refused++
			if arrival.Feasible() > 0 {
				e.RefusedFitting++
			}
		} else if err := s.place(pod, rank, gpu); err != nil {
			return fmt.Errorf("pod %q: %w", s.workload.Pods[pod].Name, err)
		} else {
			e.Allocated += demand
			fragmented -= s.fragment[rank]
			s.fragment[rank] = s.workload.table.Fragmentation(&s.free[rank].Node)
			fragmented += s.fragment[rank]
		}
		s.samples.add(arrived, e.Allocated, fragmented)
	}
	e.Arrived = len(s.queue)
	return nil
}

func (s *simulator) place(pod int32, rank, gpu int) error {
	if rank < 0 || rank >= len(s.nodes) {
		return fmt.Errorf("the policy picks node %d, and there are %d", rank, len(s.nodes))
	}
	n, p := &s.nodes[rank], &s.workload.shapes[s.workload.shapeOf[pod]]
	name := &s.cluster.nodes[s.position[rank]].Name
	if !n.Fits(p) {
		return fmt.Errorf("the policy picks node %q, which it does not fit", *name)
	}
	if gpu == TightestGPU {
		gpu = n.Tightest(p)
	}
	if s.audit {
		s.placements = append(s.placements, placement{int(pod), int(s.position[rank]), n.free.AppendGPUs(nil, &p.request, gpu)})
	}
	if n.place(p, gpu) != nil {
		return fmt.Errorf("the policy picks GPU %d of node %q, which does not have %d thousandths free", gpu, *name, p.Milli())
	}
	s.placed = append(s.placed, uint32(rank))
	s.feasibility.shrink(rank, n)
	if n.pods == 1 {
		s.open(rank)
	}
	return nil
}

// open takes in that a node has got its first pod.
func (s *simulator) open(rank int) {
	s.duplicates.remove(rank)
	for k := s.kindAt(rank); k.first < len(k.ranks); k.first++ {
		if next := int(k.ranks[k.first]); s.nodes[next].pods == 0 {
			s.duplicates.remove(next)
			break
		}
	}
}
