package k8s_test

import "time"

// These types stand in for those of k8s.io/api and the schedulers.

type ResourceList map[string]string

type Meta struct {
	Name, UID, ResourceVersion string
	CreationTimestamp          time.Time
	DeletionTimestamp          *time.Time
	Labels                     map[string]string
}

type Container struct {
	Name, RestartPolicy string
	Resources           struct{ Requests, Limits ResourceList }
}

type Pod struct {
	Metadata Meta
	Spec     struct {
		InitContainers, Containers                    []Container
		Overhead                                      ResourceList
		NodeName, PriorityClassName, RuntimeClassName string
		Priority                                      int32
		NodeSelector                                  map[string]string
		SchedulingGates                               []struct{ Name string }
		TopologySpreadConstraints                     []struct {
			TopologyKey string
			MaxSkew     int
		}
	}
	Status struct{ Phase string }
}

type Node struct {
	Metadata Meta
	Spec     struct{ Unschedulable bool }
	Status   struct{ Allocatable ResourceList }
}

type PriorityClass struct {
	Metadata Meta
	Value    int32
}

type RuntimeClass struct {
	Metadata Meta
	Overhead struct{ PodFixed ResourceList }
}

type PodDisruptionBudget struct {
	Spec struct {
		Selector struct{ MatchLabels map[string]string }
	}
}

type Queue struct {
	Metadata Meta
	Spec     struct {
		Parent               string
		Weight               int
		Deserved, Capability ResourceList
	}
}

type PodGroup struct {
	Spec struct {
		Queue        string
		MinMember    int
		MinResources ResourceList
	}
	Status struct{ Phase string }
}

type quota struct{ Name, NominalQuota, BorrowingLimit, LendingLimit string }

type ClusterQueue struct {
	Metadata Meta
	Spec     struct {
		CohortName     string
		ResourceGroups []struct{ Flavors []struct{ Resources []quota } }
	}
}

type Cohort ClusterQueue

type Workload struct {
	Spec struct {
		QueueName string
		PodSets   []struct{ Name string }
	}
	Status struct {
		Admission struct{ ClusterQueue string }
	}
}
