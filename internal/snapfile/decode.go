package snapfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"github.com/vmihailenco/msgpack/v5/msgpcode"
	"github.com/zeebo/xxh3"

	"github.com/sameframe/sameframe/internal/core"
	"github.com/sameframe/sameframe/internal/pack"
	"github.com/sameframe/sameframe/internal/schema"
)

// Looks reports whether data starts like a snapshot.
func Looks(data []byte) bool { return bytes.Contains(data[:min(len(data), 64)], []byte(format)) }

// Decode checks a snapshot and returns its image.
func Decode(data []byte) (*core.Image, error) {
	if len(data) > MaxSize {
		return nil, fmt.Errorf("%w: it has %d bytes, and the limit is %d", ErrDamaged, len(data), MaxSize)
	}
	body := len(data) - checksumSize
	if body < 0 || data[body] != msgpcode.Uint64 || binary.BigEndian.Uint64(data[body+1:]) != xxh3.Hash(data[:body]) {
		if !Looks(data) {
			return nil, fmt.Errorf("%w, or is no snapshot: it does not start like one", ErrDamaged)
		}
		return nil, fmt.Errorf("%w: its checksum is wrong, so it was cut short or changed; get another copy", ErrDamaged)
	}
	d := decoder{Reader: pack.NewReader(data[:body]), image: &core.Image{Names: map[uint32]string{0: ""}}}
	entries := d.Map(math.MaxInt16)
	d.Key("format").Key(format)
	if v := d.Key("version").Uint(math.MaxUint32); v > version {
		return nil, fmt.Errorf("the snapshot has format version %d, so it was %w", v, ErrNewer)
	} else if v != version || entries != 13 {
		d.Fail(errors.New("it is not a version 1 snapshot"))
	}
	d.world()
	if d.Key("checksum"); d.Left() > 0 {
		d.Fail(errors.New("something follows the tables"))
	}
	if err := d.Err(); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	return d.image, nil
}

type decoder struct {
	*pack.Reader
	image *core.Image
	// size is the bytes of rows and owners so far.
	size int64
}

func (d *decoder) text() string {
	text := d.Bytes()
	if len(text) > 16*core.MaxNameBytes {
		d.Fail(errors.New("a name is too long"))
		return ""
	}
	return string(text)
}

func (d *decoder) exactly(found, want int, what string) {
	if found != want {
		d.Fail(fmt.Errorf("%s has %d entries instead of %d", what, found, want))
	}
}

func readNumbers[N uint32 | uint64](r *pack.Reader, limit int) []N {
	values := make([]N, r.Array(limit))
	for i := range values {
		values[i] = N(r.Uint(uint64(^N(0))))
	}
	return values
}

func (d *decoder) world() {
	m := d.image
	d.Key("game")
	m.Game = d.text()
	d.Key("game_version")
	m.Version = d.text()
	m.Rate = int(d.Key("rate").Uint(core.MaxRate))
	m.Tick = int32(d.Key("tick").Uint(core.MaxTick))
	m.Rand = d.Key("rand").Uint(math.MaxUint64)
	d.match()
	m.Inputs = readNumbers[uint64](d.Key("inputs"), core.MaxPlayers)
	d.exactly(len(m.Inputs), m.Match.Players, "inputs")
	m.Slots = readNumbers[uint32](d.Key("slots"), core.MaxEntities)
	m.Free = readNumbers[uint32](d.Key("free"), len(m.Slots))
	m.Tables = make([]core.TableImage, d.Key("tables").Map(core.MaxTables))
	for i := 0; i < len(m.Tables) && d.Err() == nil; i++ {
		d.table(&m.Tables[i])
		if i > 0 && m.Tables[i].Name <= m.Tables[i-1].Name {
			d.Fail(errors.New("its tables are not in name order"))
		}
	}
}

func (d *decoder) match() {
	var m core.Match
	d.exactly(d.Key("match").Map(3), 3, "match")
	m.Seed = d.Key("seed").Uint(math.MaxUint64)
	m.Options = d.Key("options").Bytes()
	m.Players = d.Key("choices").Array(core.MaxPlayers)
	for range m.Players {
		m.Choices = append(m.Choices, d.Bytes())
	}
	if err := m.Check(); err != nil {
		d.Fail(err)
		return
	}
	d.image.Match = m.Clone()
}

