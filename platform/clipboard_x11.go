//go:build !js && !darwin && !windows

package platform

import (
	"errors"
	"fmt"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
)

const (
	// maxClipboard is the most bytes of text. X passes more only in pieces.
	maxClipboard = 200_000
	// pasteTimeout is how long the program that holds the clipboard has to answer.
	pasteTimeout = 5 * time.Second
)

var errTooLong = fmt.Errorf("the text is over %d bytes", maxClipboard)

// selection is an unseen window on a connection of its own. X keeps no clipboard:
// the window that copied last is asked for the text at each paste.
type selection struct {
	*xgb.Conn
	window                   xproto.Window
	clipboard, targets, utf8 xproto.Atom
}

func openSelection() (*selection, error) {
	conn, err := xgb.NewConn()
	if err != nil {
		return nil, fmt.Errorf("there is no X display: %w", err)
	}
	s := &selection{Conn: conn}
	if err := s.prepare(); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *selection) prepare() (err error) {
	for name, atom := range map[string]*xproto.Atom{"CLIPBOARD": &s.clipboard, "TARGETS": &s.targets, "UTF8_STRING": &s.utf8} {
		reply, err := xproto.InternAtom(s.Conn, false, uint16(len(name)), name).Reply()
		if err != nil {
			return err
		}
		*atom = reply.Atom
	}
	if s.window, err = xproto.NewWindowId(s.Conn); err != nil {
		return err
	}
	root := xproto.Setup(s.Conn).DefaultScreen(s.Conn).Root
	return xproto.CreateWindowChecked(s.Conn, 0, s.window, root, 0, 0, 1, 1, 0, xproto.WindowClassInputOnly, 0, 0, nil).Check()
}

func writeClipboard(text string) error {
	if len(text) > maxClipboard {
		return errTooLong
	}
	s, err := openSelection()
	if err != nil {
		return err
	}
	if err := xproto.SetSelectionOwnerChecked(s.Conn, s.window, s.clipboard, xproto.TimeCurrentTime).Check(); err != nil {
		s.Close()
		return err
	}
	go s.serve([]byte(text))
	return nil
}

// serve answers pastes until something else is copied.
func (s *selection) serve(text []byte) {
	defer s.Close()
	for {
		// An error is about a window that asked and then closed.
		event, err := s.WaitForEvent()
		switch event := event.(type) {
		case xproto.SelectionRequestEvent:
			s.answer(event, text)
		case xproto.SelectionClearEvent:
			return
		case nil:
			if err == nil {
				return // The display is gone.
			}
		}
	}
}

func (s *selection) answer(request xproto.SelectionRequestEvent, text []byte) {
	reply := xproto.SelectionNotifyEvent{
		Time: request.Time, Requestor: request.Requestor, Selection: request.Selection, Target: request.Target, Property: request.Property,
	}
	switch request.Target {
	case s.targets:
		atoms := make([]byte, 8)
		xgb.Put32(atoms, uint32(s.targets))
		xgb.Put32(atoms[4:], uint32(s.utf8))
		xproto.ChangeProperty(s.Conn, xproto.PropModeReplace, request.Requestor, request.Property, xproto.AtomAtom, 32, 2, atoms)
	case s.utf8:
		xproto.ChangeProperty(s.Conn, xproto.PropModeReplace, request.Requestor, request.Property, s.utf8, 8, uint32(len(text)), text)
	default:
		reply.Property = xproto.AtomNone
	}
	xproto.SendEvent(s.Conn, false, request.Requestor, xproto.EventMaskNoEvent, string(reply.Bytes()))
}

func readClipboard() (string, error) {
	s, err := openSelection()
	if err != nil {
		return "", err
	}
	defer s.Close()
	// The owner puts the text in a property of this window, which may have any name.
	xproto.ConvertSelection(s.Conn, s.window, s.clipboard, s.utf8, s.clipboard, xproto.TimeCurrentTime)
	answered := make(chan xgb.Event, 1)
	go func() {
		event, _ := s.WaitForEvent() // An error leaves no event.
		answered <- event
	}()
	var event xgb.Event
	select {
	case event = <-answered:
	case <-time.After(pasteTimeout):
	}
	notice, ok := event.(xproto.SelectionNotifyEvent)
	if !ok {
		return "", errors.New("the program that holds the clipboard does not answer")
	}
	if notice.Property == xproto.AtomNone {
		return "", nil
	}
	reply, err := xproto.GetProperty(s.Conn, true, s.window, notice.Property, xproto.GetPropertyTypeAny, 0, maxClipboard/4).Reply()
	if err != nil {
		return "", err
	}
	// An owner that means to send pieces answers with a 32-bit size.
	if reply.BytesAfter > 0 || reply.Format == 32 {
		return "", errTooLong
	}
	return string(reply.Value), nil
}
