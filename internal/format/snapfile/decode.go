package snapfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/vmihailenco/msgpack/v5/msgpcode"
	"github.com/zeebo/xxh3"

	"github.com/sameframe/sameframe/internal/format/bounded"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/internal/state/schema"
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
	d := decoder{Reader: bounded.NewReader(data[:body]), image: &core.Image{Names: map[uint32]string{0: ""}}}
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
	*bounded.Reader
	image *core.Image
	// size and fieldCount are sums over the tables so far.
	size       int64
	fieldCount int
}

func (d *decoder) text() string {
	text := d.Bytes()
	if len(text) > 2*core.MaxNameBytes {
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

// readNumbers reads an array of at most limit unsigned numbers of size bytes.
func readNumbers[T any](r *bounded.Reader, limit, size int, convert func(uint64) T) []T {
	values := make([]T, r.Array(limit))
	var run [runLength]uint64
	for part := range slices.Chunk(values, len(run)) {
		if !r.Ints(run[:len(part)], size, false) {
			r.Fail(errors.New("a number is out of range"))
		}
		for i := range part {
			part[i] = convert(run[i])
		}
	}
	return values
}

func narrow[N uint32 | uint64](n uint64) N { return N(n) }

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
	m.Inputs = readNumbers(d.Key("inputs"), core.MaxPlayers, 8, narrow[uint64])
	d.exactly(len(m.Inputs), m.Match.Players, "inputs")
	m.Slots = readNumbers(d.Key("slots"), core.MaxEntities, 4, narrow[uint32])
	m.Free = readNumbers(d.Key("free"), len(m.Slots), 4, narrow[uint32])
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
	if err := core.CheckText(t.Name); err != nil {
		d.Fail(fmt.Errorf("a table's name %w", err))
	}
	d.exactly(d.Map(4), 4, "a table")
	t.Singleton = d.Key("singleton").Bool()
	t.Owners = readNumbers(d.Key("entities"), len(d.image.Slots), 8, core.EntityFromBits)
	if slices.ContainsFunc(t.Owners, func(e core.Entity) bool { return e.Index() > core.MaxEntities }) {
		d.Fail(fmt.Errorf("table %q has a row for an entity that is not alive", t.Name))
	}
	if t.Singleton {
		d.exactly(len(t.Owners), 0, "a singleton's entities")
	}
	values := d.fields(t)
	if d.size += core.Footprint(t.Table, t.Owners); d.size > MaxSize {
		d.Fail(fmt.Errorf("its rows take more than the limit of %d bytes", MaxSize))
	} else if values*int64(t.Len()) > int64(d.Left()) {
		d.Fail(fmt.Errorf("table %q has fewer values than rows", t.Name))
	}
	d.exactly(d.Key("columns").Map(len(t.Fields)), len(t.Fields), "columns")
	if d.Err() != nil {
		return
	}
	t.Rows = make([]byte, t.Len()*t.RowSize())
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
	offset, count := 0, d.Key("types").Map(schema.MaxFields)
	if d.fieldCount += count; d.fieldCount > core.MaxTotalFields {
		d.Fail(fmt.Errorf("it has more than the limit of %d fields", core.MaxTotalFields))
		return 0
	}
	for range count {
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
	var run [runLength]uint64
	var recent recentNames
	c := cursor{rows: t.Rows, stride: t.RowSize(), offsets: f.Offsets(), size: f.Kind.Size()}
	for left := t.Len() * f.Count(); left > 0 && d.Err() == nil; left -= len(run) {
		values := run[:min(left, len(run))]
		switch f.Kind {
		case schema.Bool:
			d.Bools(values)
		case schema.Name:
			for i := range values {
				values[i] = uint64(d.name(&recent))
			}
		default:
			if !d.Ints(values, c.size, f.Kind.Signed()) {
				d.Fail(fmt.Errorf("%q holds a number too large for %s", t.Name+f.Path, f.Kind))
			}
		}
		c.store(values)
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
