package scene

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/sameframe/sameframe/internal/files/jsondoc"
	"github.com/sameframe/sameframe/internal/files/scenedoc"
	"github.com/sameframe/sameframe/internal/say"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/sim"
)

// Scene is a tree of boxes. It never changes, so games and goroutines may share one.
type Scene scenedoc.Handle

func (s *Scene) document() *scenedoc.Document { return (*scenedoc.Handle)(s).Document() }

// Load reads an X.scene.json, X.scene or X.box file. A box file gives its
// root's first child, or else the root.
//
// A file of another format gives an empty scene and a warning, as it does when
// drawn. Check [Scene.Warnings] in a test.
func Load(fsys fs.FS, path string) (*Scene, error) {
	data, err := jsondoc.ReadFile(fsys, path)
	if err != nil {
		return nil, err
	}
	file, err := jsondoc.Parse(say.Text(path), data)
	if err != nil {
		return nil, err
	}
	d, err := scenedoc.Read(path, file, scenedoc.KindOf(path))
	if err != nil {
		return nil, err
	}
	return (*Scene)(d.Handle()), nil
}

// MustLoad is [Load] for an embedded file: it panics on an error.
func MustLoad(fsys fs.FS, path string) *Scene {
	s, err := Load(fsys, path)
	if err != nil {
		panic(fmt.Errorf("scene: %w", err))
	}
	return s
}

// Name returns the name that the document gives itself, if any.
func (s *Scene) Name() string { return s.document().Name }

// Warnings lists what was odd about the boxes, each with its file and place.
func (s *Scene) Warnings() []string { return slices.Clone(s.document().Warnings) }

// Install declares scenes with [sim.Game.Data], each under the path that it was
// loaded by, so that a peer or replay with another stage is told so by name.
// How the file is spaced or ordered makes no difference, nor do its assets.
func Install(g *sim.Game, scenes ...*Scene) {
	for _, s := range scenes {
		if s == nil || s.document() == nil {
			(*core.Game)(g).Fail(errors.New("scene.Install got a nil or zero scene; check the error of the call that made it"))
			continue
		}
		d := s.document()
		content := fmt.Appendf(nil, "%+q\n", d.Name)
		if len(d.Boxes) > 0 {
			content = d.Root.AppendCanonical(content)
		}
		g.Data("scene "+d.Path, content)
	}
}
