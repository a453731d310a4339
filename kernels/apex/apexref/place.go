package apexref

// PlaceIn is the input of apex.place. Nil Steps place every container once, in
// input order; empty Steps place none.
type PlaceIn struct {
	Model
	Steps []PlaceStep `json:"steps,omitzero"`
}

// A PlaceStep sets exactly one of its fields.
type PlaceStep struct {
	Place  *string `json:"place,omitzero"` // a first request for this container
	Report *Node   `json:"report,omitzero"`
}

// PlaceOut is the answer of apex.place: one placement for each request.
type PlaceOut struct {
	Placements []Placement `json:"placements"`
}

// Place answers first requests.
func Place(in PlaceIn) (PlaceOut, error) {
	steps := in.Steps
	if steps == nil {
		for _, c := range in.Containers {
			steps = append(steps, PlaceStep{Place: &c.ID})
		}
	}
	var later []Node
	for _, step := range steps {
		if (step.Place == nil) == (step.Report == nil) {
			return PlaceOut{}, errStep
		}
		if step.Report != nil {
			later = append(later, *step.Report)
		}
	}
	s, err := newState(in.Model, later, len(steps))
	if err != nil {
		return PlaceOut{}, err
	}
	var out PlaceOut
	for _, step := range steps {
		if s.steps > MaxSteps {
			return PlaceOut{}, ErrOutOfSteps
		}
		if step.Report != nil {
			if err := s.report(*step.Report); err != nil {
				return PlaceOut{}, err
			}
			continue
		}
		c, err := s.find(*step.Place)
		if err != nil {
			return PlaceOut{}, err
		}
		out.Placements = append(out.Placements, s.firstRequest(c))
	}
	return out, nil
}
