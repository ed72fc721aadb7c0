// Package lib is a user's library that knows nothing of sameframe.
package lib

import "time"

var calls int

func Count() { calls++ } // want write to package variable lib.calls.*system "far" -> middle.Count -> lib.Count

func Stamp() int64 { return time.Now().Unix() }

type Counter struct{ N int32 }

func (c *Counter) Bump() { c.N++ } // want write to captured variable far

// Add is given only rows.
func (c *Counter) Add(n int32) { c.N += n }

type Blend struct{ Weight float64 }

func (b Blend) Mix() { _ = b.Weight * b.Weight } // want float arithmetic

func Each[T any](list []T, visit func(T)) {
	for _, v := range list {
		visit(v)
	}
}

func Quiet(x float64) float64 {
	return x * x //sameframe:ignore only logged
}

func Keys(m map[int]int) (keys []int) {
	for k := range m {
		keys = append(keys, k)
	}
	return keys
}

func Any(m map[int]int) int {
	for k := range m { // want range visits a map
		return k
	}
	return 0
}
