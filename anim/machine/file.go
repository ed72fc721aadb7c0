package machine

import (
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/sameframe/sameframe/anim/internal/mistake"
	"github.com/sameframe/sameframe/internal/files/jsondoc"
	"github.com/sameframe/sameframe/internal/say"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
)

// Load is [Parse] for a file, usually of an embed.FS.
func Load(g *sim.Game, fsys fs.FS, name string) (*Machine, error) {
	data, err := jsondoc.ReadFile(fsys, name)
	if err != nil {
		return nil, err
	}
	return Parse(g, name, data)
}

// Parse is [New] for a machine written in JSON. Its errors give name, the line
// and the field. Unless the machine has a "name", it takes the file's, up to the
// first dot.
func Parse(g *sim.Game, name string, data []byte) (*Machine, error) {
	if len(data) > maxFileSize {
		return nil, fmt.Errorf("%s: the file has %d bytes; the limit for a machine is %d, so split it", say.Text(name), len(data), maxFileSize)
	}
	doc, err := jsondoc.Parse(name, data)
	if err != nil {
		return nil, err
	}
	stem, _, _ := strings.Cut(path.Base(strings.ReplaceAll(name, `\`, "/")), ".")
	spec := readSpec(doc.Root(), stem)
	if err := doc.Err(); err != nil {
		return nil, err
	}
	m, wrong := define(g, spec)
	if wrong != nil {
		wrong.FailAt(doc.Root())
		return nil, doc.Err()
	}
	return m, nil
}

func readSpec(v jsondoc.Value, name string) Spec {
	v.Need(jsondoc.Object).Only("$schema", "name", "sheet", "initial", "params", "states", "transitions", "keepTriggers")
	spec := Spec{
		Name:         v.Get("name").TextOr(name),
		Sheet:        v.Get("sheet").TextOr(""),
		Initial:      v.Get("initial").Text(),
		KeepTriggers: v.Get("keepTriggers").BoolOr(false),
	}
	// Entries keeps repeated keys, so that a state pasted twice is refused and not lost.
	for name, p := range v.Get("params").Entries() {
		spec.Params = append(spec.Params, readParam(name, p))
	}
	for name, s := range v.Get("states").Need(jsondoc.Object).Entries() {
		spec.States = append(spec.States, readState(name, s))
	}
	for _, t := range v.Get("transitions").Items() {
		spec.Transitions = append(spec.Transitions, readTransition(t))
	}
	return spec
}

func readNumber(v jsondoc.Value) fixed.Num { return fixed.Num(v.Scaled(int64(fixed.One))) }

func readParam(name string, v jsondoc.Value) Param {
	switch {
	case v.Kind() == jsondoc.Bool:
		return BoolParam(name, v.Bool())
	case v.Kind() == jsondoc.Number:
		return NumberParam(name, readNumber(v))
	case v.Kind() != jsondoc.String || !strings.EqualFold(v.Text(), "trigger"):
		v.Want(`true, false, a number or "trigger"`)
	}
	return TriggerParam(name)
}

func readState(name string, v jsondoc.Value) StateSpec {
	v.Need(jsondoc.Object).Only("clip", "sheet", "loop", "speed", "speedParam", "markers")
	s := StateSpec{
		Name:       name,
		Clip:       v.Get("clip").Text(),
		Sheet:      v.Get("sheet").TextOr(""),
		Once:       !v.Get("loop").BoolOr(true),
		SpeedParam: v.Get("speedParam").TextOr(""),
	}
	if speed := v.Get("speed"); speed.Exists() {
		// A written 0 holds the clip, where a StateSpec's zero would mean the default.
		if s.Speed = readNumber(speed); s.Speed == 0 {
			s.Speed = -fixed.One
		}
	}
	for _, m := range v.Get("markers").Items() {
		m.Need(jsondoc.Object).Only("frame", "name")
		s.Markers = append(s.Markers, MarkerSpec{m.Get("frame").Int(), m.Get("name").Text()})
	}
	return s
}

func readTransition(v jsondoc.Value) Transition {
	v.Need(jsondoc.Object).Only("from", "to", "when", "onEnd", "exitTime", "priority", "self")
	t := Transition{
		To:       v.Get("to").Text(),
		OnEnd:    v.Get("onEnd").BoolOr(false),
		ExitTime: fixed.Num(v.Get("exitTime").ScaledOr(int64(fixed.One), 0)),
		Priority: int32(v.Get("priority").IntOr(0)),
		Self:     v.Get("self").BoolOr(false),
	}
	switch from := v.Get("from"); from.Kind() {
	case jsondoc.String:
		t.From = []string{from.Text()}
	case jsondoc.List:
		for _, state := range from.Items() {
			t.From = append(t.From, state.Text())
		}
	default:
		from.Want(`a state, a list of states or "*"`)
	}
	for param, c := range v.Get("when").Entries() {
		t.When = append(t.When, readCondition(param, c))
	}
	return t
}

func readCondition(param string, v jsondoc.Value) Condition {
	switch {
	case v.Kind() == jsondoc.Bool:
		return Is(param, v.Bool())
	case v.Kind() == jsondoc.Number:
		return Compare(param, "==", readNumber(v))
	case v.Kind() != jsondoc.List || v.Len() != 2:
		v.Want(`true, false, a number, or a comparison such as [">=", 2]`)
		return Condition{}
	}
	return Compare(param, mistake.At(0).Find(v).Text(), readNumber(mistake.At(1).Find(v)))
}
