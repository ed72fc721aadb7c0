package platform

import (
	"errors"
	"syscall/js"
	"time"
)

// downloadTime is how long the browser is given to start a download, before its data is let go.
const downloadTime = time.Minute

func download(name string, data []byte) error {
	window := js.Global()
	bytes := window.Get("Uint8Array").New(len(data))
	js.CopyBytesToJS(bytes, data)
	url := window.Get("URL").Call("createObjectURL", window.Get("Blob").New([]any{bytes}, map[string]any{"type": "application/octet-stream"}))
	time.AfterFunc(downloadTime, func() { window.Get("URL").Call("revokeObjectURL", url) })
	link := window.Get("document").Call("createElement", "a")
	link.Set("href", url)
	link.Set("download", name)
	link.Call("click")
	return nil
}

// writeClipboard copies a selection, which works on plain http too, and needs no wait.
func writeClipboard(text string) error {
	document := js.Global().Get("document")
	focused, area := document.Get("activeElement"), document.Call("createElement", "textarea")
	area.Set("value", text)
	area.Set("readOnly", true) // This keeps a phone's keyboard away.
	area.Get("style").Set("cssText", "position:fixed;top:0;opacity:0")
	document.Get("body").Call("append", area)
	area.Call("select")
	copied := document.Call("execCommand", "copy").Truthy()
	area.Call("remove")
	if focused.Truthy() {
		focused.Call("focus")
	}
	if copied {
		return nil
	}
	// Some browsers allow a copy only inside an event's handler. Their player copies it by hand.
	if js.Global().Call("prompt", "Copy this:", text).IsNull() {
		return errors.New("the browser does not allow it")
	}
	return nil
}

func readClipboard() (string, error) {
	window := js.Global()
	// The page's loader keeps the text of a Ctrl+V for a moment, which needs no permission.
	if pasted := window.Get("sameframePasted"); pasted.Type() == js.TypeString {
		return pasted.String(), nil
	}
	if clipboard := window.Get("navigator").Get("clipboard"); clipboard.Truthy() && clipboard.Get("readText").Truthy() {
		// A refusal is an error object.
		if text := settled(clipboard.Call("readText")); text.Type() == js.TypeString {
			return text.String(), nil
		}
	}
	if text := window.Call("prompt", "Paste here:"); !text.IsNull() {
		return text.String(), nil
	}
	return "", nil
}

// settled waits for a promise, and returns its value or its reason.
func settled(promise js.Value) js.Value {
	result := make(chan js.Value, 1)
	done := js.FuncOf(func(_ js.Value, args []js.Value) any {
		result <- args[0]
		return nil
	})
	defer done.Release()
	promise.Call("then", done, done)
	return <-result
}