func (d *decoder) table(t *core.TableImage) {
	t.Name = d.text()
	d.exactly(d.Map(4), 4, "a table")
	t.Singleton = d.Key("singleton").Bool()
	t.Owners = make([]core.Entity, d.Key("entities").Array(len(d.image.Slots)))
	if t.Singleton {
		d.exactly(len(t.Owners), 0, "a singleton's entities")
	}
	for i := range t.Owners {
		t.Owners[i] = core.EntityFromBits(d.Uint(math.MaxUint64))
	}
	values := d.fields(t)
	bytes := int64(t.Len()) * int64(t.RowSize())
	if d.size += bytes + 8*int64(len(t.Owners)); d.size > MaxSize {
		d.Fail(fmt.Errorf("its rows take more than the limit of %d bytes", MaxSize))
	} else if values*int64(t.Len()) > int64(d.Left()) {
		d.Fail(fmt.Errorf("table %q has fewer values than rows", t.Name))
	}
	d.exactly(d.Key("columns").Map(len(t.Fields)), len(t.Fields), "columns")
	if d.Err() != nil {
		return
	}
	t.Rows = make([]byte, bytes)
	for _, f := range t.Fields {
		count := t.Len() * f.Count()
		d.exactly(d.Key(keyOf(f)).Array(count), count, "a column")
		if count > 0 && d.Err() == nil {
			d.column(t, f)
		}
	}
}

// fields reads a table's schema, and returns the values in one row.
func (d *decoder) fields(t *core.TableImage) (values int64) {
	offset := 0
	for range d.Key("types").Map(schema.MaxFields) {
		f, err := fieldOf(d.text(), schema.Kind(d.text()), offset)
		if offset += f.Count() * f.Kind.Size(); err == nil && offset > schema.MaxRowSize {
			err = fmt.Errorf("table %q has rows above the limit of %d bytes", t.Name, schema.MaxRowSize)
		}
		if err != nil {
			d.Fail(err)
			return 0
		}
		t.Fields, values = append(t.Fields, f), values+int64(f.Count())
	}
	if err := t.Check(); err != nil {
		d.Fail(err)
	}
	return values
}

func (d *decoder) column(t *core.TableImage, f schema.Field) {
	rows, stride, size := t.Rows, t.RowSize(), f.Kind.Size()
	width, signed, unused := f.Count()*size, f.Kind.Signed(), (64-8*size)&63
	isBool, isName := f.Kind == schema.Bool, f.Kind == schema.Name
	var recent recentNames
	for start := f.Offset; start < len(rows); start += stride {
		for at := start; at < start+width; at += size {
			switch {
			case isBool:
				if d.Bool() {
					rows[at] = 1
				}
			case isName:
				binary.LittleEndian.PutUint32(rows[at:], d.name(&recent))
			default:
				v, negative := d.Int()
				fits := !negative && v<<unused>>unused == v
				if signed {
					fits = negative == (int64(v) < 0) && int64(v<<unused)>>unused == int64(v)
				}
				if !fits {
					d.Fail(fmt.Errorf("%q holds a number too large for %s", t.Name+f.Path, f.Kind))
				}
				schema.Store(rows[at:], size, v)
			}
		}
	}
}

// recentNames spares most look-ups in the image's map.
type recentNames [64]string

func (d *decoder) name(recent *recentNames) uint32 {
	text := d.Bytes()
	if len(text) == 0 {
		return 0
	}
	name := uint32(xxh3.Hash(text))
	seen := &recent[name%uint32(len(recent))]
	if *seen == string(text) {
		return name
	}
	known, ok := d.image.Names[name]
	if !ok {
		known = string(text)
		d.image.Names[name] = known
	}
	if known != string(text) || len(text) > core.MaxNameBytes {
		d.Fail(fmt.Errorf("the name %.40q is too long, or collides with another", text))
	}
	*seen = known
	return name
}
