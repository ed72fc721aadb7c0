package desync

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sameframe/sameframe/internal/say"
	"github.com/sameframe/sameframe/internal/state/statediff"
)

// mostFields is how many differing values a person is shown. JSON has them all.
const mostFields = 12

// Print writes the explanation for a person.
func (x *Explanation) Print(out io.Writer) {
	status := "FAIL "
	if x.Verdict == Unknown {
		status = "ERROR"
	}
	fmt.Fprintf(out, "%s %s  %s at tick %d (%s)\n", status, say.Text(x.Folder), x.headline(), x.Tick, say.Clock(x.Tick, x.rate))
	for _, line := range slices.Concat(x.runLines(), say.First(x.Fields, mostFields, x.fieldLine), x.systemLine(), x.Notes, x.look()) {
		fmt.Fprintf(out, "  %s\n", say.Text(line))
	}
}

func (x *Explanation) headline() string {
	remote := "the remote peer"
	if x.RemotePeer != "" {
		remote += " (" + x.RemotePeer + ")"
	}
	return map[Verdict]string{
		Local:    "the local peer (who saved this folder) left the rules",
		Remote:   remote + " left the rules",
		Both:     "both peers left the rules",
		Machines: "no peer is to blame: machines play the rules differently",
		Game:     "no peer is to blame: the game differs from itself",
		Unknown:  "cannot tell which peer left the rules",
	}[x.Verdict]
}

// runLines has a line for each thing that some targets did.
func (x *Explanation) runLines() (lines []string) {
	rules := "today's game"
	if x.Revision != "" {
		rules = "revision " + x.Revision
	}
	var outcomes []string
	targets := map[string][]string{}
	for _, r := range x.Runs {
		first, _, _ := strings.Cut(r.Message, "\n")
		outcome := map[Verdict]string{
			Local: "does not play as the local peer did", Remote: "plays as the local peer did", Both: "plays as neither peer did",
			Game: "differs from run to run", Unknown: "cannot judge: " + first,
		}[r.Verdict]
		if r.Verdict == Local && x.hasRemote {
			outcome = "plays as the remote peer did"
		}
		if targets[outcome] = append(targets[outcome], r.Target); len(targets[outcome]) == 1 {
			outcomes = append(outcomes, outcome)
		}
	}
	for _, outcome := range outcomes {
		lines = append(lines, fmt.Sprintf("%s on %s %s", rules, strings.Join(targets[outcome], ", "), outcome))
	}
	return lines
}

func (x *Explanation) fieldLine(f Field) string {
	line := fmt.Sprintf("%s   %s local, %s remote", f.Path, f.Local, cmp.Or(f.Remote, "unknown"))
	if f.Entity != "" {
		line = "entity " + f.Entity + "  " + line
	}
	if f.Rules != "" {
		line += ", " + f.Rules + " by the rules"
	}
	// One system for all the fields is said once, below them.
	if len(f.Systems) > 0 && x.Verdict != Machines && x.severalWriters() {
		line += "; written by " + say.Known(f.Systems)
	}
	return line
}

func (x *Explanation) severalWriters() bool {
	return slices.ContainsFunc(x.Fields, func(f Field) bool { return !slices.Equal(f.Systems, []string{x.System}) })
}

func (x *Explanation) systemLine() []string {
	switch {
	case x.System == "":
		return nil
	case x.Verdict == Machines || x.severalWriters():
		return []string{fmt.Sprintf("first written by system %q", x.System)}
	}
	return []string{fmt.Sprintf("written by system %q", x.System)}
}

// look is the command that shows the first differing entity as the guilty peer had it.
func (x *Explanation) look() []string {
	if len(x.Fields) == 0 {
		return nil
	}
	command := fmt.Sprintf("look: replaycheck inspect %s --tick %d", say.Quote(filepath.Join(x.Folder, replayFile)), x.Tick)
	value := x.Fields[0].Local
	if x.Verdict == Remote {
		command, value = "look: replaycheck inspect "+say.Quote(filepath.Join(x.Folder, remoteFile)), x.Fields[0].Remote
	}
	if entity := x.Fields[0].Entity; entity != "" && value != statediff.Absent {
		command += " --entity " + entity
	}
	return []string{command}
}
