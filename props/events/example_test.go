package events_test

import (
	"context"
	"fmt"

	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/events"
)

func ExampleCache() {
	type podsOnNodes map[string]int
	suite := events.Cache[podsOnNodes]{
		New: func() podsOnNodes { return podsOnNodes{} },
		Pods: events.Handlers[podsOnNodes, events.Pod]{
			Add: func(count podsOnNodes, p events.Pod) { count[p.Node]++ },
			Delete: func(count podsOnNodes, p events.Pod, tombstone bool) {
				if !tombstone {
					count[p.Node]--
				}
			},
		},
	}
	fmt.Println(props.Run(context.Background(), suite).Failure(events.CacheRebuilt).Detail)
	// Output:
	// after input[1], tombstone p0:
	// state["n0"] is 1, and should be absent
}
