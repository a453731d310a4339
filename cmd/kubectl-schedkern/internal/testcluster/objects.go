package testcluster

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
)

// collectionOf returns the path to which an object is posted.
func collectionOf(object metav1.Object) string {
	resource, _ := meta.UnsafeGuessKindToResource(object.(runtime.Object).GetObjectKind().GroupVersionKind())
	root := path.Join("/apis", resource.Group, resource.Version)
	if resource.Group == "" {
		root = "/api/v1"
	}
	if object.GetNamespace() != "" {
		root = path.Join(root, "namespaces", object.GetNamespace())
	}
	return path.Join(root, resource.Resource)
}

func (p *ControlPlane) do(request *rest.Request) []byte {
	p.t.Helper()
	reply := request.Do(p.t.Context())
	p.check(reply.Error())
	body, _ := reply.Raw()
	return body
}

// Create creates objects. It then gives them their status, and starts to delete
// those that have a deletion timestamp.
func (p *ControlPlane) Create(objects ...metav1.Object) {
	for _, object := range objects {
		body, err := json.Marshal(object)
		p.check(err)
		collection := collectionOf(object)
		p.do(p.client.Post().AbsPath(collection).Body(body))
		pod, isPod := object.(*corev1.Pod)
		if _, isBudget := object.(*policyv1.PodDisruptionBudget); isBudget || isPod && pod.Status.Phase != "" {
			var status struct {
				Status json.RawMessage `json:"status"`
			}
			p.check(json.Unmarshal(body, &status))
			patch, err := json.Marshal(status)
			p.check(err)
			p.do(p.client.Patch(types.MergePatchType).AbsPath(collection, object.GetName(), "status").Body(patch))
		}
		if object.GetDeletionTimestamp() != nil {
			p.do(p.client.Delete().AbsPath(collection, object.GetName()))
		}
	}
}

// DryRun asks whether the server would create an object, and knows all its fields.
func (p *ControlPlane) DryRun(object metav1.Object) (err error) {
	body, err := json.Marshal(object)
	p.check(err)
	p.await("the server to see the class and namespace of "+object.GetName(), func() bool {
		err = p.client.Post().AbsPath(collectionOf(object)).Param("dryRun", "All").Param("fieldValidation", "Strict").Body(body).Do(p.t.Context()).Error()
		// Admission reads these from a cache, which lags.
		return err == nil || !apierrors.IsNotFound(err) && !strings.Contains(err.Error(), "no PriorityClass")
	})
	return err
}

// CreateFixtures creates what generated cases take for granted.
func (p *ControlPlane) CreateFixtures() {
	for _, name := range Namespaces {
		p.Create(&corev1.Namespace{TypeMeta: typed("v1", "Namespace"), ObjectMeta: metav1.ObjectMeta{Name: name}})
	}
	p.Create(Classes()...)
}

// AllowList lets a user list the given resources.
func (p *ControlPlane) AllowList(user string, resources ...string) {
	name, version := metav1.ObjectMeta{Name: user}, rbacv1.SchemeGroupVersion.String()
	p.Create(
		&rbacv1.ClusterRole{TypeMeta: typed(version, "ClusterRole"), ObjectMeta: name, Rules: []rbacv1.PolicyRule{{Verbs: []string{"list"}, APIGroups: []string{"*"}, Resources: resources}}},
		&rbacv1.ClusterRoleBinding{
			TypeMeta: typed(version, "ClusterRoleBinding"), ObjectMeta: name,
			Subjects: []rbacv1.Subject{{Kind: rbacv1.UserKind, Name: user}}, RoleRef: rbacv1.RoleRef{Kind: "ClusterRole", Name: user},
		})
}

// Clear removes all pods, budgets and nodes at once.
func (p *ControlPlane) Clear() {
	for _, namespace := range Namespaces {
		p.do(p.client.Delete().AbsPath("/api/v1/namespaces", namespace, "pods").Param("gracePeriodSeconds", "0"))
		p.do(p.client.Delete().AbsPath("/apis/policy/v1/namespaces", namespace, "poddisruptionbudgets"))
	}
	p.do(p.client.Delete().AbsPath("/api/v1/nodes"))
}

// An Outcome is what became of a pod, in the JSON of kubectl schedkern preempt.
type Outcome struct {
	Status  string   `json:"status"`
	Node    string   `json:"node"`
	Victims []string `json:"victims"`
}

// Schedule creates a pod and waits for kube-scheduler's first decision. The victims
// are all the pods that are then terminating, whoever deleted them.
func (p *ControlPlane) Schedule(manifest *corev1.Pod) Outcome {
	p.Create(manifest)
	var pod corev1.Pod
	p.await("kube-scheduler to decide", func() bool {
		p.check(json.Unmarshal(p.do(p.client.Get().AbsPath(collectionOf(manifest), manifest.Name)), &pod))
		return slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool { return c.Type == corev1.PodScheduled })
	})
	switch {
	case pod.Spec.NodeName != "":
		return Outcome{Status: "fits"}
	case pod.Status.NominatedNodeName == "":
		return Outcome{Status: "unschedulable"}
	}
	outcome := Outcome{Status: "preempts", Node: pod.Status.NominatedNodeName}
	var all corev1.PodList
	p.check(json.Unmarshal(p.do(p.client.Get().AbsPath("/api/v1/pods")), &all))
	for _, other := range all.Items {
		if other.DeletionTimestamp != nil {
			outcome.Victims = append(outcome.Victims, other.Namespace+"/"+other.Name)
		}
	}
	return outcome
}
