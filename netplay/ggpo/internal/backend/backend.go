// Package backend has signatures of github.com/assemblaj/ggpo, so that the
// compiler checks the manual's example against them. It has no network: remote
// players press nothing.
package backend

// Event tells the game of the connection.
type Event struct{ Code int }

// Session is what the game implements.
type Session interface {
	SaveGameState(stateID int) int
	LoadGameState(stateID int)
	AdvanceFrame(flags int)
	OnEvent(info *Event)
}

// PlayerHandle counts from 1.
type PlayerHandle int

// Peer is one side of a match.
type Peer struct{ inputs [][]byte }

// NewPeer returns a peer that is running at once.
func NewPeer(game Session, _, numPlayers, _ int) Peer {
	const running = 1003
	game.OnEvent(&Event{running})
	return Peer{make([][]byte, numPlayers)}
}

// AddLocalInput sets a player's input for the next frame.
func (p *Peer) AddLocalInput(player PlayerHandle, values []byte, size int) error {
	p.inputs[player-1] = values[:size]
	return nil
}

// SyncInput returns the frame's inputs.
func (p *Peer) SyncInput(*int) ([][]byte, error) { return p.inputs, nil }

// AdvanceFrame ends the frame.
func (p *Peer) AdvanceFrame(uint32) error { return nil }
