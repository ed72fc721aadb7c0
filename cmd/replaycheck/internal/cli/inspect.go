package cli

import (
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/sameframe/sameframe/cmd/replaycheck/internal/fleet"
	"github.com/sameframe/sameframe/cmd/replaycheck/internal/target"
	"github.com/sameframe/sameframe/internal/format/replayfile"
	"github.com/sameframe/sameframe/internal/format/snapfile"
	"github.com/sameframe/sameframe/internal/play/capture"
	"github.com/sameframe/sameframe/internal/play/record"
	"github.com/sameframe/sameframe/internal/play/script"
	"github.com/sameframe/sameframe/internal/say"
	"github.com/sameframe/sameframe/internal/work/protocol"
	"github.com/sameframe/sameframe/sim"
)

// Inspect is the inspect verb.
type Inspect struct {
	File   string    `arg:"" help:"A replay, or a snapshot."`
	Tick   *sim.Tick `xor:"what" placeholder:"N" help:"Print the world at this tick, as the game plays it today. Without --game, a snapshot that the replay stores of that tick is printed as it is."`
	Inputs bool      `xor:"what" help:"Print the inputs as a script for record."`
	JSON   bool      `name:"json" help:"Print JSON."`
	Filter
	OneTarget
}

// Run runs the verb.
func (i *Inspect) Run(e *Env) error {
	file, err := fleet.OpenFile(i.File)
	if err != nil {
		return err
	}
	defer file.Close()
	r, err := replayfile.Open(file.Reader())
	switch {
	case errors.Is(err, replayfile.ErrNotReplay) && isSnapshot(file):
		err = i.snapshot(e)
	case err != nil:
	case i.Tick != nil:
		err = i.world(e, file, r)
	case i.Entity != nil || i.Table != nil:
		err = errors.New("--entity and --table choose a part of a world; add --tick N")
	case i.Inputs:
		err = i.inputs(e, r)
	default:
		err = i.header(e, r)
	}
	return inFile(i.File, err)
}

func isSnapshot(file *fleet.File) bool {
	start := make([]byte, 64)
	n, _ := io.ReadFull(file.Reader(), start)
	return snapfile.Looks(start[:n])
}

func (i *Inspect) snapshot(e *Env) error {
	if i.Tick != nil || i.Inputs {
		return errors.New("it is a snapshot, which has one tick and no inputs; leave out --tick and --inputs")
	}
	data, err := readAtMost(i.File, snapfile.MaxSize+1)
	if err != nil {
		return err
	}
	return i.printWorld(e.Stdout, capture.State{Snapshot: data}, i.JSON)
}

func (i *Inspect) world(e *Env, file *fleet.File, r *replayfile.Reader) error {
	if e.Game.Package == "" && i.Targets == "native" {
		if c, ok := stored(r, *i.Tick); ok {
			return i.printWorld(e.Stdout, c, i.JSON)
		}
	}
	return i.with(e, false, func(t *target.Target) error {
		reply, err := t.Ask(e.Context, file.Call(protocol.Request{Op: protocol.Inspect, Tick: *i.Tick}))
		if err != nil {
			return err
		}
		e.warn(reply.Warning)
		return i.printWorld(e.Stdout, *reply.Capture, i.JSON)
	})
}

// stored returns the replay's own snapshot of a tick, if it has one.
func stored(r *replayfile.Reader, tick sim.Tick) (capture.State, bool) {
	for r.Tick() < tick {
		if _, err := r.Next(); err != nil {
			return capture.State{}, false
		}
	}
	image, err := r.Stored()
	if err != nil || image == nil || r.Tick() != tick {
		return capture.State{}, false
	}
	c, err := capture.Recorded(&r.Header.Manifest, image)
	return c, err == nil
}

func (i *Inspect) inputs(e *Env, r *replayfile.Reader) error {
	runs, damage := record.Inputs(r)
	if r.Header.FromSnapshot {
		e.warn(fmt.Sprintf("this replay starts from a snapshot of tick %d, and a script starts from set-up", r.Header.Start))
	}
	if i.JSON {
		return errors.Join(printJSON(e.Stdout, map[string]script.Runs{"inputs": append(script.Runs{}, runs...)}), damage)
	}
	return errors.Join(script.Script{Match: sim.Match(r.Header.Match), Runs: runs}.Write(e.Stdout, r.Header.Manifest.Buttons), damage)
}

// summary is a replay's header and length.
type summary struct {
	Format       int               `json:"format"`
	Game         string            `json:"game"`
	Version      string            `json:"version"`
	Rate         int               `json:"rate"`
	Buttons      []string          `json:"buttons"`
	Seed         uint64            `json:"seed"`
	Players      int               `json:"players"`
	Options      string            `json:"options"`
	Choices      []string          `json:"choices"`
	Start        sim.Tick          `json:"start"`
	FromSnapshot bool              `json:"from_snapshot"`
	Ticks        sim.Tick          `json:"ticks"`
	Panicked     bool              `json:"panicked"`
	OS           string            `json:"os"`
	Arch         string            `json:"arch"`
	Level        string            `json:"level,omitempty"`
	Go           string            `json:"go"`
	Revision     string            `json:"revision,omitempty"`
	Modified     bool              `json:"modified,omitempty"`
	Notes        map[string]string `json:"notes,omitempty"`
	Tables       []part            `json:"tables"`
	Sheets       []part            `json:"sheets"`
	Data         []part            `json:"data"`
	Damage       string            `json:"damage,omitempty"`

	platform string
}

