package sheetfile

import (
	"fmt"
	"path"
	"strings"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/internal/files/ase"
	"github.com/sameframe/sameframe/internal/files/jsondoc"
)

// readSprite reads an .aseprite file as Aseprite would export it, with all frames, tags, slices and layers.
func (im *importer) readSprite(data []byte) {
	if len(data) > jsondoc.MaxSize {
		im.Fail("the file is larger than the limit of %d MiB; split it", jsondoc.MaxSize>>20)
		return
	}
	sprite, err := ase.Parse(data)
	var layout ase.Layout
	if err == nil {
		layout, err = sprite.Layout()
	}
	if err != nil {
		im.Fail("%w", err)
		return
	}
	im.Format, im.Cells, im.definition.Name = Aseprite, len(layout.Frames), path.Base(twinImage(im.path))
	im.addSpriteFrames(sprite, layout)
	for _, tag := range sprite.Tags {
		if tag.From > tag.To || tag.To >= im.Cells {
			im.Fail("tag %.80q spans frames %d to %d, and the sprite has %d; set its range in Aseprite", tag.Name, tag.From+1, tag.To+1, im.Cells)
			return
		}
		im.addTag(im, anim.Tag{
			Name: tag.Name, From: tag.From + 1, To: tag.To + 1, Direction: anim.Direction(tag.Direction), Repeat: tag.Repeat,
		}, UserData(*tag.Data))
	}
	for _, slice := range sprite.Slices {
		im.addSlice(im, anim.Slice{Name: slice.Name, Keys: spriteKeys(slice.Keys)}, UserData(*slice.Data))
	}
	im.addSpriteLayers(sprite.Layers)
	im.nestTags()
}

func (im *importer) addSpriteFrames(sprite *ase.Sprite, layout ase.Layout) {
	d := &im.definition
	for i, size := range layout.Pages {
		image := ase.PagePath(im.path, i)
		d.Pages = append(d.Pages, anim.Page{Image: image, Size: anim.Size{W: int32(size.X), H: int32(size.Y)}})
		im.Images = append(im.Images, image)
	}
	name, extension := path.Base(im.path), path.Ext(im.path)
	title := strings.TrimSuffix(name, extension)
	d.Frames = make([]anim.Frame, len(layout.Frames))
	for i, place := range layout.Frames {
		if len(d.Frames) > 1 {
			name = fmt.Sprintf("%s %d%s", title, i, extension)
		}
		d.Frames[i] = anim.Frame{
			Name: name, Page: place.Page, Duration: anim.Time(sprite.Durations[i]) * anim.Millisecond,
			Rect:   anim.Rect{X: int32(place.At.X), Y: int32(place.At.Y), W: int32(place.Kept.Dx()), H: int32(place.Kept.Dy())},
			Offset: anim.Point{X: int32(place.Kept.Min.X), Y: int32(place.Kept.Min.Y)},
			Canvas: anim.Size{W: int32(sprite.Size.X), H: int32(sprite.Size.Y)},
		}
	}
}

func spriteKeys(stored []ase.SliceKey) (keys []anim.SliceKey) {
	for _, k := range stored {
		keys = append(keys, anim.SliceKey{
			Frame: int(min(k.Frame, 1<<30-1)) + 1, Bounds: anim.Rect(k.Bounds),
			Center: anim.Rect(k.Center), HasCenter: k.HasCenter, Pivot: anim.Point{X: k.PivotX, Y: k.PivotY}, HasPivot: k.HasPivot,
		})
	}
	return sortKeys(keys)
}

// addSpriteLayers lists the visible layers. As in the export, a group has the cels of all that is in it.
func (im *importer) addSpriteLayers(layers []ase.Layer) {
	listed, cels := make([]int, len(layers)), 0
	for i, stored := range layers {
		if listed[i] = len(im.Layers); stored.Visible {
			layer := Layer{Name: stored.Name, Opacity: 255, Data: UserData(*stored.Data)}
			if stored.Parent >= 0 {
				layer.Group = layers[stored.Parent].Name
			}
			if !stored.IsGroup {
				layer.Opacity, layer.BlendMode = int(stored.Opacity), stored.BlendMode
			}
			im.Layers = append(im.Layers, layer)
		}
		for _, cel := range stored.Cels {
			if data := cel.Data; cel.ZIndex == 0 && data.Text == "" && data.Color == "" && data.Properties == nil {
				continue
			}
			for owner := i; owner >= 0; owner = layers[owner].Parent {
				if !layers[owner].Visible {
					continue
				}
				if cels++; cels > maxLayerParts {
					im.Fail("more than the limit of %d cels with user data or a z-index; split the sprite", maxLayerParts)
					return
				}
				layer := &im.Layers[listed[owner]]
				layer.Cels = append(layer.Cels, Cel{Frame: cel.Frame + 1, ZIndex: cel.ZIndex, Data: UserData(*cel.Data)})
			}
		}
	}
}
