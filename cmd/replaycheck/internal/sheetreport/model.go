package sheetreport

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/anim/model"
	"github.com/sameframe/sameframe/internal/files/gltf"
	"github.com/sameframe/sameframe/internal/files/imagehead"
	"github.com/sameframe/sameframe/internal/files/jsondoc"
	"github.com/sameframe/sameframe/internal/say"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
)

// modelReport is a model's clips and nodes, and its JSON.
type modelReport struct {
	Format    string     `json:"format"`
	Rate      int        `json:"rate"`
	Triangles int        `json:"triangles"`
	Nodes     []jsonNode `json:"nodes"`
	Clips     []jsonClip `json:"clips"`
	Tags      []jsonTag  `json:"tags"`
	Pose      []nodePose `json:"pose,omitzero"`
	Warnings  []string   `json:"warnings"`

	path, posed string
	order       []int // of the nodes, each after its parent
}

type jsonNode struct {
	Name   string `json:"name"`
	Parent int    `json:"parent"`
}

type jsonClip struct {
	Name    string    `json:"name"`
	Ticks   int64     `json:"ticks"`
	Seconds fixed.Num `json:"seconds"`
}

type nodePose struct {
	Name string       `json:"name"`
	At   [3]fixed.Num `json:"at"`
}

// isModel leaves a pipe unread, and any error to the reader of sheets.
func isModel(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	data, _ := jsondoc.ReadFile(os.DirFS(filepath.Dir(path)), filepath.Base(path))
	return gltf.Is(path, data)
}

// newModelReport reads both halves of a model, so that it refuses whatever a game or its window would.
func newModelReport(path string, o Options) (*modelReport, error) {
	if len(o.Merge)+len(o.Retime) > 0 {
		return nil, fmt.Errorf("%s: a model cannot be merged or retimed; name it alone", say.Text(path))
	}
	// With no asset root to go by, it is the working directory for a path inside that, and else the model's folder.
	dir, name := "", filepath.Clean(path)
	if !filepath.IsLocal(name) {
		dir, name = filepath.Split(name)
	}
	r, err := readModel(os.DirFS(filepath.Clean(dir)), filepath.ToSlash(name), o)
	if err != nil {
		return nil, fmt.Errorf("%s%w", say.Text(dir), err)
	}
	for i := range r.Warnings {
		r.Warnings[i] = say.Text(dir) + r.Warnings[i]
	}
	r.path = say.Text(path)
	return r, nil
}

func readModel(root fs.FS, name string, o Options) (*modelReport, error) {
	file, err := gltf.Load(root, name)
	if err != nil {
		return nil, err
	}
	shapes, err := file.Shapes()
	if err != nil {
		return nil, err
	}
	checkImages(root, shapes.Images)
	m, err := model.Load(root, name, model.Options{Name: "model", Rate: o.Rate})
	if err != nil {
		return nil, err
	}
	r := &modelReport{
		Format: "gltf", Rate: o.Rate, order: file.Rig.Order, Warnings: append([]string{}, file.Warnings()...),
		Nodes: each(file.Rig.Nodes, func(_ int, n gltf.Node) jsonNode { return jsonNode{n.Name, n.Parent} }),
		Clips: each(file.Rig.Clips, func(_ int, c gltf.Clip) jsonClip {
			return jsonClip{c.Name, c.Ticks(o.Rate), fixed.Ratio(c.Duration, gltf.Second)}
		}),
		Tags: each(m.Sheet().Spec().Tags, newJSONTag),
	}
	for _, n := range file.Rig.Nodes {
		if n.Mesh != gltf.None && n.InScene {
			for _, p := range shapes.Meshes[n.Mesh].Primitives {
				r.Triangles += len(p.Indices) / 3
			}
		}
	}
	if o.Pose != "" {
		if err := r.pose(m, o.Pose); err != nil {
			return nil, fmt.Errorf("%s: --pose: %w", say.Text(name), err)
		}
	}
	return r, nil
}

