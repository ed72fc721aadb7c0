package render

import (
	"fmt"
	"runtime"
	"sync"
	"time"

	"github.com/ebitengine/oto/v3"

	"github.com/sameframe/sameframe/asset"
	"github.com/sameframe/sameframe/render/internal/mixer"
)

// soundAhead is how much sound is mixed before it is heard. Less would crackle, more would lag a hit.
// It is 2,048 frames, or 43 ms, since a page on plain http takes only a power of two.
const soundAhead = (2048*time.Second + mixer.Rate - 1) / mixer.Rate

// Speaker plays sounds. With no sound device it plays silently, where
// Ebitengine's audio package would end the game. A nil Speaker is silent too.
//
// A process can open the device once, so open one Speaker, and do not also make
// an audio.Context.
type Speaker struct {
	mixer  *mixer.Mixer
	opened chan struct{}

	mu     sync.Mutex
	device *oto.Context
	// player is kept because the device stops playing one that is garbage.
	player *oto.Player
	err    error
}

// Tone is how a sound is played. The zero Tone plays it once, as it is.
type Tone struct {
	// Volume multiplies the samples, and Pitch the rate. Each is 1 if zero.
	Volume, Pitch float64
	// Pan goes from -1, only the left, to 1, only the right.
	Pan  float64
	Loop bool
	// A loop plays from the start to LoopEnd, and then again and again from LoopStart.
	// A LoopEnd of zero is the end. With both zero, music has the loop that its file states.
	LoopStart, LoopEnd time.Duration
	// Event, if set, lets [Speaker.Cancel] stop the sound.
	Event EventID
}

func (t Tone) mixed() mixer.Tone {
	return mixer.Tone{
		Volume: orOne(t.Volume), Pitch: orOne(t.Pitch), Pan: t.Pan,
		Loop: t.Loop, LoopStart: t.LoopStart, LoopEnd: t.LoopEnd, Event: uint64(t.Event),
	}
}

// Voice is a sound that was started. The zero Voice is one that has ended.
type Voice struct{ voice *mixer.Voice }

// OpenSpeaker returns at once, and opens the sound device in the background.
func OpenSpeaker() *Speaker {
	s := &Speaker{mixer: mixer.New(), opened: make(chan struct{})}
	device, ready, err := oto.NewContext(&oto.NewContextOptions{
		SampleRate: mixer.Rate, ChannelCount: 2, Format: oto.FormatFloat32LE, BufferSize: soundAhead,
	})
	if err != nil {
		s.err = err
		close(s.opened)
		return s
	}
	go func() {
		defer close(s.opened)
		<-ready
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.err = device.Err(); s.err == nil {
			s.device, s.player = device, device.NewPlayer(s.mixer)
			s.player.SetBufferSize(int(mixer.Rate*soundAhead/time.Second) * mixer.FrameSize)
			s.player.Play()
		} else {
			s.mixer.StopAll()
		}
	}()
	return s
}

// Opened returns a channel that closes once the device is open or known to be missing.
func (s *Speaker) Opened() <-chan struct{} {
	if s == nil {
		missing := make(chan struct{})
		close(missing)
		return missing
	}
	return s.opened
}

func (s *Speaker) isOpen() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.device != nil
}

// Err says why the speaker is silent, or is nil if nothing has gone wrong.
func (s *Speaker) Err() error {
	if s == nil {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.err == nil && s.device != nil {
		s.err = s.device.Err()
	}
	if s.err != nil {
		return fmt.Errorf("playing without sound: %w", s.err)
	}
	return nil
}

// Play starts a sound. One that is loading or has failed is silent. Past 64
// voices at once, the oldest that does not loop, and is no music, gives way.
func (s *Speaker) Play(sound *asset.Handle[*asset.Sound], tone Tone) Voice {
	decoded, _ := sound.Get()
	// A sound that lacks its Rate or Channels panics here, also with no device, and is not just silent.
	if decoded == nil || decoded.Duration() == 0 || s == nil || s.Err() != nil {
		return Voice{}
	}
	// A browser opens the device only at the first key or click, which would set off all that had queued.
	if runtime.GOOS == "js" && !tone.Loop && !s.isOpen() {
		return Voice{}
	}
	return Voice{s.mixer.Play(decoded, tone.mixed())}
}

// PlayMusic starts music, which is decoded as it plays. Music that is still loading starts when it arrives.
func (s *Speaker) PlayMusic(music *asset.Handle[*asset.Music], tone Tone) Voice {
	if s == nil || s.Err() != nil {
		return Voice{}
	}
	return Voice{s.mixer.PlayMusic(music, tone.mixed())}
}

// Cancel stops the sounds that were played with this [Tone.Event]. It fits [Runner.OnCancel].
func (s *Speaker) Cancel(id EventID) {
	if s != nil {
		s.mixer.Cancel(uint64(id))
	}
}

// SetVolume scales everything that is played: 1 at first, and 0 to mute.
func (s *Speaker) SetVolume(volume float64) {
	if s != nil {
		s.mixer.SetVolume(volume)
	}
}

// StopAll ends every voice.
func (s *Speaker) StopAll() {
	if s != nil {
		s.mixer.StopAll()
	}
}

// Stop ends the sound.
func (v Voice) Stop() {
	if v.voice != nil {
		v.voice.Stop()
	}
}

// SetVolume replaces the volume of its [Tone], as for a fade. Here 0 is silent.
func (v Voice) SetVolume(volume float64) {
	if v.voice != nil {
		v.voice.SetVolume(volume)
	}
}

// Playing reports whether the sound has neither ended nor been stopped.
func (v Voice) Playing() bool { return v.voice != nil && v.voice.Playing() }
