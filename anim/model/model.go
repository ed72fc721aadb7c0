package model

import (
	"cmp"
	"fmt"
	"io/fs"
	"slices"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/internal/files/gltf"
	"github.com/sameframe/sameframe/internal/say"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
)

// Options say how to load a model.
type Options struct {
	// Name is the model's name in snapshots and replays. If empty, it is the file's path.
	Name string
	// Rate is the game's ticks in a second: 60 if zero.
	Rate int
	// Volumes are the model's hitboxes, hurtboxes and the like.
	Volumes []Volume
}

// Model is a node tree with its clips and volumes. It never changes, so games and goroutines may share one.
type Model struct {
	rig      *gltf.Rig
	sheet    *anim.Sheet
	rate     int
	warnings []string
	nodes    map[string]int
	clips    map[sim.Name]int
	// starts holds the time at which each clip begins in the whole sheet.
	starts  []anim.Time
	volumes []volume
}

// Load reads a .gltf or .glb file from fsys, which is the asset root.
func Load(fsys fs.FS, path string, options Options) (*Model, error) {
	file, err := gltf.Load(fsys, path)
	if err != nil {
		return nil, err
	}
	m := &Model{rig: file.Rig, rate: cmp.Or(options.Rate, 60), warnings: file.Warnings(), nodes: map[string]int{}, clips: map[sim.Name]int{}}
	for i, n := range m.rig.Nodes {
		m.nodes[n.Name] = i
	}
	if err = m.makeSheet(cmp.Or(options.Name, path)); err == nil {
		err = m.addVolumes(options.Volumes)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", say.Text(path), err)
	}
	return m, nil
}

// MustLoad is [Load] for an embedded model: it panics on an error.
func MustLoad(fsys fs.FS, path string, options Options) *Model {
	return must(Load(fsys, path, options))
}

func (m *Model) makeSheet(name string) (err error) {
	if err := core.CheckRate(m.rate); err != nil {
		return err
	}
	tick := anim.Second / anim.Time(m.rate)
	spec := anim.SheetSpec{Name: name, Pages: []anim.Page{{Size: anim.Size{W: 1, H: 1}}}}
	var frames int64
	for i, clip := range m.rig.Clips {
		first := frames + 1
		if frames += clip.Ticks(m.rate); frames > anim.MaxFrames {
			return fmt.Errorf("animations[%d]: clip %.80q takes the clips past the limit of %d ticks in all; shorten it, or split the model", i, clip.Name, anim.MaxFrames)
		}
		if err := core.CheckText(clip.Name); err != nil {
			return fmt.Errorf("animations[%d].name: %w", i, err)
		}
		spec.Tags = append(spec.Tags, anim.Tag{Name: clip.Name, From: int(first), To: int(frames)})
		m.clips[nameOf(clip.Name)] = i
		m.starts = append(m.starts, anim.Time(first-1)*tick)
	}
	spec.Frames = slices.Repeat([]anim.Frame{{Rect: anim.Rect{W: 1, H: 1}, Duration: tick}}, int(max(frames, 1)))
	m.sheet, err = anim.NewSheet(spec)
	return err
}

// Sheet returns the model as a sheet, whose tags are its clips. Its frames have no pictures.
func (m *Model) Sheet() *anim.Sheet { return m.sheet }

// Warnings lists what the file holds for the rules that was left out.
func (m *Model) Warnings() []string { return slices.Clone(m.warnings) }

// Clip returns the clip of that name. An unnamed one is called "#index", and a
// repeated name becomes "name#index". The error lists those that exist.
func (m *Model) Clip(name string) (anim.Clip, error) {
	if m.sheet.HasTag(name) {
		return m.sheet.Clip(name)
	}
	names := make([]string, len(m.rig.Clips))
	for i, clip := range m.rig.Clips {
		names[i] = clip.Name
	}
	return anim.Clip{}, fmt.Errorf("model %q has no clip %q; its clips are %s", m.sheet.Name(), name, say.Known(names))
}

// MustClip is [Model.Clip], but panics for an unknown clip.
func (m *Model) MustClip(name string) anim.Clip { return must(m.Clip(name)) }

// Node is a joint or other node. It stands for the node's name, so one handle
// serves every model that has such a node. Get one from [Model.Node].
type Node struct{ name string }

// String returns the node's name.
func (n Node) String() string { return n.name }

// Node returns the node of that name, which is made unique as a clip's is. Look
// nodes up while defining the game, so that a typo fails before a match starts.
func (m *Model) Node(name string) (Node, error) {
	if _, err := m.index(name); err != nil {
		return Node{}, err
	}
	return Node{name}, nil
}

// MustNode is [Model.Node], but panics for an unknown node.
func (m *Model) MustNode(name string) Node { return must(m.Node(name)) }

// Nodes lists the nodes' names in file order, which is that of [AppendPoses].
func (m *Model) Nodes() []string {
	names := make([]string, len(m.rig.Nodes))
	for i := range names {
		names[i] = m.rig.Nodes[i].Name
	}
	return names
}

func (m *Model) index(node string) (int, error) {
	i, ok := m.nodes[node]
	if !ok {
		return 0, fmt.Errorf("model %q has no node %q; its nodes are %s", m.sheet.Name(), node, say.Known(m.Nodes()))
	}
	return i, nil
}

// Travel returns how far a node moves between two times of a clip, in the
// model's own space. Add it to a placement for root motion. Times outside the
// clip count as its ends, so take a loop's wrap in two calls.
func (m *Model) Travel(clip anim.Clip, node Node, from, to anim.Time) fixed.Vec3 {
	if !m.has(clip) {
		panic(fmt.Sprintf("model: Travel: the clip is not one of model %q; get it from Model.Clip", m.sheet.Name()))
	}
	i := must(m.index(node.name))
	at := func(time anim.Time) fixed.Vec3 {
		return m.rig.PoseOf(i, &gltf.Pose{Root: fixed.Identity(), Moment: m.moment(clip, time)}).At
	}
	return at(to).Sub(at(from))
}

func (m *Model) has(clip anim.Clip) bool {
	_, ok := m.clips[clip.Tag]
	return clip.Sheet == m.sheet.ID() && (ok || clip.Tag == 0)
}

// moment finds the keys for a time in a clip. Any clip that is not the model's gives the rest pose.
func (m *Model) moment(clip anim.Clip, time anim.Time) gltf.Moment {
	if clip.Sheet == m.sheet.ID() {
		if i, ok := m.clips[clip.Tag]; ok {
			return gltf.Moment{Clip: i, Time: int64(time)}
		}
		if clip.Tag == 0 && len(m.starts) > 0 { // the whole sheet plays each clip in turn
			i, _ := slices.BinarySearchFunc(m.starts[1:], time, func(start, time anim.Time) int { return cmp.Compare(start-1, time) })
			return gltf.Moment{Clip: i, Time: int64(time - m.starts[i])}
		}
	}
	return gltf.Moment{Clip: gltf.None}
}

func nameOf(text string) sim.Name { return sim.Name(core.NameOf(text)) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(fmt.Errorf("model: %w", err))
	}
	return value
}
