// Package asset loads what a game shows and plays, in the background, from any [io/fs.FS].
//
// Each method of a [Loader] returns a [Handle] at once. The handle settles
// exactly once, to [Ready] or [Failed], and asking again gives the same one.
// Draw code calls [Handle.Get] on each frame and skips what is not there; a
// loading screen reads [Loader.Progress].
//
// The kinds are images, [Sheet] (with .atlas files), [Sound], [Music], [Font],
// [Palette], [LUT], [Particles], [Shader], [Model] and [Pack]. Every holder of
// a handle shares its value, so treat values as read-only.
//
// A simulation must never look at a handle, because when a file arrives differs
// between machines. Sheets that the rules depend on are read before tick 0,
// with package sheetfile; only their pictures come from here.
package asset
