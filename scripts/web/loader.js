
// Loads game.wasm.gz behind the page's loading bar, and runs it. Go's wasm_exec.js comes before this.
(() => {
  "use strict";
  const panel = document.getElementById("loading");
  const [bar, status, reload] = ["progress", "p", "button"].map((tag) => panel.querySelector(tag));
  reload.onclick = () => location.reload();
  // A link to another match differs only in its fragment, for which a browser loads nothing.
  addEventListener("hashchange", () => location.reload());

  // Ebitengine cancels every key, so these would do nothing: reload, the developer tools, the address bar and paste.
  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey ? /^[lrv]$/i.test(event.key) : /^F(5|12)$/.test(event.key)) {
      event.preventDefault = () => {};
    }
  }, true);

  // platform.Paste finds a Ctrl+V here.
  let forgetPaste;
  addEventListener("paste", (event) => {
    globalThis.sameframePasted = event.clipboardData.getData("text");
    clearTimeout(forgetPaste);
    forgetPaste = setTimeout(() => delete globalThis.sameframePasted, 2000);
  });

  // Ebitengine reads what is down once a frame, and would miss a tap that is over
  // before then. So a release waits until a frame has seen the press, and what
  // follows waits behind it.
  const waiting = [];
  const changed = new Set();
  const nameOf = (event) => event.code ?? event.type.slice(0, 5);
  for (const type of ["keydown", "keyup", "mousedown", "mouseup", "touchstart", "touchend"]) {
    addEventListener(type, (event) => {
      if (!event.isTrusted || event.repeat || event.target.tagName !== "CANVAS") return;
      if (waiting.length === 0 && !changed.has(nameOf(event))) {
        changed.add(nameOf(event));
        return;
      }
      event.stopPropagation();
      event.preventDefault();
      waiting.push(event);
    }, true);
  }
  // A press that is let through after the focus has gone would never be released.
  addEventListener("blur", () => waiting.splice(0), true);
  const afterFrame = () => {
    changed.clear();
    while (waiting.length > 0 && !changed.has(nameOf(waiting[0]))) {
      const event = waiting.shift();
      const { code, key, button, clientX, clientY, targetTouches } = event;
      changed.add(nameOf(event));
      event.target.dispatchEvent(Object.assign(new Event(event.type), { code, key, button, clientX, clientY, targetTouches }));
    }
  };
  // Ebitengine asks for each frame through this, after it has run the one before.
  const requestFrame = requestAnimationFrame;
  globalThis.requestAnimationFrame = (frame) => requestFrame((time) => {
    frame(time);
    panel.hidden ||= reload.hidden;
    afterFrame();
  });

  async function download() {
    const response = await fetch("game.wasm.gz", { cache: "no-cache" });
    if (!response.ok) throw new Error(`game.wasm.gz: ${response.status} ${response.statusText}`);
    // Some servers send the file as an encoding of the module, and the browser has then unzipped it.
    const [head, whole] = response.body.tee();
    const reader = head.getReader();
    const zipped = (await reader.read()).value?.[0] === 0x1f;
    reader.cancel();
    const counted = new TransformStream({
      transform(chunk, stream) {
        bar.value += chunk.length;
        status.textContent = `Loading ${Math.floor(100 * bar.position)}%`;
        stream.enqueue(chunk);
      },
    });
    const module = (zipped ? whole.pipeThrough(new DecompressionStream("gzip")) : whole).pipeThrough(counted);
    return new Response(module, { headers: { "Content-Type": "application/wasm" } });
  }

  async function run() {
    const go = new Go();
    const { instance } = await WebAssembly.instantiateStreaming(download(), go.importObject);
    status.textContent = "Starting";
    // What the game wrote to standard error last is shown if it fails.
    let complaint = "", exitCode = 0;
    const write = fs.writeSync.bind(fs);
    fs.writeSync = (file, bytes) => {
      if (file === 2) complaint = (complaint + new TextDecoder().decode(bytes)).split("\ngoroutine ")[0].slice(-600);
      return write(file, bytes);
    };
    go.exit = (code) => { exitCode = code; };
    await go.run(instance);
    return exitCode === 0 ? "The game has ended." : `The game has stopped.\n${complaint}`;
  }

  run().catch((error) => `The game could not be loaded.\n${error.message}`).then((message) => {
    status.textContent = message;
    bar.hidden = true;
    panel.hidden = reload.hidden = false;
  });
})();
