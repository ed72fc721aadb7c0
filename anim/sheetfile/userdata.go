package sheetfile

import (
	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/internal/files/jsondoc"
)

// UserData is what an artist attached to a tag, slice, layer or cel in Aseprite.
// Any part may be empty. Color and Properties are in no replay's header: if the
// rules depend on them, declare them with Game.Data.
type UserData struct {
	Text       string
	Color      string // #rrggbbaa
	Properties []byte // a JSON object
}

// Layer is an Aseprite layer or group. Layers do not affect frames.
type Layer struct {
	Name      string
	Group     string // the parent's name
	Opacity   int    // 0 to 255
	BlendMode string // empty on a group
	Data      UserData
	Cels      []Cel // only those with user data or a z-index
}

// Cel is one layer's part of one frame.
type Cel struct {
	Frame  int // from 1
	ZIndex int
	Data   UserData
}

// maxPropertyBytes bounds all of a file's properties together, as written.
const maxPropertyBytes = 8 << 20

func (im *importer) readUserData(v jsondoc.Value) UserData {
	data := UserData{Text: v.Get("data").Label(), Color: v.Get("color").Label()}
	if properties := v.Get("properties"); properties.Kind() == jsondoc.Object {
		if im.propertyBytes += properties.Size(); im.propertyBytes > maxPropertyBytes {
			properties.Fail("the sheet has more than the limit of %d MiB of properties; keep them in a file of their own", maxPropertyBytes>>20)
			return data
		}
		data.Properties = properties.AppendJSON(nil)
	}
	return data
}

// maxLayerParts bounds layers and cels together.
const maxLayerParts = anim.MaxFrames / 8

func (im *importer) readLayers(list jsondoc.Value) (layers []Layer) {
	if tooMany(list, 0, maxListed, "layers") {
		return nil
	}
	parts := 0
	for _, v := range list.Items() {
		if parts += 1 + v.Get("cels").Len(); parts > maxLayerParts {
			v.Fail("more than the limit of %d layers and cels; export without layers", maxLayerParts)
		}
		layer := Layer{
			Name: v.Get("name").Text(), Group: v.Get("group").Label(), Opacity: v.Get("opacity").IntOr(255),
			BlendMode: v.Get("blendMode").Label(), Data: im.readUserData(v),
		}
		for _, cel := range v.Get("cels").Items() {
			layer.Cels = append(layer.Cels, Cel{
				Frame: cel.Get("frame").IntIn(0, 1<<30) + 1, ZIndex: cel.Get("zIndex").IntOr(0), Data: im.readUserData(cel),
			})
		}
		layers = append(layers, layer)
	}
	return layers
}
