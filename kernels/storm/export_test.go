package storm

// Steps returns those that the last schedule took.
func (c *Cluster) Steps() int64 { return c.steps }

// SetStepLimit replaces [MaxSteps], which takes seconds to reach.
func (c *Cluster) SetStepLimit(steps int64) { c.stepLimit = steps }
