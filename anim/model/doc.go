// Package model plays and poses glTF models in fixed point, so that hitboxes
// can follow bones and still hash alike on every machine.
//
// A model is a sheet, with a tag for each clip and a frame for each tick of
// it. So package anim plays it: [anim.Play], [anim.Freeze], [anim.Entered] and
// machines work as they do for sprites, and [anim.PositionOf] counts ticks into
// a move. A pose is never stored. It follows from the clip, its time, the
// placement and the fade, so a rollback copies no bones.
//
//   - Define: [Load], with a [Volume] for each hitbox; [Install]; [Model.Node].
//   - Direct an entity: [Place], [anim.Play], [Fade].
//   - Read its pose: [PoseOf], [AppendPoses]; [Model.Travel] for root motion.
//   - Find hits: [Capsules], [Capsule.Overlaps].
//
// Space is glTF's: right-handed, with +y up. Meshes and pictures are only for
// show, and package asset loads them from the same file.
//
// A bad file or volume is an error. Misuse panics in plain words: a model that
// is not installed, a node or clip that the model lacks, a placement out of range.
package model
