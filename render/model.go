package render

import (
	"maps"
	"math"
	"slices"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/anim/model"
	"github.com/sameframe/sameframe/asset"
	"github.com/sameframe/sameframe/internal/say"
	"github.com/sameframe/sameframe/render/internal/mesh"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
)

// Pose is how a model stands that no world holds, such as scenery.
type Pose struct {
	Transform
	// Clip is "" for the rest pose. It stops at its end, unless Loop is set.
	Clip    string
	Seconds float64
	Loop    bool
}

// posing is working memory for the model being drawn.
type posing struct {
	exact   []fixed.Transform
	nodes   []mesh.Matrix
	hidden  []bool
	weights []float32
	// skeletons counts those that were posed.
	skeletons uint64
	// costumes has, for each node that is shown, the node of the same name in the rules' model, or -1.
	costumes map[costume][]int
}

// costume is a model that is shown in the place of one that the rules play.
type costume struct {
	shown *asset.Model
	rules *model.Model
}

// morphing is the clips that give a model's morph weights.
type morphing struct {
	clip, held     string
	time, heldTime anim.Time
	heldShare      float32
}

// Model draws a model at a time in one of its own clips.
func (s *Space) Model(handle *asset.Handle[*asset.Model], pose Pose, style ModelStyle) {
	m := s.loaded(handle)
	if m == nil {
		return
	}
	clip, found := m.Clips[pose.Clip]
	if !found && pose.Clip != "" {
		s.r.warn("model %q has no clip %q; its clips are %s", handle.Path(), pose.Clip, say.Known(slices.Sorted(maps.Keys(m.Clips))))
	}
	time, duration := pose.Seconds*float64(anim.Second), float64(clip.Duration)
	if pose.Loop {
		time -= duration * math.Floor(time/duration)
	}
	moment := morphing{clip: pose.Clip}
	if time > 0 {
		moment.time = anim.Time(math.Round(min(time, duration)))
	}
	p, root := &s.posing, pose.matrix()
	p.exact, p.nodes = m.AppendPoses(p.exact[:0], moment.clip, moment.time), p.nodes[:0]
	for i := range p.exact {
		node := mesh.FromFixed(&p.exact[i])
		p.nodes = append(p.nodes, root.Mul(&node))
	}
	s.parts(handle, m, &moment, &style)
}

// Entity draws a model as a world poses an entity that [model.Place] has placed.
// Any other entity draws nothing, and so does a nil world.
//
// Nodes are matched by name, so the file need not be the one that the rules play:
// a costume may have other meshes. A node that the rules lack follows its parent.
// Morph weights come from the shown file's clip of the same name.
func (s *Space) Entity(handle *asset.Handle[*asset.Model], w *sim.World, e sim.Entity, style ModelStyle) {
	m := s.loaded(handle)
	if m == nil || w == nil {
		return
	}
	rules := model.Of(w, e)
	if rules == nil {
		return
	}
	s.r.follow(w)
	placement, _ := model.PlacementOf(w, e)
	p, exactRoot := &s.posing, placement.Transform()
	p.exact, p.nodes = model.AppendPoses(p.exact[:0], w, e), slices.Grow(p.nodes[:0], len(m.Nodes))[:len(m.Nodes)]
	root, matches := mesh.FromFixed(&exactRoot), s.matches(costume{m, rules}, handle.Path())
	for i := range m.Nodes {
		if m.Nodes[i].Parent < 0 {
			p.dress(m, matches, i, &root)
		}
	}
	moment := morphing{clip: w.Game().Text(anim.ClipOf(w, e).Tag), time: anim.TimeOf(w, e)}
	if held, time, share := model.FadeOf(w, e); share != 0 {
		moment.held, moment.heldTime, moment.heldShare = w.Game().Text(held.Tag), time, float32(share.Float64())
	}
	s.parts(handle, m, &moment, &style)
}

func (s *Space) loaded(handle *asset.Handle[*asset.Model]) *asset.Model {
	s.mustBeOpen()
	m, _ := handle.Get()
	return m
}

