package cluster

import (
	"context"
	"fmt"
	"path"

	"github.com/go-json-experiment/json"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/pager"
)

// ReadServer reads a cluster from its API server, a page at a time. It only
// lists, and needs no other right.
func ReadServer(ctx context.Context, config *rest.Config) (*Cluster, error) {
	config = dynamic.ConfigFor(config)
	config.QPS = -1 // there is one request at a time
	client, err := rest.UnversionedRESTClientFor(config)
	if err != nil {
		return nil, err
	}
	o := newObjects()
	for _, kind := range kinds {
		for _, version := range kind.versions {
			if err = o.list(ctx, client, kind, version); !apierrors.IsNotFound(err) {
				break
			}
		}
		o.known[kind] = !apierrors.IsNotFound(err)
		switch {
		case err == nil, !o.known[kind] && kind.group != "": // an older server has no such API
		case apierrors.IsForbidden(err) && kind != Nodes:
			o.forbidden = append(o.forbidden, kind)
		default:
			return nil, fmt.Errorf("cannot list the %s of %s: %w", kind.resource, config.Host, err)
		}
	}
	if len(o.nodes) == 0 {
		return nil, fmt.Errorf("the cluster at %s has no nodes", config.Host)
	}
	return o.link()
}

func (o *objects) list(ctx context.Context, client rest.Interface, kind *Kind, version string) error {
	root := "/apis"
	if kind.group == "" {
		root = "/api"
	}
	pages := pager.New(func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
		reply := client.Get().AbsPath(path.Join(root, kind.group, version, kind.resource)).
			SpecificallyVersionedParams(&options, metav1.ParameterCodec, metav1.SchemeGroupVersion).Do(ctx)
		if err := reply.Error(); err != nil {
			return nil, err
		}
		body, _ := reply.Raw()
		p := new(page)
		return p, json.Unmarshal(body, p, decoding)
	})
	return pages.EachListItem(ctx, metav1.ListOptions{}, func(item runtime.Object) error {
		return o.add(kind, decoderOf(item.(*runtime.Unknown).Raw))
	})
}

// A page is a part of a list whose items are still JSON.
type page struct {
	metav1.List
	Items []runtime.Unknown `json:"items"`
}
