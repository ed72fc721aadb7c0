package machine_test

import (
	"encoding/binary"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/anim/machine"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/internal/tests/testgame"
	"github.com/sameframe/sameframe/sim"
)

func knightFile(t *testing.T) string {
	t.Helper()
	data, err := os.ReadFile("testdata/knight.machine.json")
	require.NoError(t, err)
	return string(data)
}

func parseKnight(t *testing.T, text string) *knight {
	t.Helper()
	g := knightGame(t)
	m, err := machine.Parse(g, "art/knight.machine.json", []byte(text))
	require.NoError(t, err)
	return startKnight(t, g, m)
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	want, text := dataOf(newKnight(t)), knightFile(t)
	for name, saved := range map[string]string{
		"clean":        text,
		"BOM and CRLF": "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"),
		"UTF-16":       testgame.UTF16(binary.BigEndian, text),
		"letter case":  strings.NewReplacer(`"onEnd"`, `"OnEnd"`, `"trigger"`, `"Trigger"`).Replace(text),
		"defaults":     strings.Replace(text, `"onEnd": true`, `"onEnd": true, "exitTime": -1, "self": null, "when": {}`, 1),
	} {
		assert.Equal(t, want, dataOf(parseKnight(t, saved)), name)
	}
}

func TestASpeedOfZeroHolds(t *testing.T) {
	k := parseKnight(t, strings.Replace(knightFile(t), `"clip": "stand"`, `"clip": "stand", "speed": 0`, 1))
	assert.Empty(t, k.run(20))
	assert.Zero(t, k.time())
}

func TestBadFilesAreRefused(t *testing.T) {
	tests := []struct{ name, old, new, line, place, cause string }{
		{"unknown initial", `"initial": "stand"`, `"initial": "sit"`, "2", "initial", `no state "sit"; its states are "stand", "stun", "swing", "walk"`},
		{"no initial", `"initial": "stand",`, ``, "1", "initial", "missing"},
		{"unknown from", `"from": "walk"`, `"from": "run"`, "12", "transitions[1].from", `no state "run"`},
		{"unknown in a list", `["stand", "walk"]`, `["stand", "run"]`, "13", "transitions[2].from[1]", `no state "run"`},
		{"any in a list", `["stand", "walk"]`, `["stand", "*"]`, "13", "transitions[2].from[1]", "write it alone"},
		{"empty from", `["stand", "walk"]`, `[]`, "13", "transitions[2].from", "leaves no state"},
		{"unknown to", `"to": "stun"`, `"to": "daze"`, "16", "transitions[5].to", `no state "daze"`},
		{"no clip", `"clip": "stun", `, ``, "8", "states.stun.clip", "missing"},
		{"empty clip", `"clip": "stun"`, `"clip": ""`, "8", "states.stun.clip", "has no clip"},
		{"unknown clip", `"clip": "stun"`, `"clip": "daze"`, "8", "states.stun.clip", `sheet "knight" has no tag "daze"`},
		{"unknown sheet", `"clip": "stun"`, `"clip": "stun", "sheet": "orc"`, "8", "states.stun.clip", `no sheet "orc"`},
		{"a state twice", `"stun": {`, `"swing": {`, "8", "states.swing", "defined twice"},
		{"a parameter twice", `"armed": true,`, `"armed": true, "armed": false,`, "3", "params.armed", "declared twice"},
		{"a text parameter", `"pace": 0,`, `"pace": "fast",`, "3", "params.pace", `"trigger"`},
		{"a huge parameter", `"pace": 0,`, `"pace": 1e999,`, "3", "params.pace", "1e999"},
		{"speed from a bool", `"speedParam": "pace"`, `"speedParam": "armed"`, "6", "states.walk.speedParam", "is a bool, not a number"},
		{"speed from nothing", `"speedParam": "pace"`, `"speedParam": "gait"`, "6", "states.walk.speedParam", `no parameter "gait"`},
		{"a marker past the end", `"frame": 2`, `"frame": 4`, "6", "states.walk.markers[0].frame", "use 0 to 3"},
		{"a marker before the start", `"frame": 2`, `"frame": -1`, "6", "states.walk.markers[0].frame", "use 0 to 3"},
		{"an undeclared parameter", `{"struck": true}`, `{"hurt": true}`, "16", "transitions[5].when.hurt", `its parameters are "armed", "attack", "pace", "struck"`},
		{"an op on a trigger", `{"struck": true}`, `{"struck": [">", 0]}`, "16", "transitions[5].when.struck", "is a trigger, not a number"},
		{"a number on a bool", `"armed": true}}`, `"armed": 1}}`, "13", "transitions[2].when.armed", "is a bool, not a number"},
		{"a bool on a number", `{"pace": 0}`, `{"pace": false}`, "12", "transitions[1].when.pace", "is a number, not a bool"},
		{"an unknown op", `"!="`, `"<>"`, "11", "transitions[0].when.pace", `no comparison "<>"`},
		{"half a comparison", `["!=", 0]`, `["!="]`, "11", "transitions[0].when.pace", "a comparison such as"},
		{"a huge comparison", `["!=", 0]`, `["!=", 1e99]`, "11", "transitions[0].when.pace[1]", "1e99"},
		{"two conditions on one parameter", `{"pace": 0}`, `{"pace": [">", 0], "pace": ["<", 2]}`, "12", "transitions[1].when.pace", "two conditions"},
		{"a misspelt field", `"exitTime": 2`, `"exit_time": 2`, "17", "transitions[6]", "exitTime"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			g := knightGame(t)
			tables := len((*core.Game)(g).Schema())

			m, err := machine.Parse(g, "knight.json", []byte(strings.Replace(knightFile(t), tt.old, tt.new, 1)))

			require.Error(t, err)
			assert.Nil(t, m)
			assert.ErrorContains(t, err, "knight.json:"+tt.line+":")
			assert.ErrorContains(t, err, tt.place)
			assert.ErrorContains(t, err, tt.cause)
			assert.Len(t, (*core.Game)(g).Schema(), tables)
		})
	}
}

