package duel

import "github.com/sameframe/sameframe/sim"

// Nobody stands where a player or a side is expected and there is none.
const Nobody = -1

// Queue is the players who wait for a match. State holds no slices, so it is an
// array and a length.
type Queue struct {
	// Players holds the next to play first, and is in use up to Len.
	Players [sim.MaxPlayers]int8
	Len     int8
}

func (q *Queue) join(player int8) {
	q.Players[q.Len] = player
	q.Len++
}

// next takes out the first player who is still connected, if there is one.
func (q *Queue) next(w *sim.World) int8 {
	for i, player := range q.Players[:q.Len] {
		if !hasLeft(w, player) {
			copy(q.Players[i:], q.Players[i+1:])
			q.Len--
			return player
		}
	}
	return Nobody
}

func hasLeft(w *sim.World, player int8) bool {
	return player != Nobody && w.Input(int(player))&sim.Disconnected != 0
}

// seat keeps the last match's winner on, and fills the other places from the queue.
func (b *Bout) seat(w *sim.World) {
	for side, player := range b.Players {
		if player != Nobody && (int8(side) != b.Winner || hasLeft(w, player)) {
			b.Queue.join(player)
			b.Players[side] = Nobody
		}
	}
	for side, player := range b.Players {
		if player == Nobody {
			b.Players[side] = b.Queue.next(w)
		}
	}
}
