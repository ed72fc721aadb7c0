package sheetfile

import (
	"errors"
	"strings"

	"github.com/sameframe/sameframe/internal/files/jsondoc"
	"github.com/sameframe/sameframe/internal/files/sniff"
)

const exportAdvice = "export it as JSON (hash or array), as Aseprite and TexturePacker write it"

func unsupported(format, advice string) error {
	return &sniff.Unsupported{Format: format, As: "a sheet", Advice: advice}
}

// refuseForeign names a file that is not JSON, or returns nil.
func refuseForeign(data []byte) error {
	switch format := sniff.Format(data); {
	case format == "":
		return nil
	case strings.HasSuffix(format, " image"):
		return errors.New("this is an image; load the JSON file that was exported with it")
	default:
		return unsupported(format, exportAdvice)
	}
}

// refuseForeignJSON names another tool's JSON, or returns nil.
func refuseForeignJSON(root jsondoc.Value) error {
	has := func(path string) bool {
		v := root
		for key := range strings.SplitSeq(path, ".") {
			if v.Kind() == jsondoc.List {
				v = v.First()
			}
			if v.Kind() != jsondoc.Object {
				return false
			}
			v = v.Get(key)
		}
		return v.Exists()
	}
	const fromAnimate = "in Animate, use Generate Sprite Sheet with the JSON data format"
	for _, format := range []struct{ member, name, advice string }{
		{"ATLAS.SPRITES", "an Adobe Animate texture atlas (spritemap)", fromAnimate},
		{"ANIMATION.TIMELINE", "an Adobe Animate texture atlas (animation)", fromAnimate},
		{"AN.TL", "an Adobe Animate texture atlas (animation)", fromAnimate},
		{"SubTexture", "a DragonBones atlas", exportAdvice},
		{"armature", "a DragonBones skeleton", exportAdvice},
		{"skeleton.spine", "a Spine skeleton", exportAdvice},
		{"scon_version", "a Spriter project", exportAdvice},
		{"textures.sprites", "a TexturePacker sheet for Godot", exportAdvice},
		{"piskel", "a Piskel project", "in Piskel, use the PixiJS export"},
		{"mc", "an Egret movie clip", exportAdvice},
		{"tilewidth", "a Tiled map or tileset", exportAdvice},
		{"__header__.fileType", "an LDtk project", exportAdvice},
		{"asset.version", "a glTF model", "load it with package anim/model"},
		{"anims.key", "a list of Phaser animations", "load the atlas that it refers to"},
		{"images", "an EaselJS sprite sheet", exportAdvice},
	} {
		if has(format.member) && (format.member != "images" || has("frames")) {
			return unsupported(format.name, format.advice)
		}
	}
	return nil
}
