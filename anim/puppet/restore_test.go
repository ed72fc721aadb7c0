package puppet_test

import (
	"encoding/binary"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/anim/puppet"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/internal/state/schema"
	"github.com/sameframe/sameframe/sim"
)

// busyScene has an imp that uses every part of its state.
func busyScene(t *testing.T) (*scene, *core.Image) {
	t.Helper()
	s := newScene(t).start()
	s.MoveTo(s.w, s.e, xy(90, 50))
	s.LookAt(s.w, s.e, xy(136, 90))
	s.Play(s.w, s.e, s.wave)
	s.SetSpeed(s.w, s.e, s.wave, anim.Times(3, 2))
	s.SetLoop(s.w, s.e, s.wave, false)
	s.SetCallback(s.w, s.e, s.twist)
	s.runTo(10)
	image, err := (*core.World)(s.w).Image()
	require.NoError(t, err)
	return s, image
}

func TestARestoredPuppetCarriesOn(t *testing.T) {
	const body = `{"id": "body"}`
	tests := map[string][]string{
		"the same rig":      nil,
		"reordered bones":   {body + ",", "", `"z_order": 1}`, `"z_order": 1},` + body},
		"repainted bones":   {body, `{"id": "body", "color": "#ff0000", "size": [9, 9], "z_order": 4}`},
		"reordered members": {`"arms": ["arm", "hand"], "neck": ["head"]`, `"neck": ["head"], "arms": ["hand", "arm"]`},
	}
	for name, edits := range tests {
		t.Run(name, func(t *testing.T) {
			original, image := busyScene(t)
			s := newScene(t, edits...).start()

			_, err := (*core.World)(s.w).Restore(image)

			require.NoError(t, err)
			s.angleIs("arm", 90)
			assert.Equal(t, deg(180), s.FacingOf(s.w, s.e))
			for tick := range sim.Tick(50) {
				s.runTo(10 + tick)
				original.runTo(10 + tick)
				require.Equal(t, original.w.Hash(), s.w.Hash())
			}
			s.angleIs("hand", -15)
			s.angleIs("head", 45)
		})
	}
}

func TestAChangedDefinitionIsRefused(t *testing.T) {
	const changed = `puppet 1.1 of rig "imp": the rig's bones, rest pose, look_at marks or tracks have changed`
	tests := []struct {
		name                string
		rigEdits, waveEdits []string
		want                string
	}{
		{"renamed bone", []string{`"id": "head"`, `"id": "axe"`, `["head"]`, `["axe"]`}, nil, changed},
		{"new parent", []string{`"parent": "arm"`, `"parent": "head"`}, nil, changed},
		{"moved joint", []string{`"x": 6`, `"x": 7`}, nil, changed},
		{"lost track", []string{`, "neck": ["head"]`, ``}, nil, `puppet.imp.tracks`},
		{"added bone", []string{`{"id": "body"}`, `{"id": "body"}, {"id": "tail"}`}, nil, `puppet.imp.angles`},
		{"renamed rig", []string{"imp", "elf"}, nil, `puppet.imp.angles`},
		{"lost animation", nil, []string{"wave", "hail"}, `track "arms": it plays "wave", which is not installed`},
		{"animation on another track", nil, []string{"arms", "neck", `"arm"`, `"head"`, `"arm"`, `"head"`, `"arm"`, `"head"`}, `now on track "neck"`},
		{"shorter animation", nil, []string{"250", "20", "1000", "50", "1000", "50"}, `"wave" was saved at 250ms, which does not fit its duration of 50ms`},
		{"lost callback", nil, nil, `it runs callback "twist", which this game lacks`},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			_, image := busyScene(t)
			g, rig := newGame(), impRig(t, tt.rigEdits...)
			puppet.NewStage(g).Install(rig, waveOf(t, rig, tt.waveEdits...))

			_, _, err := (*core.Game)(g).Restore(image)

			assert.ErrorContains(t, err, tt.want)
		})
	}
}

func TestNonsenseRowsAreRefused(t *testing.T) {
	const dropRow = "drop the row"
	tests := []struct {
		table, field string
		element      int
		value        int64
		want         string
	}{
		{"puppet", ".Rig", 0, 0, `has rig "", which this game lacks`},
		{"puppet", ".Position.X", 0, 1 << 62, "position or look target is beyond"},
		{"puppet", ".Target.Y", 0, -1 << 63, "position or look target is beyond"},
		{"puppet", ".Facing", 0, 1 << 40, "facing is more than half a turn"},
		{"puppet", dropRow, 0, 0, "has rows for an entity that is not one of its puppets"},
		{"puppet.imp.angles", "[]", 2, 1 << 62, `bone "hand" has an angle beyond`},
		{"puppet.imp.angles", dropRow, 0, 0, "angles or tracks are missing"},
		{"puppet.imp.tracks", dropRow, 0, 0, "angles or tracks are missing"},
		{"puppet.imp.tracks", "[].Time", 0, -1, `"wave" is at -1/705600ms`},
		{"puppet.imp.tracks", "[].Time", 0, 1<<63 - 1, "does not fit its duration"},
		{"puppet.imp.tracks", "[].Finished", 0, 1, "does not fit its duration"},
		{"puppet.imp.tracks", "[].Started", 0, 11, "having started on tick 11"},
		{"puppet.imp.tracks", "[].Loop", 1, 1, `track "neck": its state contradicts itself`},
		{"puppet.callbacks", "[]", 0, 0, "not a list in name order"},
		{"puppet.callbacks", "[]", 1, int64(core.NameOf("twist")), "not a list in name order"},
	}
	for _, tt := range tests {
		t.Run(tt.table+tt.field, func(t *testing.T) {
			s, image := busyScene(t)
			table := &image.Tables[slices.IndexFunc(image.Tables, func(t core.TableImage) bool { return t.Name == tt.table })]
			if tt.field == dropRow {
				table.Owners, table.Rows = nil, nil
			} else {
				field := table.Fields[slices.IndexFunc(table.Fields, func(f schema.Field) bool { return f.Path == tt.field })]
				copy(table.Rows[field.Offsets()[tt.element]:], binary.LittleEndian.AppendUint64(nil, uint64(tt.value))[:field.Kind.Size()])
			}
			before := s.w.Hash()

			_, err := (*core.World)(s.w).Restore(image)

			require.ErrorContains(t, err, tt.want)
			assert.Equal(t, before, s.w.Hash())
		})
	}
}
