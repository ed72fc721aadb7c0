package diskcache

import (
	"bytes"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAnyDamageIsAMissAndHeals(t *testing.T) {
	c, data := Cache{t.TempDir(), 1000}, []byte("a compiled worker")
	c.Put("other", data)
	c.Put("key", data)
	whole, err := os.ReadFile(c.path("key"))
	require.NoError(t, err)

	for at := range whole {
		flipped := bytes.Clone(whole)
		flipped[at] ^= 1
		for _, damaged := range [][]byte{flipped, whole[:at]} {
			require.NoError(t, os.WriteFile(c.path("key"), damaged, 0o600))
			require.Nil(t, c.Get("key"), "byte %d", at)
		}
	}
	require.NoError(t, os.Rename(c.path("other"), c.path("key")))
	assert.Nil(t, c.Get("key"), "another key's entry")
	require.NoError(t, os.MkdirAll(filepath.Join(c.path("other"), "inside"), 0o700))
	assert.Nil(t, c.Get("other"), "a folder in its place")

	for _, key := range []string{"key", "other"} {
		c.Put(key, data)
		assert.Equal(t, data, c.Get(key))
	}
}

func TestTheLeastRecentlyUsedGoFirst(t *testing.T) {
	c, data := Cache{t.TempDir(), 3 * (sumSize + 100)}, make([]byte, 100)
	age := func(key string, by time.Duration) {
		require.NoError(t, os.Chtimes(c.path(key), time.Time{}, time.Now().Add(-by)))
	}
	for i, key := range []string{"a", "b", "c"} {
		c.Put(key, data)
		age(key, time.Duration(3-i)*time.Hour)
	}
	c.Get("a")

	c.Put("d", data)
	c.Put("larger than the cache", make([]byte, 400))

	for key, kept := range map[string]bool{"a": true, "b": false, "c": true, "d": true, "larger than the cache": false} {
		assert.Equal(t, kept, c.Get(key) != nil, key)
	}
	age("a", 73*time.Hour)
	c.Put("d", data)
	assert.Nil(t, c.Get("a"))
}

func TestWritersNeverMix(t *testing.T) {
	c := Cache{t.TempDir(), 1 << 20}
	var group sync.WaitGroup
	for writer := range byte(4) {
		group.Go(func() {
			for range 10 {
				c.Put("key", bytes.Repeat([]byte{writer}, 50_000))
				if got := c.Get("key"); got != nil {
					assert.Equal(t, 50_000, bytes.Count(got, got[:1]))
				}
			}
		})
	}
	group.Wait()
	assert.NotNil(t, c.Get("key"))
}

func TestWithoutAFolderNothingIsKept(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	require.NoError(t, os.WriteFile(file, nil, 0o600))
	t.Setenv("SAMEFRAME_CACHE", "off")
	for _, c := range []Cache{Open("workers"), {filepath.Join(file, "cache"), 1000}} {
		c.Put("key", []byte("data"))
		assert.Nil(t, c.Get("key"))
	}
}
