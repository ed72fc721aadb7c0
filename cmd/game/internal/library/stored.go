package library

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"slices"
	"time"

	"github.com/sameframe/sameframe/platform"
)

const (
	// Slots is how many recordings outlast the page, and slotSize the most bytes that
	// are kept of each. Together they fit a browser's 5 MB of text.
	Slots    = 10
	slotSize = 300_000
	// saveEvery is how much of a recording a page that closes can lose.
	saveEvery = 5 * time.Second
)

// Stored is a library for a browser. It has all of this visit's recordings in memory,
// and the latest few of any visit in numbered slots of [platform.Save].
type Stored struct {
	prefix string
	fresh  map[string]*bytes.Buffer
}

// NewStored returns a library whose slots have names that start with prefix.
func NewStored(prefix string) *Stored { return &Stored{prefix, map[string]*bytes.Buffer{}} }

// load returns what is in a slot: a line with the name, then the recording.
func (s *Stored) load(slot int) (name string, data []byte) {
	saved, _ := platform.Load(fmt.Sprint(s.prefix, slot)) // A slot that cannot be read is as good as empty.
	line, data, _ := bytes.Cut(saved, []byte("\n"))
	return string(line), data
}

func (s *Stored) savedNames() []string {
	names := make([]string, Slots)
	for slot := range names {
		names[slot], _ = s.load(slot)
	}
	return names
}

// Create implements [Library]. It takes an empty slot, or else the oldest recording's.
func (s *Stored) Create(name string) (io.WriteCloser, string, error) {
	saved := s.savedNames()
	for n, stem := 2, name[:len(name)-len(extension)]; s.fresh[name] != nil || slices.Contains(saved, name); n++ {
		name = fmt.Sprintf("%s-%d%s", stem, n, extension)
	}
	s.fresh[name] = new(bytes.Buffer)
	return &storedFile{slot: fmt.Sprint(s.prefix, slices.Index(saved, slices.Min(saved))), name: name, data: s.fresh[name]}, name, nil
}

// List implements [Library]. Names start with the time, so they sort by it.
func (s *Stored) List() ([]string, error) {
	names := slices.AppendSeq(s.savedNames(), maps.Keys(s.fresh))
	slices.Sort(names)
	slices.Reverse(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" }), nil
}

// Open implements [Library].
func (s *Stored) Open(name string) (io.ReadSeekCloser, error) {
	if data := s.fresh[name]; data != nil {
		return memoryFile{bytes.NewReader(data.Bytes())}, nil
	}
	if slot := slices.Index(s.savedNames(), name); slot >= 0 {
		_, data := s.load(slot)
		return memoryFile{bytes.NewReader(data)}, nil
	}
	return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
}

type memoryFile struct{ *bytes.Reader }

func (memoryFile) Close() error { return nil }

type storedFile struct {
	slot, name string
	data       *bytes.Buffer
	savedAt    time.Time
}

func (f *storedFile) Write(data []byte) (int, error) {
	f.data.Write(data)
	if time.Since(f.savedAt) >= saveEvery && f.data.Len() <= slotSize {
		f.savedAt = time.Now()
		_ = f.save() // Close tries again, and reports it.
	}
	return len(data), nil
}

func (f *storedFile) save() error {
	return platform.Save(f.slot, append([]byte(f.name+"\n"), f.data.Bytes()...))
}

func (f *storedFile) Close() error {
	if f.data.Len() > slotSize {
		return fmt.Errorf("the recording is over %d kB, so the browser keeps only its start; download it to keep it all", slotSize/1000)
	}
	return f.save()
}
