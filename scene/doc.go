// Package scene lets game rules read a scene or box document, in fixed point.
//
// A stage is drawn by package render, from a pack, and that never touches a
// world. Rules that need its walls or spawn points read the same file here:
// [Load] it and [Install] it while defining the game, then [Scene.Walk] it in
// set-up, and put what matters into tables.
//
// Each [Box] comes with its transform, composed for 3D and for 2D, and with its
// components as plain data. No picture, model or sound is read.
package scene
