package ase

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/sameframe/sameframe/internal/files/jsondoc"
)

// expectUserData makes data the owner of the next user data chunk, and returns it.
func (p *parser) expectUserData(data *UserData) *UserData {
	p.awaiting = append(p.awaiting[:0], data)
	return data
}

func colorText(r, g, b, a uint8) string {
	if a == 0 {
		return ""
	}
	return fmt.Sprintf("#%02x%02x%02x%02x", r, g, b, a)
}

func (p *parser) readUserData(r *reader) (err error) {
	const hasText, hasColor, hasProperties = 1, 2, 4
	if len(p.awaiting) == 0 {
		return nil // it is the sprite's, a tileset's or a tile's, which the export leaves out
	}
	data, flags := p.awaiting[0], r.uint32()
	p.awaiting, *data = p.awaiting[1:], UserData{}
	if flags&hasText != 0 {
		data.Text = r.text()
	}
	if flags&hasColor != 0 {
		data.Color = colorText(r.uint8(), r.uint8(), r.uint8(), r.uint8())
	}
	if flags&hasProperties != 0 {
		data.Properties, err = p.readProperties(r)
	}
	return err
}

// readExternals keeps the names of extensions, which group properties.
func (p *parser) readExternals(r *reader) error {
	count := r.uint32()
	if int64(len(p.externals))+int64(count) > MaxListed {
		return tooMany(MaxListed, "external files")
	}
	for r.skip(8); count > 0 && !r.short; count-- {
		id := r.uint32()
		r.skip(8)
		p.externals[id] = r.text()
	}
	return nil
}

// members holds the JSON of each member of an object.
type members map[string][]byte

// appendTo sorts the members by name, as the export does, and leaves the object open.
func (m members) appendTo(object []byte) []byte {
	for _, name := range slices.Sorted(maps.Keys(m)) {
		if len(object) > 1 {
			object = append(object, ',')
		}
		object = append(append(jsondoc.AppendQuoted(object, []byte(name)), ':'), m[name]...)
	}
	return object
}

func (m members) object() []byte { return append(m.appendTo([]byte("{")), '}') }

// readProperties gives the user's own properties, and then an object for each extension's.
func (p *parser) readProperties(r *reader) (object []byte, err error) {
	var own members
	extensions := members{}
	r.skip(4)
	for count := r.uint32(); count > 0 && !r.short; count-- {
		id := r.uint32()
		read, err := p.readMembers(r, 0)
		if err != nil {
			return nil, err
		}
		name, known := p.externals[id]
		if !known {
			name = fmt.Sprintf("__missed__%d", id)
		}
		if id == 0 {
			own = read
		} else if len(read) > 0 {
			extensions[name] = read.object()
			p.propertyBytes += len(name)
		}
	}
	if len(own)+len(extensions) == 0 {
		return nil, nil
	}
	return append(extensions.appendTo(own.appendTo([]byte("{"))), '}'), nil
}

func (p *parser) readMembers(r *reader, depth int) (members, error) {
	read := members{}
	for count := r.uint32(); count > 0 && !r.short; count-- {
		name := r.text()
		p.propertyBytes += len(name) + len(`"":,`)
		value, err := p.readValue(r, r.uint16(), depth+1)
		if err != nil {
			return nil, err
		}
		read[name] = value
	}
	return read, nil
}

// The types of property.
const (
	typeBool = iota + 1
	typeInt8
	typeUint8
	typeInt16
	typeUint16
	typeInt32
	typeUint32
	typeInt64
	typeUint64
	typeFixed
	typeFloat
	typeDouble
	typeString
	typePoint
	typeSize
	typeRect
	typeVector
	typeMap
	typeUUID
)

func (p *parser) readValue(r *reader, kind uint16, depth int) (value []byte, err error) {
	if depth > maxPropertyDepth {
		return nil, fmt.Errorf("properties nest deeper than the limit of %d", maxPropertyDepth)
	}
	switch kind {
	case typeBool:
		value = strconv.AppendBool(nil, r.uint8() != 0)
	case typeInt8, typeInt16, typeInt32, typeInt64:
		size := uint32(1) << ((kind - typeInt8) / 2)
		spare := 64 - 8*size
		value = strconv.AppendInt(nil, int64(r.uint(size)<<spare)>>spare, 10)
	case typeUint8, typeUint16, typeUint32, typeUint64:
		value = strconv.AppendUint(nil, r.uint(1<<((kind-typeUint8)/2)), 10)
	case typeFloat:
		value = floatJSON(float64(math.Float32frombits(r.uint32())))
	case typeDouble:
		value = floatJSON(math.Float64frombits(r.uint(8)))
	case typeString:
		value = jsondoc.AppendQuoted(nil, []byte(r.text()))
	case typeMap:
		inner, err := p.readMembers(r, depth)
		if err != nil {
			return nil, err
		}
		return inner.object(), p.countProperty(len("{}"))
	default:
		value, err = []byte(`"[unsupported type]"`), p.skipValue(r, kind, depth) // the export's own words
	}
	return value, cmp.Or(err, p.countProperty(len(value)))
}

func (p *parser) countProperty(bytes int) error {
	if p.propertyBytes += bytes; p.propertyBytes > MaxPropertyBytes {
		return fmt.Errorf("more than the limit of %d MiB of properties; keep them in a file of their own", MaxPropertyBytes>>20)
	}
	return nil
}

func (p *parser) skipValue(r *reader, kind uint16, depth int) (err error) {
	switch kind {
	case typeFixed:
		r.skip(4)
	case typePoint, typeSize:
		r.skip(8)
	case typeRect, typeUUID:
		r.skip(16)
	case typeVector:
		for count, common := r.uint32(), r.uint16(); count > 0 && !r.short && err == nil; count-- {
			if kind = common; common == 0 {
				kind = r.uint16()
			}
			_, err = p.readValue(r, kind, depth+1)
		}
	default:
		err = fmt.Errorf("a property is of type %d, which is newer than this program reads; remove it", kind)
	}
	return err
}

// floatJSON keeps six digits, as the export does. What JSON has no number for becomes a string.
func floatJSON(f float64) []byte {
	text := strconv.AppendFloat(nil, f, 'g', 6, 64)
	if math.IsInf(f, 0) || math.IsNaN(f) {
		return jsondoc.AppendNotFinite(nil, text)
	}
	return text
}
