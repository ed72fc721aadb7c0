// Package sheetreport prints a sheet's frame data, for replaycheck sheet.
package sheetreport

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/anim/sheetfile"
	"github.com/sameframe/sameframe/internal/say"
)

// Options are the command's flags.
type Options struct {
	JSON bool
	Snap bool
	Rate int // ticks in a second; 60 if zero
	// Import holds the options that read more of a file.
	Import sheetfile.Options
	// Merge lists further files, which are merged after the first.
	Merge []string
	// Retime holds settings such as "jab=3,2,5".
	Retime []string
	// Pose is a CLIP:TICK at which to pose a model.
	Pose string
}

// report is a sheet as written and as played, which differ when it is snapped or retimed.
type report struct {
	Options
	path      string
	format    sheetfile.Format
	written   anim.SheetSpec
	played    anim.SheetSpec
	tick      anim.Time
	timelines []timeline
	warnings  []string
}

// Print writes the report on the sheet at path to stdout, and its warnings to
// stderr. On an error it has written nothing to stdout.
func Print(stdout, stderr io.Writer, path string, o Options) error {
	o.Rate = cmp.Or(o.Rate, 60)
	if isModel(path) {
		r, err := newModelReport(path, o)
		if err != nil {
			return err
		}
		return write(stdout, stderr, r, r.Warnings, o)
	}
	r, err := newReport(path, o)
	if err != nil {
		return err
	}
	if o.Pose != "" {
		return fmt.Errorf("%s: --pose is for glTF models, and this is a sprite sheet; leave it out", r.path)
	}
	return write(stdout, stderr, r, r.warnings, o)
}

type writable interface {
	writeJSON(io.Writer) error
	writeText(io.Writer)
}

func write(stdout, stderr io.Writer, r writable, warnings []string, o Options) (err error) {
	out := bufio.NewWriter(stdout)
	if o.JSON {
		err = r.writeJSON(out)
	} else {
		r.writeText(out)
	}
	if err := cmp.Or(err, out.Flush()); err != nil {
		return err
	}
	for _, warning := range warnings {
		fmt.Fprintln(stderr, "warning:", warning)
	}
	return nil
}

func newReport(path string, o Options) (*report, error) {
	file, err := loadAll(append([]string{path}, o.Merge...), o.Import)
	if err != nil {
		return nil, err
	}
	sheet := file.Sheet
	if o.Snap {
		if sheet, err = sheetfile.Snap(sheet, o.Rate); err != nil {
			return nil, err
		}
	}
	for _, setting := range o.Retime {
		if sheet, err = retime(sheet, o.Rate, setting); err != nil {
			return nil, fmt.Errorf("--retime: %w", err)
		}
	}
	timing, err := sheetfile.TimingWarnings(sheet, o.Rate)
	if err != nil {
		return nil, err
	}
	r := &report{
		Options: o, path: say.Text(strings.Join(append([]string{path}, o.Merge...), " + ")), format: file.Format, warnings: file.Warnings,
		written: file.Sheet.Spec(), tick: anim.Second / anim.Time(o.Rate),
	}
	if r.played = r.written; sheet != file.Sheet {
		r.played = sheet.Spec()
	}
	for _, warning := range timing {
		r.warnings = append(r.warnings, r.path+": "+warning)
	}
	r.planTimelines(sheet)
	return r, nil
}

func retime(sheet *anim.Sheet, rate int, setting string) (*anim.Sheet, error) {
	equals := strings.LastIndexByte(setting, '=')
	var ticks []int
	for field := range strings.SplitSeq(setting[equals+1:], ",") {
		count, err := strconv.Atoi(strings.TrimSpace(field))
		if err != nil || equals < 0 {
			return nil, fmt.Errorf("want a tag and the ticks of each of its frames, as in jab=3,2,5, found %q", setting)
		}
		ticks = append(ticks, count)
	}
	return sheetfile.Retime(sheet, rate, setting[:equals], ticks...)
}

// decimal gives t/unit to at most three places.
func decimal(t, unit anim.Time) string {
	if t%unit == 0 {
		return fmt.Sprint(int64(t / unit))
	}
	thousandths := int64((t*2000 + unit) / (2 * unit))
	text := fmt.Sprintf("%d.%03d", thousandths/1000, thousandths%1000)
	for range 2 {
		if text[len(text)-1] == '0' {
			text = text[:len(text)-1]
		}
	}
	return text
}
