// Package sheetreport prints a sheet's frame data, for replaycheck sheet.
package sheetreport

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/anim/sheetfile"
	"github.com/sameframe/sameframe/internal/files/imagehead"
	"github.com/sameframe/sameframe/internal/files/jsondoc"
	"github.com/sameframe/sameframe/internal/say"
)

// Options are the command's flags.
type Options struct {
	JSON bool
	Snap bool
	Rate int // ticks in a second; 60 if zero
}

// report is a sheet as written and as played, which differ when it is snapped.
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
	r, err := newReport(path, o)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(stdout)
	if o.JSON {
		err = r.writeJSON(out)
	} else {
		r.writeText(out)
	}
	if err := cmp.Or(err, out.Flush()); err != nil {
		return err
	}
	for _, warning := range r.warnings {
		fmt.Fprintln(stderr, "warning:", warning)
	}
	return nil
}

func newReport(path string, o Options) (*report, error) {
	file, err := load(path)
	if err != nil {
		return nil, err
	}
	sheet := file.Sheet
	if o.Snap {
		if sheet, err = sheetfile.Snap(sheet, o.Rate); err != nil {
			return nil, err
		}
	}
	timing, err := sheetfile.TimingWarnings(sheet, o.Rate)
	if err != nil {
		return nil, err
	}
	r := &report{
		Options: o, path: say.Text(path), format: file.Format, warnings: file.Warnings,
		written: file.Sheet.Spec(), tick: anim.Second / anim.Time(o.Rate),
	}
	if r.played = r.written; o.Snap {
		r.played = sheet.Spec()
	}
	for _, warning := range timing {
		r.warnings = append(r.warnings, r.path+": "+warning)
	}
	r.planTimelines(sheet)
	return r, nil
}

func load(path string) (*sheetfile.File, error) {
	source, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", say.Text(path), imagehead.Cause(err))
	}
	defer source.Close() //nolint:errcheck // only read
	data, err := jsondoc.ReadAll(say.Text(path), source)
	if err != nil {
		return nil, err
	}
	return sheetfile.Parse(filepath.ToSlash(path), data, sheetfile.Options{
		Name:      "sheet",
		ImageSize: func(image string) (int, int, error) { return imageSize(filepath.FromSlash(image), path) },
	})
}

// imageSize has no asset root to go by, from which a TurtleBrains sheet names
// its image. So after the working directory it tries each folder above the sheet.
func imageSize(image, sheet string) (width, height int, err error) {
	width, height, err = imagehead.Size(os.Open(image))
	dir, absErr := filepath.Abs(sheet)
	for errors.Is(err, fs.ErrNotExist) && absErr == nil && !filepath.IsAbs(image) && dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
		width, height, err = imagehead.Size(os.Open(filepath.Join(dir, image)))
	}
	return width, height, err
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
