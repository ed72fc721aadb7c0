// Package puppet animates trees of bones in fixed point, inside a world.
//
// All that a puppet remembers is in the world's tables, so it is rolled back,
// hashed, saved and compared with no code from the game.
//
//   - Define: [LoadRig] and [LoadAnimation], or [NewRig] and [NewAnimation].
//   - Add to a game: [NewStage], [Stage.Install], [Stage.NewCallback].
//   - Direct a puppet: [Stage.Spawn], [Stage.MoveTo], [Stage.Play], [Stage.LookAt], [Stage.SetCallback].
//   - Find hitboxes: [Stage.PoseOf], [Pose.Point].
//   - Draw: [Stage.All], [Stage.Parts].
//
// On each tick a puppet's bones return to rest, turn toward the look target,
// take the angles of the playing animations, and then those that callbacks
// write. Later stages overwrite earlier ones.
//
// Lengths are pixels, with +y down. Angles are radians in Go and degrees in
// files; 0 is +x, and positive turns clockwise on screen.
//
// A bad rig or animation is an error. Misuse panics in plain words: an entity
// that is no puppet, an unknown bone, an animation that is not installed or is
// for another rig.
package puppet
