// Package backend has signatures of github.com/assemblaj/ggpo, so that the
// compiler checks the manual's example against them. It has no network: remote
// players press nothing.
package backend

import "errors"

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

// Player is a local or remote player. Their numbers count from 1.
type Player struct{ PlayerNum int }

// NewLocalPlayer returns a player on this machine.
func NewLocalPlayer(_, playerNum int) Player { return Player{playerNum} }

// NewRemotePlayer returns a player at an IP address and port.
func NewRemotePlayer(_, playerNum int, _ string, _ int) Player { return Player{playerNum} }

// Peer is one side of a match. Like the real one, it plays only if it was set up in full.
type Peer struct {
	game                        Session
	inputs                      [][]byte
	players                     int
	connected, started, running bool
}

// NewPeer returns a peer that has no connection or players yet.
func NewPeer(game Session, _, numPlayers, inputSize int) Peer {
	p := Peer{game: game}
	for range numPlayers {
		p.inputs = append(p.inputs, make([]byte, inputSize))
	}
	return p
}

// InitializeConnection stands for opening the UDP port.
func (p *Peer) InitializeConnection() error {
	p.connected = true
	return nil
}

// AddPlayer sets the player's handle.
func (p *Peer) AddPlayer(player *Player, handle *PlayerHandle) error {
	if !p.connected {
		return errors.New("no connection")
	}
	*handle = PlayerHandle(player.PlayerNum)
	p.players++
	return nil
}

// Start stands for reading the connection.
func (p *Peer) Start() { p.started = true }

// Idle stands for handling what has arrived.
func (p *Peer) Idle(int) error {
	const running = 1003
	if !p.running && p.started && p.players == len(p.inputs) {
		p.running = true
		p.game.OnEvent(&Event{running})
	}
	return nil
}

// AddLocalInput sets a player's input for the next frame.
func (p *Peer) AddLocalInput(player PlayerHandle, values []byte, size int) error {
	if !p.running {
		return errors.New("not synchronized")
	}
	p.inputs[player-1] = values[:size]
	return nil
}

// SyncInput returns the frame's inputs.
func (p *Peer) SyncInput(*int) ([][]byte, error) { return p.inputs, nil }

// AdvanceFrame ends the frame.
func (p *Peer) AdvanceFrame(uint32) error { return nil }
