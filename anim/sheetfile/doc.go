// Package sheetfile reads the sprite sheets that art tools export.
//
// [Load] and [Parse] tell the format by content: Aseprite and LibreSprite JSON,
// TexturePacker JSON (hash, array and multi-page), NacatamalOn .atlas files and
// TurtleBrains sheets. They return at once with the whole sheet, use no floats
// and decode no pixels, so the result is fit for a simulation.
//
// Artists author in milliseconds and designers count ticks. [Options.Snap]
// rounds each frame to whole ticks; without it, [Options.Rate] warns of frames
// that can be skipped or whose tick count varies.
package sheetfile
