package recheck_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/sameframe/sameframe/internal/play/recheck"
)

func TestSearchFindsASeedFromTheClocksSeconds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		first := time.Now().Unix()

		assert.True(t, new(recheck.Search).Run(func() bool { return time.Now().Unix() != first }))
	})
}

func TestSearchStopsOnceEnoughRunsAgree(t *testing.T) {
	for _, tt := range []struct {
		name string
		each time.Duration
		runs int
	}{
		{"48 within a second, and one in the next", time.Millisecond, 49},
		{"slow runs", 500 * time.Millisecond, 12},
		{"very slow runs", 6 * time.Second, 2},
	} {
		t.Run(tt.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var search recheck.Search
				runs := 0
				agree := func() bool {
					runs++
					time.Sleep(tt.each)
					return false
				}

				assert.False(t, search.Run(agree))
				assert.Equal(t, tt.runs, runs)

				assert.False(t, search.Run(agree))
				assert.Equal(t, tt.runs+1, runs, "a later search makes one run")
			})
		})
	}
}