func (s *Space) matches(c costume, name string) []int {
	matches, known := s.posing.costumes[c]
	if known {
		return matches
	}
	places := map[string]int{}
	for i, node := range c.rules.Nodes() {
		places[node] = i + 1
	}
	for _, node := range c.shown.Nodes {
		matches = append(matches, places[node.Name]-1)
	}
	if !slices.ContainsFunc(matches, func(match int) bool { return match >= 0 }) {
		s.r.warn("model %q stays at rest: none of its nodes has a name from the entity's model, whose nodes are %s", name, say.Known(c.rules.Nodes()))
	}
	s.posing.costumes[c] = matches
	return matches
}

// dress poses a node and all below it.
func (p *posing) dress(m *asset.Model, matches []int, node int, parent *mesh.Matrix) {
	if match := matches[node]; match >= 0 {
		p.nodes[node] = mesh.FromFixed(&p.exact[match])
	} else {
		rest := mesh.FromFixed(&m.Nodes[node].Transform)
		p.nodes[node] = parent.Mul(&rest)
	}
	for _, child := range m.Nodes[node].Children {
		p.dress(m, matches, child, &p.nodes[node])
	}
}

// hide marks a node and all below it.
func (p *posing) hide(m *asset.Model, node int) {
	p.hidden[node] = true
	for _, child := range m.Nodes[node].Children {
		p.hide(m, child)
	}
}

// parts draws a model whose nodes are posed.
func (s *Space) parts(handle *asset.Handle[*asset.Model], m *asset.Model, moment *morphing, style *ModelStyle) {
	p := &s.posing
	if len(p.nodes) == 0 && len(m.Parts) > 0 {
		s.r.warn("model %q is not drawn, as no loader made it; draw shapes made in code with Space.Mesh", handle.Path())
		return
	}
	p.hidden = slices.Grow(p.hidden[:0], len(m.Nodes))[:len(m.Nodes)]
	clear(p.hidden)
	for _, name := range style.Hide {
		if node := slices.IndexFunc(m.Nodes, func(n asset.Node) bool { return n.Name == name }); node >= 0 {
			p.hide(m, node)
		} else {
			s.warnOfNode(handle.Path(), m, name)
		}
	}
	var posed *asset.Skeleton
	for i := range m.Parts {
		part := &m.Parts[i]
		if p.hidden[part.Node] {
			continue
		}
		in := mesh.Instance{Geometry: part.Geometry, Joints: p.nodes[part.Node:][:1]}
		if part.Skeleton != nil {
			if part.Skeleton != posed {
				posed, s.joints = part.Skeleton, p.appendJoints(s.joints[:0], part.Skeleton)
				p.skeletons++
			}
			in.Joints, in.Skinned, in.PoseID = s.joints, true, p.skeletons
		}
		if len(part.Geometry.Morphs) > 0 {
			in.Morphs = p.morphWeights(m, part.Node, moment)
		}
		s.part(&in, &part.Surface, style)
	}
}

func (s *Space) warnOfNode(path string, m *asset.Model, name string) {
	var names []string
	for _, node := range m.Nodes {
		names = append(names, node.Name)
	}
	s.r.warn("model %q has no node %q to hide; its nodes are %s", path, name, say.Known(names))
}

func (p *posing) appendJoints(joints []mesh.Matrix, skeleton *asset.Skeleton) []mesh.Matrix {
	for i, node := range skeleton.Joints {
		inverseBind := mesh.FromFixed(&skeleton.InverseBinds[i])
		joints = append(joints, p.nodes[node].Mul(&inverseBind))
	}
	return joints
}

func (p *posing) morphWeights(m *asset.Model, node int, moment *morphing) []float32 {
	p.weights = m.AppendMorphWeights(p.weights[:0], node, moment.clip, moment.time)
	count := len(p.weights)
	if moment.heldShare != 0 {
		p.weights = m.AppendMorphWeights(p.weights, node, moment.held, moment.heldTime)
		for i, held := range p.weights[count:] {
			p.weights[i] += (held - p.weights[i]) * moment.heldShare
		}
	}
	return p.weights[:count]
}
