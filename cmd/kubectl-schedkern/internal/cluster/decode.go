package cluster

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

var decoding = json.JoinOptions(
	jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true), // as kubectl does
	json.WithUnmarshalers(json.JoinUnmarshalers(
		json.UnmarshalFunc(parseQuantity),
		json.UnmarshalFunc(func(text []byte, t *metav1.Time) error { return t.Time.UnmarshalJSON(text) }),

		// Most of a dump is these, and scheduling depends on none of them.
		skip[[]metav1.ManagedFieldsEntry](), skip[[]corev1.EnvVar](), skip[[]corev1.VolumeMount](), skip[[]corev1.VolumeMountStatus](),
		skip[corev1.Probe](), skip[corev1.SecurityContext](), skip[corev1.ContainerState](), skip[corev1.ProjectedVolumeSource](),
		skip[[]corev1.WeightedPodAffinityTerm](), skip[[]corev1.ContainerImage](), skip[[]corev1.NodeCondition](),
	)),
)

func skip[T any]() *json.Unmarshalers {
	return json.UnmarshalFromFunc(func(d *jsontext.Decoder, _ *T) error { return d.SkipValue() })
}

// decoded turns a function of an object into one that first decodes it.
func decoded[T any, Object interface {
	*T
	metav1.Object
}](add func(*objects, Object) error) func(*objects, *jsontext.Decoder) error {
	return func(o *objects, d *jsontext.Decoder) error {
		object := Object(new(T))
		err := json.UnmarshalDecode(d, object, decoding)
		if wrong := new(json.SemanticError); errors.As(err, &wrong) {
			err = fmt.Errorf("%s: %w", wrong.JSONPointer, cmp.Or(wrong.Err, fmt.Errorf("want a %s", wrong.GoType)))
		}
		if err == nil && object.GetName() == "" && object.GetGenerateName() == "" {
			return errors.New("without a name; is the file cut off?")
		} else if err == nil {
			err = add(o, object)
		}
		if err != nil {
			return fmt.Errorf("%q: %w", object.GetName(), err)
		}
		return nil
	}
}

// maxQuantity keeps the thousandths of any quantity within an int64.
const maxQuantity = 1 << 53

var longExponent = regexp.MustCompile(`[eE][-+]?\d{3}`)

// parseQuantity refuses what no API server would have stored. A long exponent is
// refused unread, since Kubernetes' parser can take hours over it.
func parseQuantity(text []byte, q *resource.Quantity) error {
	if longExponent.Match(text) {
		return errors.New("the exponent is too long")
	}
	if err := q.UnmarshalJSON(text); err != nil {
		return fmt.Errorf("%s is no quantity, such as 500m or 2Gi", text)
	}
	if q.Sign() < 0 || q.AsApproximateFloat64() > maxQuantity {
		return fmt.Errorf("%s is not between 0 and 8Pi", text)
	}
	return nil
}
