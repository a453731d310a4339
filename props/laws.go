package props

// A Law is the name of something that a function must do. Laws marked "claim"
// are ones that correct schedulers may break on purpose: they are checked only
// if named in [Claim]. The rest are checked by default.
type Law string

// Laws that many suites share.
const (
	CallNoPanic    Law = "call.no-panic"    // an answer or an error, never a panic
	CallEnds       Law = "call.ends"        // no hang, and no more steps than the budget
	CallKeepsInput Law = "call.keeps-input" // the input is left as it was
	CallRepeatable Law = "call.repeatable"  // the same input gives the same answer
	CallAnyOrder   Law = "call.any-order"   // claim: the order of listing does not matter

	CallExpectedErrors Law = "call.expected-errors" // claim: no error but those given to [Errors]
	CallConcurrent     Law = "call.concurrent"      // claim: calls from several goroutines do not disturb each other
)

// Laws of a [Comparator] and of a [Choice].
const (
	ComparatorAntisymmetric  Law = "comparator.antisymmetric"   // swapping the arguments flips the sign
	ComparatorTransitive     Law = "comparator.transitive"      // a<b and b<c give a<c
	ComparatorTiesTransitive Law = "comparator.ties-transitive" // a=b and b=c give a=c
	ComparatorFollowsKeys    Law = "comparator.follows-keys"    // the order is that of Keys
	ComparatorTotal          Law = "comparator.total"           // claim: distinct items never tie
	ChoiceValid              Law = "choice.valid"               // one of the items is chosen
	ChoiceBest               Law = "choice.best"                // none is better under Keys
)

// Laws of a [Share] and of a [Quota].
const (
	ShareValid       Law = "share.valid"        // never NaN or negative; ZeroTotal if stated
	ShareIdle        Law = "share.idle"         // no usage is a share of 0
	ShareMonotone    Law = "share.monotone"     // more usage never lowers it
	ShareFaithful    Law = "share.faithful"     // it orders usages as their exact ratios do
	ShareNoWrap      Law = "share.no-wrap"      // huge amounts do not reverse that order
	ShareExact       Law = "share.exact"        // claim: it equals the exact ratio
	QuotaWithinLimit Law = "quota.within-limit" // what is over the limit is turned down
	QuotaAdmits      Law = "quota.admits"       // what is under the limit is admitted
	QuotaNoWrap      Law = "quota.no-wrap"      // huge amounts do not change the answer
	QuotaExact       Law = "quota.exact"        // claim: the limit itself fits, one more does not
)

// Laws of a [Division] and of a [MultiDivision].
const (
	DivisionWithinCapacity Law = "division.within-capacity" // the parts add up to at most the capacity
	DivisionBounds         Law = "division.bounds"          // each lies between guarantee and limit
	DivisionWithinDemand   Law = "division.within-demand"   // none exceeds demand and guarantee
	DivisionNoWaste        Law = "division.no-waste"        // claim: nothing is left while a queue wants more
	DivisionFair           Law = "division.fair"            // claim: parts follow the weights
	DivisionEqual          Law = "division.equal"           // claim: like queues get like parts
	DivisionFewRounds      Law = "division.few-rounds"      // claim: about as many rounds as queues
)

// Laws of [Victims] and of [Rounds].
const (
	VictimsDistinct   Law = "victims.distinct"   // nobody is listed twice
	VictimsEligible   Law = "victims.eligible"   // all are eligible tasks of the node
	VictimsSufficient Law = "victims.sufficient" // claim: evicting them makes room
	VictimsNeeded     Law = "victims.needed"     // claim: none if there is room already
	VictimsMinimal    Law = "victims.minimal"    // claim: none can be put back
	VictimsComplete   Law = "victims.complete"   // claim: room is made whenever it can be
	VictimsLowest     Law = "victims.lowest"     // claim: no higher priority is hit than must be
	VictimsNoSwap     Law = "victims.no-swap"    // claim: no spared task of lower priority would do instead
	RoundsSettle      Law = "rounds.settle"      // repeating it never returns to an earlier state
)

// Laws of a [Placement], a [Filter], a [Count] and a [Score].
const (
	PlacementValid          Law = "placement.valid"           // only given pods, on given nodes
	PlacementWithinCapacity Law = "placement.within-capacity" // no node ends over its capacity
	PlacementComplete       Law = "placement.complete"        // claim: no pod that fits is left out
	PlacementGang           Law = "placement.gang"            // claim: all pods of a job are placed, or none
	FilterSound             Law = "filter.sound"              // what does not fit is turned down
	FilterComplete          Law = "filter.complete"           // what fits is accepted
	CountFits               Law = "count.fits"                // never negative, and that many fit
	CountMaximal            Law = "count.maximal"             // one more does not fit
	ScoreInRange            Law = "score.in-range"            // finite, and from Min to Max
	ScorePacks              Law = "score.packs"               // claim: a fuller node never scores lower
	ScoreSpreads            Law = "score.spreads"             // claim: a fuller node never scores higher
)

