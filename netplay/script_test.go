package netplay_test

import (
	"cmp"
	"math"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/netplay"
	"github.com/sameframe/sameframe/netplay/netsim"
	"github.com/sameframe/sameframe/sim"
)

// TestScripts plays each story in testdata; testdata/README.md lists the commands.
func TestScripts(t *testing.T) {
	files, err := filepath.Glob("testdata/*.txt")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		t.Run(strings.TrimSuffix(filepath.Base(file), ".txt"), func(t *testing.T) {
			t.Parallel()
			text, err := os.ReadFile(file)
			require.NoError(t, err)
			s := &script{table: newTable(t, 1, usual()), conditions: usual(), marks: map[string]int{}}
			for number, line := range strings.Split(string(text), "\n") {
				if line, _, _ = strings.Cut(line, "#"); strings.TrimSpace(line) != "" {
					s.line = file + ":" + strconv.Itoa(number+1) + ": " + line
					s.do(strings.Fields(line))
				}
			}
			s.verify()
		})
	}
}

type script struct {
	*table
	conditions netsim.Conditions
	line       string
	marks      map[string]int
}

func (s *script) peer(name string) *peer {
	i := slices.IndexFunc(s.peers, func(p *peer) bool { return p.name == name })
	require.GreaterOrEqual(s.t, i, 0, s.line)
	return s.peers[i]
}

func (s *script) number(text string) int {
	n, err := strconv.Atoi(text)
	require.NoError(s.t, err, s.line)
	return n
}

func (s *script) duration(text string) time.Duration {
	d, err := time.ParseDuration(text)
	require.NoError(s.t, err, s.line)
	return d
}

func (s *script) share(text string) float64 {
	f, err := strconv.ParseFloat(strings.TrimSuffix(text, "%"), 64)
	require.NoError(s.t, err, s.line)
	return f / 100
}

func (s *script) do(words []string) {
	switch args := words[1:]; words[0] {
	case "network":
		s.setNetwork(args)
	case "host", "join", "watch":
		s.open(words[0], args[0], args[1:])
	case "long":
		long(s.t)
	case "quiet":
		s.input = func(int, sim.Tick) sim.Input { return 0 }
	case "press":
		s.press(s.number(args[0]), args[1], args[2:])
	case "run":
		s.network.Run(s.duration(args[0]))
	case "until":
		s.until(s.line, func() bool { return s.holds(args) })
	case "expect":
		require.True(s.t, s.holds(args), "%s\nbut it is %d, against %d", s.line, s.value(args[0]), s.value(args[2]))
	case "mark":
		for _, name := range args {
			s.marks[name] += s.value(name)
		}
	case "finish":
		for _, name := range args {
			s.finish(s.peer(name))
			require.NoError(s.t, s.peer(name).err)
			s.peer(name).verifyRecording()
		}
	case "cut", "mend":
		for _, path := range args {
			from, to, _ := strings.Cut(path, "->")
			c := s.conditions
			if words[0] == "cut" {
				c.Loss = 1
			}
			s.peer(from).SetPath(s.peer(to).Endpoint, c)
		}
	default:
		s.act(s.peer(words[0]), args[0], args[1:])
	}
}

func (s *script) setNetwork(settings []string) {
	c := &s.conditions
	for _, setting := range settings {
		switch key, value, _ := strings.Cut(setting, "="); key {
		case "rtt":
			c.Latency = s.duration(value) / 2
		case "jitter":
			c.Jitter = s.duration(value)
		case "loss":
			c.Loss = s.share(value)
		case "burst":
			c.Burst = s.number(value)
		default:
			require.FailNow(s.t, "unknown setting", s.line)
		}
	}
	s.network = netsim.New(1, *c)
}

func (s *script) open(role, name string, settings []string) {
	o, b := netplay.Options{Ticks: length()}, build{}
	for _, setting := range settings {
		switch key, value, _ := strings.Cut(setting, "="); key {
		case "players":
			o.Match.Players = s.number(value)
		case "as":
			o.Players = []int{s.number(value)}
		case "ticks":
			o.Ticks = s.number(value)
		case "delay":
			o.Delay = new(s.number(value))
		case "window":
			o.Window = new(s.number(value))
		case "timeout":
			o.Timeout = s.duration(value)
		case "eager":
			o.Eager = true
		case "crowd":
			b.crowd = s.number(value)
		default:
			require.FailNow(s.t, "unknown setting", s.line)
		}
	}
	s.add(role, name, b, o)
}

