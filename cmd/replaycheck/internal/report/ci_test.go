package report

import (
	"encoding/xml"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestJUnitSuitesAddUpTheirTimes(t *testing.T) {
	replay := func(first, second time.Duration) Replay {
		return Replay{Results: []Result{{Target: "a", Status: OK, Elapsed: first}, {Target: "b", Status: OK, Elapsed: second}}}
	}
	r := Report{Replays: []Replay{replay(1500*time.Millisecond, 4*time.Millisecond), replay(time.Minute, 20*time.Millisecond)}}
	var out strings.Builder

	require.NoError(t, r.WriteJUnit(&out))

	var parsed struct {
		Time   string `xml:"time,attr"`
		Suites []struct {
			Time string `xml:"time,attr"`
		} `xml:"testsuite"`
	}
	require.NoError(t, xml.Unmarshal([]byte(out.String()), &parsed))
	assert.Equal(t, []string{"61.524", "61.500", "0.024"}, []string{parsed.Time, parsed.Suites[0].Time, parsed.Suites[1].Time})
}
