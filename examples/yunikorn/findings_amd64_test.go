package yunikorn_test

import (
	"fmt"

	"github.com/apache/yunikorn-core/pkg/common/resources"
)

// Go leaves the conversion of 2⁶³ to an int64 to the processor, and arm64 saturates.
func Example_productWraps() {
	fmt.Println(resources.MultiplyBy(resources.NewResourceFromMap(quantities{"memory": 1 << 62}), 2))
	// Output: map[memory:-9223372036854775808]
}