func (s *script) press(player int, button string, spans []string) {
	bit := slices.Index(newArena(build{}).game.Config().Buttons, button)
	for _, span := range spans {
		first, last, _ := strings.Cut(span, "..")
		from, to, before := sim.Tick(s.number(first)), sim.Tick(s.number(cmp.Or(last, first))), s.input
		s.input = func(p int, tick sim.Tick) sim.Input {
			if p == player && tick >= from && tick <= to {
				return before(p, tick) | 1<<bit
			}
			return before(p, tick)
		}
	}
}

func (s *script) act(p *peer, verb string, args []string) {
	switch verb {
	case "pauses", "unpauses":
		p.SetPaused(verb == "pauses")
	case "delays":
		require.NoError(s.t, p.SetDelay(s.number(args[0])))
	case "drops":
		require.NoError(s.t, p.Drop(s.number(args[0])))
	case "leaves":
		require.NoError(s.t, p.Close())
	case "dies":
		p.stop()
		p.onSend = func(net.Addr, []byte) bool { return false }
	case "moves":
		p.Move(netsim.Addr(args[0]))
	case "jumps":
		p.Jump(s.duration(args[0]))
	case "fails":
		require.ErrorContains(s.t, p.err, strings.Join(args, " "), s.line)
	default:
		require.FailNow(s.t, "unknown action", s.line)
	}
}

func (s *script) holds(words []string) bool {
	a, b := s.value(words[0]), s.value(words[2])
	holds, known := map[string]bool{"=": a == b, "<": a < b, ">": a > b, "<=": a <= b, ">=": a >= b}[words[1]]
	require.True(s.t, known, s.line)
	return holds
}

// value reads a number, a figure such as A.tick, or a difference of two.
func (s *script) value(text string) int {
	if n, err := strconv.Atoi(text); err == nil {
		return n
	}
	if a, b, ok := strings.Cut(text, "-"); ok {
		return s.value(a) - s.value(b)
	}
	parts := strings.Split(text, ".")
	return s.figure(s.peer(parts[0]), parts[1], parts[2:]) - s.marks[text]
}

func (s *script) figure(p *peer, name string, args []string) int {
	stats := p.Stats()
	switch name {
	case "tick":
		return int(stats.Tick)
	case "confirmed":
		return int(stats.Confirmed)
	case "depth":
		return stats.Depth
	case "rollbacks":
		return int(stats.Rollbacks)
	case "stalls":
		return int(stats.Stalls)
	case "waits":
		return int(stats.Waits)
	case "peers":
		return len(stats.Peers)
	case "ping":
		return int(stats.Ping.Milliseconds())
	case "jitter":
		return int(stats.Jitter.Milliseconds())
	case "loss":
		return int(math.Round(100 * stats.Loss))
	case "input":
		tick, _ := p.InputTick()
		return int(tick)
	case "gone":
		return int(p.goneFrom(s.number(args[0])))
	case "runs":
		return p.arena.runs[s.number(args[0])]
	case "shots":
		return p.arena.shots.Len(p.Predicted())
	case "held":
		c, ok := p.match().at(sim.Tick(s.number(args[1])))
		require.True(s.t, ok, s.line)
		return int(c.inputs[s.number(args[0])])
	case "heard":
		name = "confirmed"
	}
	for kind := netplay.Started; kind <= netplay.RecordingFailed; kind++ {
		if strings.ReplaceAll(kind.String(), " ", "_") == name {
			count := 0
			for i := range p.events {
				if e := &p.events[i]; e.Kind == kind && (len(args) == 0 || int(e.Tick) == s.number(args[0])) {
					count++
				}
			}
			return count
		}
	}
	require.FailNow(s.t, "unknown figure", s.line)
	return 0
}
