package fleet

import (
	"context"
	"fmt"

	"github.com/sameframe/sameframe/cmd/replaycheck/internal/target"
	"github.com/sameframe/sameframe/internal/format/manifest"
	"github.com/sameframe/sameframe/internal/work/protocol"
)

// spellChanges words a target's changes. Changed data that is text shows its first
// differing line, if the revision of --against has the recorded text.
func (v *verifier) spellChanges(ctx context.Context, t *target.Target, changes []manifest.Change) (lines, notes []string) {
	var names []string
	for _, c := range changes {
		if v.Against != nil && c.Edited(manifest.Data) {
			names = append(names, c.Name())
		}
	}
	was, now, err := v.texts(ctx, t, names)
	if err != nil {
		notes = append(notes, fmt.Sprintf("the data could not be compared with that of %s: %v", v.AgainstName, err))
	}
	for _, c := range changes {
		if text, isText := now[c.Name()]; isText && c.Edited(manifest.Data) {
			var found bool
			if c, found = c.AtLine(was[c.Name()], text); !found {
				notes = append(notes, fmt.Sprintf("%s does not have the recorded text of %s; try the revision that recorded it", v.AgainstName, c.Subject))
			}
		}
		lines = append(lines, c.String())
	}
	return lines, notes
}

// texts returns the named data that is text, at the revision and on t.
func (v *verifier) texts(ctx context.Context, t *target.Target, names []string) (was, now map[string]string, err error) {
	if len(names) == 0 {
		return nil, nil, nil
	}
	call := target.Call{Request: protocol.Request{Op: protocol.Texts, Data: names}}
	today, err := v.ask(ctx, t.Do, call)
	if err != nil || len(today.Texts) == 0 {
		return nil, nil, err
	}
	revision, err := v.against()
	if err != nil {
		return nil, nil, err
	}
	old, err := v.ask(ctx, revision.Do, call)
	if err != nil {
		return nil, nil, err
	}
	return old.Texts, today.Texts, nil
}
