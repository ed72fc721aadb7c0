package duel

import "fmt"

const roundSeconds = 99

// Options is the host's settings. The zero Options is an ordinary match.
type Options struct {
	// Training stops the clock, refills health after each combo, and knocks nobody out.
	Training bool
	// Seconds is the length of a round: 99 if zero.
	Seconds uint8
}

// Bytes returns the options as [sim.Match] holds them.
func (o Options) Bytes() []byte {
	var training byte
	if o.Training {
		training = 1
	}
	return []byte{training, o.Seconds}
}

func parseOptions(data []byte) (Options, error) {
	var padded [2]byte
	if copy(padded[:], data) < len(data) || padded[0] > 1 {
		return Options{}, fmt.Errorf("the options %.8x are not the duel's; make them with duel.Options.Bytes, or give none", data)
	}
	return Options{Training: padded[0] == 1, Seconds: padded[1]}, nil
}