// checkImages only warns, since the rules need no picture.
func checkImages(root fs.FS, images []gltf.Image) {
	for _, image := range images {
		var err error
		if image.Path != "" {
			_, _, err = imagehead.Size(root.Open(image.Path))
		} else if image.Data != nil {
			_, _, err = imagehead.Config(bytes.NewReader(image.Data))
		}
		if err != nil {
			image.Place.Warn("the model cannot be drawn without this picture: %s", say.Text(err.Error()))
		}
	}
}

// pose plays a clip once, as a game would, to the tick of a CLIP:TICK.
func (r *modelReport) pose(m *model.Model, moment string) error {
	colon := strings.LastIndexByte(moment, ':')
	tick, err := strconv.ParseUint(strings.TrimSpace(moment[colon+1:]), 10, 63)
	if colon < 0 || err != nil && !errors.Is(err, strconv.ErrRange) {
		return fmt.Errorf("want CLIP:TICK with a tick from 0, such as walk:12 or 0:12, found %q", moment)
	}
	g := sim.NewGame(sim.Config{Name: "pose", Rate: r.Rate, Players: 1})
	model.Install(g, m)
	w, err := g.NewWorld(sim.Match{})
	if err != nil {
		return err
	}
	e := w.Spawn()
	model.Place(w, e, m, model.Placement{})
	if r.posed = "at rest"; colon > 0 {
		clip, err := r.findClip(moment[:colon])
		if err != nil {
			return err
		}
		anim.PlayOnce(w, e, m.MustClip(clip.Name))
		anim.SetTime(w, e, anim.Time(min(int64(tick), clip.Ticks))*anim.Second/anim.Time(r.Rate))
		r.posed = fmt.Sprintf("on tick %d of %q", tick, clip.Name)
	}
	r.Pose = each(model.AppendPoses(nil, w, e), func(i int, t fixed.Transform) nodePose {
		return nodePose{r.Nodes[i].Name, [3]fixed.Num{t.At.X, t.At.Y, t.At.Z}}
	})
	return nil
}

// findClip takes a name, or else an index.
func (r *modelReport) findClip(text string) (jsonClip, error) {
	if i := slices.IndexFunc(r.Clips, func(c jsonClip) bool { return c.Name == text }); i >= 0 {
		return r.Clips[i], nil
	}
	if i, err := strconv.Atoi(text); err == nil && i >= 0 && i < len(r.Clips) {
		return r.Clips[i], nil
	}
	if len(r.Clips) == 0 {
		return jsonClip{}, errors.New("the model has no clips; :0 gives its rest pose")
	}
	names := each(r.Clips, func(_ int, c jsonClip) string { return c.Name })
	return jsonClip{}, fmt.Errorf("there is no clip %q; give an index from 0 to %d, or one of %s", text, len(r.Clips)-1, say.Known(names))
}

func (r *modelReport) writeJSON(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(r)
}

func (r *modelReport) writeText(w io.Writer) {
	line(w, "%s: glTF model, %s, %s, %s; %d ticks a second", r.path,
		say.Count(len(r.Nodes), "node"), say.Count(len(r.Clips), "clip"), say.Count(r.Triangles, "triangle"), r.Rate)
	const clipRow = "%5v %7v %8s  %s"
	if len(r.Clips) > 0 {
		line(w, "\n"+clipRow, "clip", "ticks", "seconds", "name")
	}
	for i, c := range r.Clips {
		line(w, clipRow, i, c.Ticks, strconv.FormatFloat(c.Seconds.Float64(), 'f', 3, 64), strconv.Quote(c.Name))
	}
	if len(r.Nodes) > 0 {
		line(w, "\nnodes %s", r.posed)
	}
	depths := make([]int, len(r.Nodes))
	for _, i := range r.order {
		if parent := r.Nodes[i].Parent; parent != gltf.None {
			depths[i] = depths[parent] + 1
		}
		at := ""
		if r.Pose != nil {
			p := r.Pose[i].At
			at = fmt.Sprintf("%10.4f %10.4f %10.4f", p[0].Float64(), p[1].Float64(), p[2].Float64())
		}
		line(w, "%s  %s%q", at, strings.Repeat("  ", depths[i]), r.Nodes[i].Name)
	}
}
