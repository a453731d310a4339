// Package amounts holds the suites for resource arithmetic. Run them with [props.Test].
//
//   - [Vectors]: adds, subtracts and compares resource vectors.
//   - [Requests]: works out what a pod requests from its containers.
//   - [Conversion]: parses an amount such as 500m or 1Ei, or multiplies one by a factor.
package amounts
