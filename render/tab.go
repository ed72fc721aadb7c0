//go:build !js

package render

// tab keeps a match going in a hidden browser tab. A desktop has none.
type tab struct{}

func (*tab) enter()               {}
func (*tab) leave()               {}
func (*tab) follow(*Runner, bool) {}