// part is a table, sheet or data set.
type part struct {
	Name   string   `json:"name"`
	Fields []string `json:"fields,omitempty"`
	Frames int      `json:"frames,omitempty"`
	Tags   []string `json:"tags,omitempty"`
	Slices []string `json:"slices,omitempty"`
	Digest string   `json:"digest,omitempty"`
}

func summarize(h *replayfile.Header) summary {
	m := &h.Manifest
	s := summary{
		Format: h.Format, Revision: h.Revision, Modified: h.Modified, Notes: h.Notes.Map(),
		Game: m.Game, Version: m.Version, Rate: m.Rate, Buttons: append([]string{}, m.Buttons...),
		Seed: h.Match.Seed, Players: h.Match.Players, Options: hex.EncodeToString(h.Match.Options),
		Start: h.Start, FromSnapshot: h.FromSnapshot, OS: h.OS, Arch: h.Arch, Level: h.Level, Go: h.Go, platform: h.Platform(),
		Tables: []part{}, Sheets: []part{}, Data: []part{},
	}
	for _, choice := range h.Match.Choices {
		s.Choices = append(s.Choices, hex.EncodeToString(choice))
	}
	for _, t := range m.Schema {
		p := part{Name: t.Name}
		for _, f := range t.Fields {
			p.Fields = append(p.Fields, strings.TrimPrefix(f.Path, ".")+" "+f.Type())
		}
		s.Tables = append(s.Tables, p)
	}
	for _, sheet := range m.Sheets {
		p := part{Name: sheet.Name, Frames: len(sheet.Durations)}
		if sheet.IsStub() {
			p.Digest = fmt.Sprintf("%016x", sheet.Digest)
		}
		for _, tag := range sheet.Tags {
			p.Tags = append(p.Tags, tag.Name)
		}
		for _, slice := range sheet.Slices {
			p.Slices = append(p.Slices, slice.Name)
		}
		s.Sheets = append(s.Sheets, p)
	}
	for _, d := range m.Data {
		s.Data = append(s.Data, part{Name: d.Name, Digest: fmt.Sprintf("%016x", d.Digest)})
	}
	return s
}

func (i *Inspect) header(e *Env, r *replayfile.Reader) error {
	panicked := false
	tick, damage := r.Next()
	for ; damage == nil; tick, damage = r.Next() {
		panicked = tick.Panicked
	}
	// Only now does the header have every sheet and note.
	s := summarize(&r.Header)
	s.Panicked = panicked
	if s.Ticks = r.Tick() - s.Start; errors.Is(damage, io.EOF) {
		damage = nil
	} else {
		s.Damage = damage.Error()
	}
	if i.JSON {
		return errors.Join(printJSON(e.Stdout, s), damage)
	}
	s.print(e.Stdout)
	return damage
}

func (s *summary) print(out io.Writer) {
	line := func(label, text string) { fmt.Fprintf(out, "%-9s %s\n", label, say.Text(text)) }
	line("game", fmt.Sprintf("%s, version %q, %d ticks a second", s.Game, s.Version, s.Rate))
	length := fmt.Sprintf("%s (%s)", say.Count(s.Ticks, "tick"), say.Clock(s.Ticks, s.Rate))
	if s.FromSnapshot {
		length += fmt.Sprintf(", from a snapshot of tick %d", s.Start)
	}
	if s.Panicked {
		length += ", ending in a panic"
	} else if s.Damage != "" {
		length += " before the damage"
	}
	line("length", length)
	line("match", fmt.Sprintf("seed %d, %s", s.Seed, say.Count(s.Players, "player")))
	if s.Options != "" {
		line("options", s.Options)
	}
	for player, choice := range s.Choices {
		if choice != "" {
			line(fmt.Sprint("choice ", player), choice)
		}
	}
	line("buttons", strings.Join(s.Buttons, ", "))
	line("recorded", fmt.Sprintf("on %s with %s, in format %d", s.platform, s.Go, s.Format))
	if s.Modified {
		line("revision", s.Revision+", with changes")
	} else if s.Revision != "" {
		line("revision", s.Revision)
	}
	for _, name := range slices.Sorted(maps.Keys(s.Notes)) {
		line("note", name+": "+s.Notes[name])
	}
	for _, t := range s.Tables {
		line("table", fmt.Sprintf("%s: %s", t.Name, say.Count(len(t.Fields), "field")))
	}
	for _, p := range s.Sheets {
		if p.Digest != "" {
			line("sheet", p.Name+": not played")
			continue
		}
		line("sheet", fmt.Sprintf("%s: %s, %s, %s", p.Name, say.Count(p.Frames, "frame"), say.Count(len(p.Tags), "tag"), say.Count(len(p.Slices), "slice")))
	}
	for _, d := range s.Data {
		line("data", d.Name+": "+d.Digest)
	}
}

func printJSON[T any](out io.Writer, value T) error {
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
