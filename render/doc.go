// Package render shows a match with Ebitengine. It reads a world and never
// writes one, so floats, particles, sound and shaders are all safe here.
//
//   - Run a game in a window: [Runner], fed by [Local], [Online] or [Replay].
//   - Read keys and gamepads: [Controls], or just [Keys].
//   - Draw a world: [New], [Renderer.Bind], [Renderer.World], [Renderer.Puppets].
//   - Draw the rest: [Renderer.Sprite], [Renderer.NineSlice], [Renderer.Text], [Renderer.Fill].
//   - See what the rules see: [Renderer.Boxes], [Renderer.FrameMeter], [Renderer.NetworkStats].
//   - Draw in 3D: [Renderer.View], then [Space.Entity], [Space.Model], [Space.Mesh] and [Space.Effects]; [Renderer.Capsules].
//   - Change the look: [Style], [Camera], [Renderer.Layered], [Recolor], [Material].
//   - Change the whole picture: [Renderer.Grade], [Renderer.MatchPalette], [Renderer.Post].
//   - Answer the game's events: [On], [OnWithID], [Effects], [Speaker].
//
// Pictures, fonts and the like are handles from package asset. One that is
// loading or has failed draws nothing, or leaves the picture unchanged, so draw
// code never has to ask.
//
// Importing this package needs a display. Keep a game's rules in a package that
// does not, so that replaycheck can run them. Only a [Speaker] is safe for
// concurrent use.
package render
