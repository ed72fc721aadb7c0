// Package anim plays sprite-sheet animation as part of a world's state.
//
// Time is an exact integer, and playback is anchored: a row remembers where a
// clip stood on one tick, and [FrameOf] and [TimeOf] work out the rest. A tick
// writes nothing, so animated entities cost nothing until they are asked about.
//
//   - Make a sheet: [NewGrid], [NewSheet], [NewBuilder], or package sheetfile.
//   - Give it to a game: [Install]. Look clips up once, with [Sheet.MustClip].
//   - Play: [Play], [PlayOnce], [Seek], [SetSpeed], [Pause], [Freeze].
//   - Ask: [FrameOf], [TimeOf], [Entered], [Finished]; [Watch] for events.
//   - Hitboxes and attachments: [Place], [Boxes], [SliceBoxes], [PointOf], [Attach].
//   - Reload while running: [Replace].
//
// Frames count from 1, as in an artist's editor. Positions in a clip's
// sequence count from 0.
//
// Functions that change an entity's playback report false, and do nothing, if
// it has none. Those that ask give zero.
package anim
