// Package ranking holds the suites for functions that rank a whole list. Run
// them with [props.Test].
//
//   - [Sort]: puts jobs, queues or nodes in order.
//   - [Scores]: rates each of a list of nodes for one request.
//   - [Normalize]: brings raw scores into a range.
//
// If a ranking depends on more than its list, such as a cycle's state, a tree or
// a total, draw that with [props.Given].
package ranking
