package gobuild

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"syscall"

	"github.com/sameframe/sameframe/cmd/replaycheck/internal/diskcache"
)

// recall turns the cache on, and reports whether it holds a survey of this game.
func (s *Source) recall(cache diskcache.Cache) bool {
	// These decide which package the pattern names, and which modules it is built from.
	module, _ := os.ReadFile(s.env.GOMOD)
	work, _ := os.ReadFile(s.workFile())
	s.cache, s.key = cache, fmt.Sprintf("%q %q %q %t %q %q", s.dir, s.pattern, s.env, s.vendored, module, work)
	if json.Unmarshal(cache.Get(s.key), &s.remembered) != nil {
		s.remembered = site{}
	}
	return s.remembered != site{}
}

// buildCached never judges a worker to be fresh. It puts the last one where go
// build is to write, and the go command keeps it only if its build ID is the hash
// of today's sources, settings and tools. What that saves is the link and the survey.
func (s *Source) buildCached(ctx context.Context, p Platform, binary string) error {
	key := fmt.Sprintf("%s %v %t", s.key, p, s.Online)
	var built site
	if s.remembered != (site{}) {
		if last := s.cache.Get(key); last != nil && writeProgram(binary, last) == nil && s.compile(ctx, s.remembered, p, binary, nil) == nil {
			if now, _ := os.ReadFile(binary); bytes.Equal(now, last) {
				return nil
			}
			built = s.remembered
		}
	}
	at, err := s.survey()
	if err == nil && at != built {
		_ = os.Remove(binary)
		err = s.compile(ctx, at, p, binary, nil)
	}
	// A build ID does not cover the C libraries that are linked in, and a wildcard may come to name another package.
	if err != nil || at.Cgo || s.pattern != "." && s.pattern != at.ImportPath {
		return err
	}
	worker, err := os.ReadFile(binary)
	if survey, _ := json.Marshal(at); err == nil {
		s.cache.Put(key, worker)
		s.cache.Put(s.key, survey)
	}
	return err
}

func writeProgram(path string, data []byte) error {
	// A child that was forked meanwhile would hold the file open, and then it could not be run.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	return os.WriteFile(path, data, 0o700)
}
