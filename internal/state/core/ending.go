package core

import "errors"

// SetEnding declares the rule that says when a match is over.
func (g *Game) SetEnding(over func(*World) bool) {
	g.MustBeOpen("call EndWhen")
	if g.ending != nil {
		g.Fail(errors.New("EndWhen was called twice; join the two rules in one function"))
	}
	g.ending = over
}

// Ending returns the rule that says when a match is over, or nil.
func (g *Game) Ending() func(*World) bool { return g.ending }
