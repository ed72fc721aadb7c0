package sheetreport

import (
	"encoding/json"
	"io"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/anim/sheetfile"
)

type jsonSheet struct {
	Width     int32            `json:"width"`
	Height    int32            `json:"height"`
	Frames    []jsonFrame      `json:"frames"`
	Tags      []jsonTag        `json:"tags"`
	Slices    []jsonSlice      `json:"slices"`
	Format    sheetfile.Format `json:"format"`
	Pages     []jsonPage       `json:"pages"`
	Rate      int              `json:"rate"`
	Snapped   bool             `json:"snapped"`
	Timelines []timeline       `json:"timelines"`
	Warnings  []string         `json:"warnings"`
}

type jsonPage struct {
	Image  string `json:"image"`
	Width  int32  `json:"width"`
	Height int32  `json:"height"`
}

type jsonRect struct {
	X int32 `json:"x"`
	Y int32 `json:"y"`
	W int32 `json:"w"`
	H int32 `json:"h"`
}

type jsonPoint struct {
	X int32 `json:"x"`
	Y int32 `json:"y"`
}

type jsonSize struct {
	W int32 `json:"w"`
	H int32 `json:"h"`
}

type jsonFrame struct {
	jsonRect
	MS      json.Number `json:"ms"`
	Ticks   json.Number `json:"ticks"`
	Name    string      `json:"name,omitempty"`
	Page    int         `json:"page"`
	Rotated bool        `json:"rotated"`
	Canvas  jsonSize    `json:"canvas"`
	Offset  jsonPoint   `json:"offset"`
}

type jsonTag struct {
	Name      string `json:"name"`
	From      int    `json:"from"`
	To        int    `json:"to"`
	Direction string `json:"direction"`
	Repeat    int    `json:"repeat"`
	Next      string `json:"next,omitempty"`
	Data      string `json:"data,omitempty"`
}

type jsonSlice struct {
	Name string    `json:"name"`
	Keys []jsonKey `json:"keys"`
	Data string    `json:"data,omitempty"`
}

type jsonKey struct {
	Frame int `json:"frame"`
	jsonRect
	Center *jsonRect  `json:"center,omitempty"`
	Pivot  *jsonPoint `json:"pivot,omitempty"`
}

// each converts a list, and never gives nil, which JSON would write as null.
func each[From, To any](list []From, convert func(int, From) To) []To {
	out := make([]To, len(list))
	for i, item := range list {
		out[i] = convert(i, item)
	}
	return out
}

func (r *report) writeJSON(w io.Writer) error {
	d := r.written
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(jsonSheet{
		Width: d.Pages[0].Size.W, Height: d.Pages[0].Size.H, Format: r.format, Rate: r.Rate, Snapped: r.Snap,
		Pages: each(d.Pages, func(_ int, p anim.Page) jsonPage { return jsonPage{p.Image, p.Size.W, p.Size.H} }),
		Frames: each(d.Frames, func(i int, f anim.Frame) jsonFrame {
			return jsonFrame{
				jsonRect: jsonRect(f.Rect), Name: f.Name, Page: f.Page, Rotated: f.Rotated,
				Canvas: jsonSize(f.Canvas), Offset: jsonPoint(f.Offset),
				MS:    json.Number(decimal(f.Duration, anim.Millisecond)),
				Ticks: json.Number(decimal(r.played.Frames[i].Duration, r.tick)),
			}
		}),
		Tags:      each(d.Tags, newJSONTag),
		Slices:    each(d.Slices, func(_ int, s anim.Slice) jsonSlice { return jsonSlice{s.Name, each(s.Keys, newJSONKey), s.Data} }),
		Timelines: append([]timeline{}, r.timelines...),
		Warnings:  append([]string{}, r.warnings...),
	})
}

func newJSONTag(_ int, t anim.Tag) jsonTag {
	return jsonTag{t.Name, t.From, t.To, t.Direction.String(), t.Repeat, t.Next, t.Data}
}

func newJSONKey(_ int, k anim.SliceKey) jsonKey {
	key := jsonKey{Frame: k.Frame, jsonRect: jsonRect(k.Bounds)}
	if k.HasCenter {
		key.Center = new(jsonRect(k.Center))
	}
	if k.HasPivot {
		key.Pivot = new(jsonPoint(k.Pivot))
	}
	return key
}
