package anim

import (
	"github.com/sameframe/sameframe/sim"
)

// AppendPlaying lets a replay's writer see which sheets a world plays. It appends
// their names, some perhaps more than once.
func (l *library) AppendPlaying(sheets []sim.Name, w *sim.World) []sim.Name {
	var recent [64]sim.Name
	rows := column(w, l.playbacks).Living().Rows
	for i := range rows {
		sheet := rows[i].Clip.Sheet
		if seen := &recent[sheet%sim.Name(len(recent))]; *seen != sheet {
			*seen = sheet
			sheets = append(sheets, sheet)
		}
	}
	return sheets
}
