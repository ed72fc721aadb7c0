package asset

import (
	"path"
	"slices"
	"strings"

	"github.com/sameframe/sameframe/internal/say"
)

// Particles loads a .particles file, 2D or 3D. It is ready without waiting for its
// picture or its children. A child that leads back to an effect above it is
// left out, with a warning that shows the cycle. So is one of the other dimension.
func (l *Loader) Particles(name string, options ...Option) *Handle[*Particles] {
	return load(l, "particles", name, options, func(j *job) (*Particles, error) {
		tree := &effectTree{handles: map[string]*Handle[*Particles]{}, visited: map[string]bool{}}
		effect, err := tree.build(j, []string{j.path})
		if err == nil {
			go tree.descend(j.loader, effect, []string{j.path})
		}
		return effect, err
	})
}

// effectTree loads what lies below one root, depth first. Which child closes a
// cycle depends on the root, so each root has handles of its own: the result
// is then the same whatever else is loading. The files are still read once.
type effectTree struct {
	handles map[string]*Handle[*Particles]
	visited map[string]bool
	threeD  bool // the root's dimension
}

// build makes the effect at the end of trail, which is the way down from the root.
func (t *effectTree) build(j *job, trail []string) (*Particles, error) {
	if _, err := resolve(j.path); err != nil {
		return nil, err
	}
	file, err := await(j, j.loader.particlesFile(j.path))
	if err != nil {
		return nil, err
	}
	j.warnings = slices.Clone(file.warnings)
	if file.err != nil {
		return nil, file.err
	}
	effect := *file.effect
	effect.Children = nil
	if len(trail) == 1 {
		t.threeD = effect.ThreeD
	} else if effect.ThreeD != t.threeD {
		j.warn("is left out of %q, because one is 2D and the other 3D; give both the same kind", trail[len(trail)-2])
		return &effect, nil
	}
	if effect.atlasPath != "" {
		effect.Atlas = j.loader.Sheet(effect.atlasPath)
		j.follows = append(j.follows, effect.Atlas)
	} else if effect.texturePath != "" {
		effect.Texture = j.loader.Image(effect.texturePath)
		j.follows = append(j.follows, effect.Texture)
	}
	for _, child := range file.effect.Children {
		if start := slices.Index(trail, child.path); start >= 0 {
			j.warn("child %q is refused, because it makes a cycle: %s", child.path,
				say.Text(strings.Join(trail[start:], " -> ")+" -> "+child.path))
			continue
		}
		if t.handles[child.path] == nil {
			if len(t.handles) == MaxEffectFiles {
				j.warn("child %q is left out: an effect loads at most %d files below it", child.path, MaxEffectFiles)
				continue
			}
			t.handles[child.path] = newHandle[*Particles](child.path)
		}
		child.Effect = t.handles[child.path]
		effect.Children, j.follows = append(effect.Children, child), append(j.follows, child.Effect)
	}
	return &effect, nil
}

func (t *effectTree) descend(l *Loader, parent *Particles, trail []string) {
	for _, child := range parent.Children {
		if t.visited[child.path] {
			continue
		}
		t.visited[child.path] = true
		below := append(slices.Clip(trail), child.path)
		fill(l, child.Effect, func(j *job) (*Particles, error) { return t.build(j, below) })
		if effect, ready := child.Effect.Get(); ready {
			t.descend(l, effect, below)
		}
	}
}

// parsedEffect keeps its error and warnings as data, so that only the handles a game sees report them.
type parsedEffect struct {
	effect   *Particles
	warnings []string
	err      error
}

func (l *Loader) particlesFile(name string) *Handle[parsedEffect] {
	return load(l, "particles file", name, nil, func(j *job) (parsedEffect, error) {
		doc, err := j.readJSON(j.path)
		if err != nil {
			return parsedEffect{err: err}, nil
		}
		effect := readParticles(doc.Root(), path.Dir(j.path))
		return parsedEffect{effect: effect, warnings: doc.Warnings(), err: doc.Err()}, nil
	})
}
