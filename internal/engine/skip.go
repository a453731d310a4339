package engine

import "errors"

// ErrSkip is what a law returns when it has nothing to say about an input.
var ErrSkip = errors.New("the input does not exercise the law")
