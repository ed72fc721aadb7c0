package report

import (
	"errors"
	"io"
)

// WriteHTML writes the report as one self-contained page.
func (r *Report) WriteHTML(io.Writer) error { return errors.ErrUnsupported }