// Laws of a [Ledger], a [Copy], an [Agreement] and [NoAlloc].
const (
	LedgerRestores       Law = "ledger.restores"        // releasing undoes allocating
	LedgerRefusalKeeps   Law = "ledger.refusal-keeps"   // a refused allocation changes nothing
	LedgerTryKeeps       Law = "ledger.try-keeps"       // trying changes nothing
	LedgerTryAgrees      Law = "ledger.try-agrees"      // trying foretells allocating
	LedgerInvariant      Law = "ledger.invariant"       // Invariant holds after every step
	LedgerWithinCapacity Law = "ledger.within-capacity" // claim: what is held fits the node
	CopyEqual            Law = "copy.equal"             // the copy equals the original
	CopyIndependent      Law = "copy.independent"       // changing it leaves the original alone
	AgreementSame        Law = "agreement.same"         // two versions give the same answer
	AllocNone            Law = "alloc.none"             // a warm call does not allocate
)

// lawText is what reports say of a law.
type lawText struct {
	claim bool
	says  string
	needs string // the input that exercises it, if an answer to any will not do
	hint  string // how to say that what broke it is meant
}

const (
	needsHuge  = "an amount of 2^30 or more"
	ignoreHint = "If that field is no part of the state, name it in props.Ignore."
)