func TestBadSpecsAreRefused(t *testing.T) {
	spec, g := knightSpec(), knightGame(t)
	spec.Transitions[3].To = "slash"
	_, err := machine.New(g, spec)
	assert.ErrorContains(t, err, `machine "knight": transitions[3].to: machine "knight" has no state "slash"`)

	_, err = machine.New(g, machine.Spec{Name: "empty"})
	assert.ErrorContains(t, err, "has 0 states")

	_, err = machine.New(g, knightSpec())
	require.NoError(t, err)
	_, err = machine.New(g, knightSpec())
	assert.ErrorContains(t, err, `already has a machine "knight"`)

	_, err = machine.New(sim.NewGame(sim.Config{Name: "bare", Rate: 60, Players: 1}), knightSpec())
	assert.ErrorContains(t, err, "install the sheet first")

	_, err = machine.Load(g, os.DirFS("testdata"), "absent.json")
	assert.ErrorIs(t, err, fs.ErrNotExist)
}

func TestLimits(t *testing.T) {
	grown := func(params, states, transitions int) error {
		spec := knightSpec()
		for i := range params {
			spec.Params = append(spec.Params, machine.TriggerParam(fmt.Sprint("p", i)))
		}
		for i := range states {
			spec.States = append(spec.States, machine.StateSpec{Name: fmt.Sprint("s", i), Clip: "stand"})
		}
		for range transitions {
			spec.Transitions = append(spec.Transitions, spec.Transitions[5])
		}
		_, err := machine.New(knightGame(t), spec)
		return err
	}
	assert.NoError(t, grown(252, 5000, 10))
	assert.ErrorContains(t, grown(253, 0, 0), "the limit is 256")
	assert.ErrorContains(t, grown(0, 1<<16, 0), "use 1 to 65536")
	assert.ErrorContains(t, grown(0, 2048, 2048), "more than 4194304 transitions")

	_, err := machine.Parse(knightGame(t), "big.json", make([]byte, 4<<20+1))
	assert.ErrorContains(t, err, "big.json: the file has 4194305 bytes")
}
