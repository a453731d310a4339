package main

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/schedkern/schedkern/cmd/kubectl-schedkern/internal/testcluster"
	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/amounts"
	"github.com/schedkern/schedkern/props/cluster"
	"github.com/schedkern/schedkern/props/draw"
	"github.com/schedkern/schedkern/props/events"
	"github.com/schedkern/schedkern/props/k8s"
	"github.com/schedkern/schedkern/props/ranking"
)

// These tests of props/k8s are here because the root module has no k8s.io module.

// generatedObjects converts some of every model.
func generatedObjects(t *testing.T) (all []k8s.Objects) {
	const each = 30
	shape := props.Shape{MaxItems: 6, Resources: []string{"cpu", "memory", "gpu", "ephemeral-storage", "fpga"}}
	features := cluster.Gangs | cluster.Gates | cluster.Terminating | cluster.Selectors | cluster.Spread | cluster.Devices | cluster.Overfull | cluster.Cordons
	for seed := range uint64(each) {
		s := draw.NewSource(*firstSeed*each + seed)
		all = append(all, k8s.Core(shape.Offer(s)), k8s.Core(shape.Preemption(s)), k8s.Core(shape.Batch(s)),
			k8s.Core(cluster.Shape{With: features}.Cluster(s)), k8s.Pods([]*corev1.Pod{k8s.DrawPod[*corev1.Pod](s), k8s.DrawPod[*corev1.Pod](s)}))
	}
	// Only their suites draw the other models.
	for _, suite := range []props.Suite{
		amounts.Requests[amounts.Pod]{Shape: shape, PodLevel: true, Request: func(p amounts.Pod) (props.Resources, error) {
			all = append(all, k8s.Core(p))
			return nil, nil
		}},
		ranking.Scores[ranking.Candidates]{Shape: shape, Reservations: true, Max: 1, Score: func(c ranking.Candidates) ([]float64, error) {
			all = append(all, k8s.Core(c))
			return nil, nil
		}},
		events.Cache[int]{
			Shape: props.Shape{MaxItems: 12}, New: func() int { return 0 }, Pods: ignoring[events.Pod](), Nodes: ignoring[events.Node](),
			Rebuild: func(o events.Objects) int {
				all = append(all, k8s.Core(o))
				return 0
			},
		},
	} {
		before := len(all)
		if result := props.Run(t.Context(), suite, props.Only(props.CallNoPanic), props.Seed(*firstSeed), props.Cases(2*each)); !result.OK() || len(all) == before {
			t.Fatal(result)
		}
	}
	return all
}

func ignoring[T any]() events.Handlers[int, T] {
	return events.Handlers[int, T]{Add: func(int, T) {}, Delete: func(int, T, bool) {}}
}

func TestYAMLSaysWhatTheObjectsDo(t *testing.T) {
	for _, objects := range generatedObjects(t) {
		var list struct{ Items []unstructured.Unstructured }
		var pods []corev1.Pod
		if err := yaml.Unmarshal([]byte(objects.String()), &list); err != nil {
			t.Fatalf("%v in\n%v", err, objects)
		}
		for _, item := range list.Items {
			if item.GetKind() == "Pod" {
				pods = append(pods, corev1.Pod{})
				if err := yaml.UnmarshalStrict([]byte(toJSON(t, &item)), &pods[len(pods)-1]); err != nil {
					t.Fatal(err)
				}
			}
		}
		if want := k8s.All[corev1.Pod](objects); !equality.Semantic.DeepEqual(pods, want) {
			t.Fatalf("the pods are %v, and their YAML is\n%v", want, objects)
		}
	}
}

func TestServerAcceptsGeneratedObjects(t *testing.T) {
	plane := testcluster.Start(t)
	sent, kinds := map[string]bool{}, map[string]int{}
	for _, objects := range generatedObjects(t) {
		var list struct{ Items []*unstructured.Unstructured }
		if err := yaml.Unmarshal([]byte(objects.String()), &list); err != nil {
			t.Fatal(err)
		}
		for _, object := range list.Items {
			object.SetResourceVersion("") // as kubectl create does
			text, kind := toJSON(t, object), object.GetKind()
			if sent[text] {
				continue
			}
			sent[text] = true
			kinds[kind]++
			if err := plane.DryRun(object); err != nil {
				t.Errorf("%v\n%s", err, text)
			} else if kind == "PriorityClass" || kind == "RuntimeClass" {
				plane.Create(object) // pods are admitted only once their classes exist
			}
		}
	}
	if t.Log(len(sent), "distinct objects:", kinds); len(sent) < 1000 || len(kinds) < 5 {
		t.Error("want 1,000 objects, of five kinds")
	}

	unlimited := &unstructured.Unstructured{}
	if err := yaml.Unmarshal([]byte(`{apiVersion: v1, kind: Pod, metadata: {name: p, namespace: default},
  spec: {containers: [{name: c, image: i, resources: {requests: {nvidia.com/gpu: 1}}}]}}`), unlimited); err != nil {
		t.Fatal(err)
	}
	if plane.DryRun(unlimited) == nil {
		t.Error("the dry run let a GPU without a limit pass")
	}
}
