package apex

// Steps returns those taken so far.
func (p *Placer) Steps() int64 { return p.steps }
