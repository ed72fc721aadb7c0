package bounded

import "math"

// Unsized returns a budget without [MaxBytes], for a caller that limits a document's size itself.
func Unsized() *Budget { return &Budget{bytes: math.MinInt64} }
