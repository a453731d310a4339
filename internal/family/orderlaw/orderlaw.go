// Package orderlaw holds the law that the comparators of several families share.
package orderlaw

import "fmt"

// Weak says how compare fails to be a weak order on a, b and c, given that it
// answered ab for a and b. An error from compare is returned as it is.
func Weak[T any](a, b, c T, ab int, compare func(x, y T) (int, error)) error {
	var aa, ba, bc, ac int
	for _, question := range []struct {
		x, y   T
		answer *int
	}{{a, a, &aa}, {b, a, &ba}, {b, c, &bc}, {a, c, &ac}} {
		var err error
		if *question.answer, err = compare(question.x, question.y); err != nil {
			return err
		}
	}
	switch {
	case ab < -1 || ab > 1:
		return fmt.Errorf("the order is %d, not -1, 0 or 1", ab)
	case aa != 0:
		return fmt.Errorf("the first against itself gives %d", aa)
	case ba != -ab:
		return fmt.Errorf("the order is %d, and swapped it is %d", ab, ba)
	case ab*bc >= 0 && ac != max(-1, min(ab+bc, 1)): // unless the two steps go opposite ways
		return fmt.Errorf("the order is %d, but against %+v the second gives %d and the first %d", ab, c, bc, ac)
	}
	return nil
}
