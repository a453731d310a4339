package stream

// copies makes the items of a list repeat the first one but for a few choices.
//
// A choice is known by its place among the nested lists of its item, and not by
// its position in the stream. A list that is longer in a copy thus does not
// shift the fields that come after it.
type copies struct {
	original map[Place]*copied
	inOrder  []*copied
	renamed  bool // whether all names vary

	items  int // started so far
	inItem bool
	at     Place
	role   Role
}

// A Place is that of a choice within an item.
type Place struct {
	part  uint64 // a hash of the place of the list, list item or optional part around it
	index uint64 // an inner part counts as one, however many choices it has
}

// A Role says what a choice is for, as far as near copies care.
type Role uint8

// The roles.
const (
	Other Role = iota
	Name
	Amount
)

type copied struct {
	choice, limit uint64
	role          Role
	varies        bool
}

// fewestCopies is enough to break any law of an order.
const fewestCopies = 3

// NearCopies makes the items of the coming list nearly equal. Each must be drawn
// between [Bias.StartCopy] and [Bias.EndCopy]. If only items with distinct IDs
// count, their names mostly vary too.
func (b *Bias) NearCopies(distinctIDs bool) {
	b.imitation = 0
	b.copies = &copies{original: map[Place]*copied{}, renamed: distinctIDs && b.Chance(0.75)}
}

// The methods below do nothing unless NearCopies has been called, and b may be nil.

func (b *Bias) copying() bool { return b != nil && b.copies != nil }

// StartCopy begins an item, and returns the argument for [Bias.EndCopy].
func (b *Bias) StartCopy() (outer Place) {
	if !b.copying() {
		return Place{}
	}
	c := b.copies
	if c.items++; c.items == 2 {
		b.pickVarying()
	}
	outer, c.at, c.inItem = c.at, Place{}, true
	return outer
}

// EndCopy ends an item.
func (b *Bias) EndCopy(outer Place) {
	if b.copying() {
		b.copies.at, b.copies.inItem = outer, false
	}
}

// Enter begins a part whose number of choices varies, and returns the argument
// for [Bias.Leave].
func (b *Bias) Enter() (outer Place) {
	if !b.copying() {
		return Place{}
	}
	c := b.copies
	c.at.index++
	outer, c.at = c.at, Place{part: (c.at.part ^ c.at.part>>29 + c.at.index) * goldenRatio}
	return outer
}

// Leave ends a part.
func (b *Bias) Leave(outer Place) {
	if b.copying() {
		b.copies.at = outer
	}
}

// Drawing gives the coming choices a role, until it is called again.
func (b *Bias) Drawing(role Role) {
	if b.copying() {
		b.copies.role = role
	}
}

// pickVarying picks the choices in which the copies differ. One or two would seldom
// be among the few that an order reads of a large item, so in some cases it is a
// share of them all, or of the amounts.
func (b *Bias) pickVarying() {
	choices := b.copies.inOrder
	if len(choices) == 0 {
		return
	}
	for range 1 + b.IntN(2) {
		oneOf(b.Rand, choices...).varies = true
	}
	ofAll, ofAmounts := oneOf(b.Rand, 0, 0, 0, 0.1, 0.3), oneOf(b.Rand, 0, 0, 0.5, 1, 1)
	for _, c := range choices {
		c.varies = c.varies || b.Chance(ofAll) || (c.role == Amount && b.Chance(ofAmounts))
	}
}

func (b *Bias) nextOfCopy(limit uint64, fresh func(*Bias) uint64) uint64 {
	c := b.copies
	c.at.index++
	if c.items == 1 {
		first := &copied{choice: fresh(b), limit: limit, role: c.role}
		c.original[c.at], c.inOrder = first, append(c.inOrder, first)
		return first.choice
	}
	switch first := c.original[c.at]; {
	case first == nil || first.limit != limit || (c.renamed && first.role == Name):
		return fresh(b)
	case !first.varies || b.Chance(0.2):
		return first.choice
	case b.Chance(0.3):
		step := min(1+b.Uint64N(2), limit)
		if first.choice > limit-step {
			return first.choice - step
		}
		return first.choice + step
	}
	return fresh(b)
}
