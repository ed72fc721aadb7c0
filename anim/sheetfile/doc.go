// Package sheetfile reads the sprite sheets that art tools save or export.
//
// [Load] and [Parse] tell the format by content: .aseprite files, Aseprite and
// LibreSprite JSON, TexturePacker JSON (hash, array and multi-page), NacatamalOn
// .atlas files and TurtleBrains sheets. They return at once with the whole sheet,
// compute with no floats and decode no pixels, so the result is fit for a
// simulation. [LoadMerged] and [Merge] make one sheet of a file for each move.
//
// Artists author in milliseconds and designers count ticks. [Options.Snap]
// rounds each frame to whole ticks; without it, [Options.Rate] warns of frames
// that can be skipped or whose tick count varies. [Retime] sets a tag's frames in ticks.
package sheetfile
