package gltf

import (
	"slices"

	"github.com/sameframe/sameframe/sim/fixed"
)

// Moment is a time in a clip. With the clip [None] it is the rest pose.
type Moment struct {
	Clip int
	Time int64
}

// Pose says how a rig stands.
type Pose struct {
	Root fixed.Transform // the parent of the nodes that have none
	Moment
	// Held is blended into the pose by HeldShare, from 0 to 1.
	Held      Moment
	HeldShare fixed.Num
}

// Track returns what the clip does to a node, or nil.
func (c *Clip) Track(node int) *Track { return findTrack(c.Tracks, node) }

func findTrack(tracks []Track, node int) *Track {
	low, high := 0, len(tracks)
	for low < high {
		if middle := (low + high) / 2; tracks[middle].Node < node {
			low = middle + 1
		} else {
			high = middle
		}
	}
	if low == len(tracks) || tracks[low].Node != node {
		return nil
	}
	return &tracks[low]
}

// player samples one moment.
type player struct {
	tracks []Track
	cursor cursor
}

func (r *Rig) player(m Moment) player {
	if m.Clip == None {
		return player{}
	}
	return player{r.Clips[m.Clip].Tracks, cursor{time: m.Time}}
}

// apply overwrites the parts that a track keys, and reports whether there are any.
func (p *player) apply(t *Track, l *Local) bool {
	if t == nil {
		return false
	}
	if t.Translation != nil {
		l.Translation = t.Translation.vector(&p.cursor)
	}
	if t.Rotation != nil {
		l.Rotation = t.Rotation.rotation(&p.cursor)
	}
	if t.Scale != nil {
		l.Scale = t.Scale.vector(&p.cursor)
	}
	return t.Translation != nil || t.Rotation != nil || t.Scale != nil
}

// poser gives the nodes' transforms from their parents' spaces.
type poser struct {
	nodes         []Node
	playing, held player
	heldShare     fixed.Num
}

func (r *Rig) poser(p *Pose) poser {
	if p.HeldShare == 0 {
		return poser{nodes: r.Nodes, playing: r.player(p.Moment)}
	}
	return poser{r.Nodes, r.player(p.Moment), r.player(p.Held), p.HeldShare}
}

func (p *poser) setLocal(out *fixed.Transform, node int, track *Track) {
	n := &p.nodes[node]
	l := n.Local
	keyed := p.playing.apply(track, &l)
	if p.heldShare != 0 {
		held := n.Local
		if p.held.apply(findTrack(p.held.tracks, node), &held) || keyed {
			u := fixed.One - p.heldShare
			l, keyed = Local{held.Translation.Lerp(l.Translation, u), held.Rotation.Slerp(l.Rotation, u), held.Scale.Lerp(l.Scale, u)}, true
		}
	}
	if keyed {
		*out = fixed.NewTransform(l.Translation, l.Rotation, l.Scale)
	} else {
		*out = n.Rest
	}
}

// AppendPoses appends every node's transform, in file order. It allocates only to grow poses.
func (r *Rig) AppendPoses(poses []fixed.Transform, pose *Pose) []fixed.Transform {
	start := len(poses)
	poses = slices.Grow(poses, len(r.Nodes))[:start+len(r.Nodes)]
	out, p := poses[start:], r.poser(pose)
	tracks := p.playing.tracks
	for i := range out {
		var track *Track
		if len(tracks) > 0 && tracks[0].Node == i {
			track, tracks = &tracks[0], tracks[1:]
		}
		p.setLocal(&out[i], i, track)
	}
	for _, i := range r.Order {
		parent := &pose.Root
		if at := r.Nodes[i].Parent; at != None {
			parent = &out[at]
		}
		out[i].SetMul(parent, &out[i])
	}
	return poses
}

// PoseOf returns what [Rig.AppendPoses] gives for one node, at the cost of its ancestors alone.
func (r *Rig) PoseOf(node int, pose *Pose) fixed.Transform {
	chain := make([]int, 0, MaxDepth)
	for ; node != None; node = r.Nodes[node].Parent {
		chain = append(chain, node)
	}
	t, p := pose.Root, r.poser(pose)
	for _, i := range slices.Backward(chain) {
		var child fixed.Transform
		p.setLocal(&child, i, findTrack(p.playing.tracks, i))
		child.SetMul(&t, &child)
		t = child
	}
	return t
}
