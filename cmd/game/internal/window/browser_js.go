package window

import "syscall/js"

func windowSize() (width, height int) {
	return js.Global().Get("innerWidth").Int(), js.Global().Get("innerHeight").Int()
}

func hasTouchScreen() bool {
	return js.Global().Call("matchMedia", "(pointer: coarse)").Get("matches").Bool()
}

// askBeforeClosing has the browser ask before the tab closes in a match.
func askBeforeClosing(atStake func() bool) {
	js.Global().Call("addEventListener", "beforeunload", js.FuncOf(func(_ js.Value, args []js.Value) any {
		if atStake() {
			args[0].Call("preventDefault")
		}
		return nil
	}))
}

func askForText(label, value string) string {
	if text := js.Global().Call("prompt", label, value); !text.IsNull() {
		return text.String()
	}
	return value
}
