package core

// Emission is sim.Emission. Most events fit small, so making one allocates nothing.
type Emission struct {
	game       *Game
	kind, size int32
	small      [48]byte
	large      string
}

// NewEmission keeps an event from [World.EachEvent].
func NewEmission(g *Game, kind int, data []byte) Emission {
	m := Emission{game: g, kind: int32(kind), size: int32(len(data))}
	if copy(m.small[:], data) < len(data) {
		m.large = string(data)
	}
	return m
}

// Name is the event type's name, or "" for the zero Emission.
func (m *Emission) Name() string {
	if m.game == nil {
		return ""
	}
	return m.game.EventName(int(m.kind))
}

// From returns the value in m, if m is of this type.
func (e *Event[T]) From(m *Emission) (value T, ok bool) {
	switch {
	case m.game != nil && m.game != e.game:
		panic(foreign(e.name))
	case m.game == nil || int(m.kind) != e.index:
		return value, false
	case m.large != "":
		return e.Decode(e.index, []byte(m.large))
	}
	small := m.small
	return e.Decode(e.index, small[:m.size])
}
