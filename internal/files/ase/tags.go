package ase

import "math"

func (p *parser) readTags(r *reader) error {
	const lastDirection = 3
	count := r.count()
	if len(p.Tags)+count > MaxListed {
		return tooMany(MaxListed, "tags")
	}
	r.skip(8)
	p.awaiting = nil
	for ; count > 0 && !r.short; count-- {
		tag := Tag{From: r.count(), To: r.count(), Direction: r.uint8(), Repeat: r.count()}
		if tag.Direction > lastDirection {
			tag.Direction = 0
		}
		r.skip(6)
		// Before version 1.3 a tag had this colour and no user data.
		tag.Data = &UserData{Color: colorText(r.uint8(), r.uint8(), r.uint8(), 255)}
		r.skip(1)
		tag.Name = r.text()
		p.Tags, p.awaiting = append(p.Tags, tag), append(p.awaiting, tag.Data)
	}
	return nil
}

func (p *parser) readSlice(r *reader) error {
	const hasCenter, hasPivot = 1, 2
	count, flags := r.uint32(), r.uint32()
	r.skip(4)
	slice := Slice{Name: r.text(), Data: p.expectUserData(new(UserData))}
	if len(p.Slices) == MaxListed {
		return tooMany(MaxListed, "slices")
	}
	if int64(p.keys)+int64(count) > MaxKeys {
		return tooMany(MaxKeys, "slice keys")
	}
	p.keys += int(count)
	for ; count > 0 && !r.short; count-- {
		key := SliceKey{Frame: r.uint32(), Bounds: r.rect()}
		if flags&hasCenter != 0 {
			if center := r.rect(); center.W > 0 && center.H > 0 {
				key.Center, key.HasCenter = center, true
			}
		}
		if flags&hasPivot != 0 {
			if x, y := r.int32(), r.int32(); x != math.MinInt32 || y != math.MinInt32 { // Aseprite's mark for none
				key.PivotX, key.PivotY, key.HasPivot = x, y, true
			}
		}
		slice.Keys = append(slice.Keys, key)
	}
	p.Slices = append(p.Slices, slice)
	return nil
}

// readOldSlices reads the list that betas of version 1.2 wrote.
func (p *parser) readOldSlices(r *reader) error {
	count := r.uint32()
	for r.skip(8); count > 0 && !r.short; count-- {
		if err := p.readSlice(r); err != nil {
			return err
		}
	}
	p.awaiting = nil
	return nil
}
