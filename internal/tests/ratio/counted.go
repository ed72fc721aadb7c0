package ratio

import "testing"

// Counted reports a ratio that was counted and not timed, such as of packets or memory, beside its target.
func Counted(b *testing.B, name string, value, atMost float64) {
	b.Helper()
	b.Run(name, func(b *testing.B) {
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(value, "ratio")
		b.ReportMetric(atMost, "at-most")
	})
}
