package replayfile

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"unicode/utf8"

	"github.com/sameframe/sameframe/internal/format/bounded"
	"github.com/sameframe/sameframe/internal/state/core"
)

// Limits on a replay's notes.
const (
	MaxNotes     = 256
	MaxNoteBytes = 16 << 10
)

// Note is a text that the game keeps in a replay. It reaches no hash.
type Note struct {
	Name string `msgpack:"name"`
	Text string `msgpack:"text"`
}

// Notes are in name order.
type Notes []Note

// NotesOf checks a game's notes and puts them in order.
func NotesOf(texts map[string]string) (Notes, error) {
	var notes Notes
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		if err := notes.set(Note{name, texts[name]}); err != nil {
			return nil, err
		}
	}
	return notes, nil
}

// Map returns the texts by name, or nil if there are none.
func (n Notes) Map() map[string]string {
	if len(n) == 0 {
		return nil
	}
	texts := make(map[string]string, len(n))
	for _, note := range n {
		texts[note.Name] = note.Text
	}
	return texts
}

// set adds a note or replaces the one of its name. After an error nothing has changed.
func (n *Notes) set(note Note) error {
	if err := core.CheckText(note.Name); err != nil {
		return fmt.Errorf("a note's name %w", err)
	}
	at, found := slices.BinarySearchFunc(*n, note.Name, func(n Note, name string) int { return cmp.Compare(n.Name, name) })
	switch {
	case len(note.Text) > MaxNoteBytes:
		return fmt.Errorf("note %q has %d bytes; the limit is %d", note.Name, len(note.Text), MaxNoteBytes)
	case !utf8.ValidString(note.Text):
		return fmt.Errorf("note %q is not valid UTF-8; clean it with strings.ToValidUTF8, or write bytes as base64", note.Name)
	case found:
		(*n)[at] = note
	case len(*n) == MaxNotes:
		return fmt.Errorf("note %q is one more than the limit of %d", note.Name, MaxNotes)
	default:
		*n = slices.Insert(*n, at, note)
	}
	return nil
}

func (n Notes) check() error {
	var sound Notes
	for _, note := range n {
		if err := sound.set(note); err != nil {
			return err
		}
	}
	if !slices.Equal(sound, n) {
		return fmt.Errorf("its %d notes are not in name order", len(n))
	}
	return nil
}

// SetNote adds or replaces a note, and writes it at once. One that is refused does not end the recording.
func (r *Writer) SetNote(name, text string) error {
	if r.err != nil {
		return r.err
	}
	note := Note{name, text}
	data, err := bounded.Marshal(&note)
	if err == nil {
		err = r.notes.set(note)
	}
	if err != nil {
		return err
	}
	r.chunk.Write(append(r.begin(noteChunk, uint32(r.last)), data...))
	r.finish()
	return r.err
}

func (r *Reader) readNote(c chunk) error {
	var note Note
	err := bounded.Unmarshal(c.body, &note)
	if err == nil {
		err = r.Header.Notes.set(note)
	}
	if err != nil {
		return corrupt(c.place, err.Error())
	}
	return nil
}
