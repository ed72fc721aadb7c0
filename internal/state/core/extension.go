package core

// Extension returns what a later package keeps with the game under the type T, or nil.
func Extension[T any](g *Game) *T {
	for _, extension := range g.extensions {
		if found, ok := extension.(*T); ok {
			return found
		}
	}
	return nil
}

// Extend keeps definitions with a game that is still open. Nothing may change
// them once it is sealed, so its worlds read them without a lock.
func Extend[T any](g *Game, extension *T) { g.extensions = append(g.extensions, extension) }