var lawTexts = map[Law]lawText{
	CallNoPanic:    {says: "A call returns an answer or an error, and never panics."},
	CallEnds:       {says: "A call ends: within its budget of steps if it reports them, and otherwise within the timeout."},
	CallKeepsInput: {says: "A call leaves its input as it was.", hint: ignoreHint},
	CallRepeatable: {says: "The same input gives the same answer every time."},
	CallAnyOrder:   {claim: true, says: "The answer does not depend on the order in which things are listed.", needs: "a list of two or more"},

	CallExpectedErrors: {claim: true, says: "Valid input gets no error but the expected ones.", hint: "If that error is meant, name it in props.Errors."},
	CallConcurrent:     {claim: true, says: "Calls from several goroutines give the answers of calls made one by one.", needs: "two inputs whose answers repeat"},

	ComparatorAntisymmetric:  {says: "Swapping the arguments flips the sign, so an item ties with itself.", needs: "two items that do not tie"},
	ComparatorTransitive:     {says: "If a comes before b and b before c, then a comes before c.", needs: "three items that do not all tie"},
	ComparatorTiesTransitive: {says: "If a ties with b and b with c, then a ties with c.", needs: "three items that do not all tie"},
	ComparatorFollowsKeys:    {says: "Items come in the order of the stated keys, each computed from one item alone.", needs: "two items whose keys differ"},
	ComparatorTotal:          {claim: true, says: "Distinct items never tie, so sorting gives one result from any starting order.", needs: "two distinct items"},
	ChoiceValid:              {says: "The choice is one of the items given."},
	ChoiceBest:               {says: "No item is better than the chosen one under the stated keys.", needs: "two items whose keys differ"},

	ShareValid:       {says: "A share is never NaN or negative, and a zero total gives the stated value, if one is stated.", needs: "any usage or, with ZeroTotal, one of resources whose total is 0"},
	ShareIdle:        {says: "Using nothing is a share of 0.", needs: "a usage of nothing, out of totals above 0"},
	ShareMonotone:    {says: "More usage never lowers a share.", needs: "two usages of one total, one above the other"},
	ShareFaithful:    {says: "Shares are in the order of the exact ratios, and differ where those differ by more than the tolerance.", needs: "two usages with different ratios and no zero divisor"},
	ShareNoWrap:      {says: "With huge amounts a share is right, saturates or is refused; it does not wrap.", needs: needsHuge},
	ShareExact:       {claim: true, says: "A share equals the exact ratio, within the tolerance.", needs: "a usage with no zero divisor"},
	QuotaWithinLimit: {says: "A request that would take the sum over the limit is not admitted.", needs: "a sum over the limit"},
	QuotaAdmits:      {says: "A request that leaves the sum under the limit is admitted.", needs: "a sum under the limit"},
	QuotaNoWrap:      {says: "With huge amounts the answer is that of unbounded arithmetic, or an error; the sum does not wrap.", needs: needsHuge},
	QuotaExact:       {claim: true, says: "Amounts that add up to the limit fit, in any order of adding, and one unit more does not.", needs: "a sum equal to the limit, or one above it"},

	DivisionWithinCapacity: {says: "The parts add up to no more than the capacity, when the guarantees fit in it.", needs: "a queue, and guarantees that fit"},
	DivisionBounds:         {says: "Each queue gets a part that is at least zero and within its bounds; impossible bounds get an answer or an error.", needs: "a queue"},
	DivisionWithinDemand:   {says: "No queue gets more than it asks for, beyond its guarantee.", needs: "a queue"},
	DivisionNoWaste:        {claim: true, says: "Nothing is left over while a queue with weight is below both its demand and its limit.", needs: "a queue that wants more than it gets"},
	DivisionFair:           {claim: true, says: "Beyond guarantees, no queue gets more for its weight than one that wants more.", needs: "two queues, one of which wants more than it gets"},
	DivisionEqual:          {claim: true, says: "Queues that differ only in name get parts within one unit of each other.", needs: "two queues that differ only in name"},
	DivisionFewRounds:      {claim: true, says: "It takes at most 2 × (queues + 1) rounds for each resource.", needs: "a Divide that calls step once in each round"},

	VictimsDistinct:   {says: "No victim is listed twice.", needs: "an eviction"},
	VictimsEligible:   {says: "Every victim is one of the node's eligible tasks.", needs: "an eviction"},
	VictimsSufficient: {claim: true, says: "With the victims gone the request fits in every resource; otherwise nobody is evicted.", needs: "an eviction"},
	VictimsNeeded:     {claim: true, says: "Nobody is evicted for a request that fits already.", needs: "a request that fits already"},
	VictimsMinimal:    {claim: true, says: "No victim can be put back with the request still fitting.", needs: "an eviction"},
	VictimsComplete:   {claim: true, says: "If evicting eligible tasks can make room, victims are found.", needs: "a request that fits only after evictions"},
	VictimsLowest:     {claim: true, says: "No victim has a higher priority than making room requires.", needs: "an eviction"},
	VictimsNoSwap:     {claim: true, says: "No victim can be swapped for a spared task of lower priority.", needs: "an eviction"},
	RoundsSettle:      {says: "Repeating a round comes to rest, and never returns to an earlier state.", needs: "a round that changes the state"},

	PlacementValid:          {says: "Only the given pods are placed, and only on the given nodes.", needs: "a pod that is placed"},
	PlacementWithinCapacity: {says: "No node or device ends over its capacity, recounted from the raw requests.", needs: "a pod that is placed"},
	PlacementComplete:       {claim: true, says: "A pod that is left out fits in what is left of no node.", needs: "a pod that is left out"},
	PlacementGang:           {claim: true, says: "All the pods of a job are placed, or none is.", needs: "two pods of one job"},
	FilterSound:             {says: "A request that does not fit is not accepted.", needs: "a request that does not fit"},
	FilterComplete:          {says: "A request that fits is accepted.", needs: "a request that fits"},
	CountFits:               {says: "A count is never negative, and that many copies of the request fit.", needs: "a request for something"},
	CountMaximal:            {says: "One more copy than the count does not fit.", needs: "a request for something"},
	ScoreInRange:            {says: "A score is finite and within its stated range, also for empty, full and zero-sized nodes."},
	ScorePacks:              {claim: true, says: "While the request fits, a fuller node never scores lower.", needs: "one node at two levels of use"},
	ScoreSpreads:            {claim: true, says: "While the request fits, a fuller node never scores higher.", needs: "one node at two levels of use"},

	LedgerRestores:       {says: "Allocating and then releasing restores the state, at once or in any order later.", needs: "an allocation that changes the state", hint: ignoreHint},
	LedgerRefusalKeeps:   {says: "An allocation that is refused leaves the state as it was.", needs: "an allocation that is refused"},
	LedgerTryKeeps:       {says: "Trying a placement leaves the state as it was.", needs: "a request"},
	LedgerTryAgrees:      {says: "An allocation succeeds exactly when trying it said that it would.", needs: "a request"},
	LedgerInvariant:      {says: "The stated invariant holds after every step.", needs: "a request"},
	LedgerWithinCapacity: {claim: true, says: "The requests held at one time fit in the node.", needs: "an allocation that succeeds"},
	CopyEqual:            {says: "A copy equals its original.", needs: "a value that is not zero", hint: ignoreHint},
	CopyIndependent:      {says: "Changing a copy leaves the original untouched.", needs: "a value that is not zero, and a Change that changes it"},
	AgreementSame:        {says: "Both versions give the same answer, or both return an error.", needs: "an input that both versions answer"},
	AllocNone:            {says: "Once it is warm, a call allocates no memory."},
}

// Statement gives the law in plain words. It is empty for a law of your own.
func (l Law) Statement() string { return lawTexts[l].says }

// IsClaim reports whether the law is checked only when it is claimed.
func (l Law) IsClaim() bool { return lawTexts[l].claim }
