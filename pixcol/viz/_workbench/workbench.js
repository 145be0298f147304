// The workbench's controls. board.js comes before this, and the game runs in Python.

// By place on the keyboard, so that they work in any layout.
const KEYS = {
  ArrowLeft: "left", ArrowRight: "right", ArrowUp: "up", ArrowDown: "down",
  KeyA: "left", KeyD: "right", KeyW: "up", KeyS: "down",
  KeyZ: "z", Space: "z", KeyX: "x", KeyC: "c",
};
const MAX_FRAMES_BEHIND = 6; // A game that cannot keep up slows down, rather than lag more.
const POLL_MILLISECONDS = 250;

// Calls `tick(count)` with the number of the game's frames that are due, between start() and stop().
function makeClock(fps, tick) {
  let request = 0;
  let last, due;
  function onFrame(now) {
    request = requestAnimationFrame(onFrame);
    due = Math.min(due + ((now - (last ?? now)) * fps) / 1000, MAX_FRAMES_BEHIND);
    last = now;
    // Rounding keeps to one frame for each refresh, though the refreshes' times vary a little.
    const count = Math.round(due);
    due -= count;
    if (count > 0) tick(count);
  }
  return {
    start() {
      if (!request) [last, due, request] = [null, 1, requestAnimationFrame(onFrame)];
    },
    stop() {
      cancelAnimationFrame(request);
      request = 0;
    },
  };
}

function addSlider(parent, { name, value, min, max, step }, change) {
  const row = addElement("span", parent);
  const range = addLabelled("input", row, name, { type: "range", min, max, step, value });
  const number = addElement("input", row, { type: "number", step: "any", value, ariaLabel: `value of ${name}` });
  function show(value) {
    // A typed number may lie beyond the slider's ends, which then move.
    [range.min, range.max] = [Math.min(range.min, value), Math.max(range.max, value)];
    if (document.activeElement !== range) range.value = value;
    if (document.activeElement !== number) number.value = value;
  }
  range.oninput = () => change(Number(range.value));
  number.oninput = () => number.value && change(Number(number.value));
  return show;
}

// anywidget calls this once for each view of the widget.
function render({ model, el }) {
  const controls = () => model.get("_controls");
  const root = addElement("div", el, { className: "pixcol-board pixcol-workbench" });
  const toolbar = addElement("div", root);
  const { send, addButton, canvas, tool } = addBoard({ model, root, toolbar, ownTool: "play", grab() {}, show });
  const arcs = addLabelled("input", toolbar, "jump arcs", { type: "checkbox", checked: true });
  addElement("span", addElement("div", root), {
    textContent: "Click the picture and play with the arrows, Z or Space, X and C. R starts again, and Esc pauses.",
  });
  const transport = addElement("div", root);
  const shown = addMenu(transport, "show", []);
  const replay = addElement("button", transport, { textContent: "replay" });
  const frame = addLabelled("input", transport, "frame", { type: "range", min: 0, className: "wide" });
  const text = addElement("pre", root, { className: "outcome" });
  const sliders = addElement("div", root, { className: "sliders" });
  const showValues = controls().sliders.map((slider, index) =>
    addSlider(sliders, slider, (value) => send({ type: "set", index, value, gesture: index }, keepNewer)),
  );
  const actions = addElement("div", root);
  const playtest = addButton(actions, "playtest", { type: "playtest" });
  addButton(actions, "copy as a pytest test", { type: "copy" });
  const report = addElement("pre", root, { className: "report" });
  const source = addElement("pre", root, { className: "source" });

  let mode = "paused"; // or "playing" or "replaying"
  let run = 0; // Counts the changes of mode. A reply says to which it belongs.
  const held = new Set(); // key codes
  const tapped = new Set(); // A key that goes down and up between two frames counts for one.
  const clock = makeClock(controls().fps, (count) => {
    if (mode === "replaying") {
      const merge = (older, newer) => ({ ...newer, count: Math.min(older.count + newer.count, MAX_FRAMES_BEHIND) });
      return send({ type: "replay", count, run }, merge);
    }
    const keys = (...codes) => codes.map((code) => KEYS[code]);
    const frames = [keys(...held, ...tapped), ...Array(count - 1).fill(keys(...held))];
    tapped.clear();
    const merge = (older, newer) => ({ ...newer, frames: [...older.frames, ...newer.frames].slice(-MAX_FRAMES_BEHIND) });
    send({ type: "play", frames, run }, merge);
  });
  function setMode(wanted) {
    if (mode === wanted) return;
    [mode, run] = [wanted, run + 1];
    replay.textContent = mode === "replaying" ? "pause" : "replay";
    if (mode !== "paused") return clock.start();
    clock.stop();
    send({ type: "pause" });
  }

  // JupyterLab would take some of these keys as commands, such as X to cut the cell.
  root.dataset.lmSuppressShortcuts = "true";
  canvas.tabIndex = 0;
  canvas.onkeydown = (event) => {
    const isOurs = event.code in KEYS || event.code === "KeyR" || event.code === "Escape";
    if (!isOurs || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.repeat) return;
    if (event.code === "Escape") return setMode("paused");
    if (event.code === "KeyR") {
      setMode("paused");
      send({ type: "restart" });
      if (!held.size) return;
    } else {
      held.add(event.code);
      tapped.add(event.code);
    }
    setMode("playing");
  };
  canvas.onkeyup = (event) => held.delete(event.code);
  canvas.onblur = () => {
    held.clear();
    if (mode === "playing") setMode("paused");
  };
  // The notebook would move the focus to its cell.
  canvas.onmousedown = (event) => {
    event.preventDefault();
    event.stopPropagation();
    canvas.focus({ preventScroll: true });
    if (tool.value !== "play") setMode("paused");
  };
  replay.onclick = () => {
    if (mode === "replaying") return setMode("paused");
    if (model.get("_scene").is_last) send({ type: "seek", frame: 0 });
    setMode("replaying");
  };
  frame.oninput = () => {
    setMode("paused");
    send({ type: "seek", frame: Number(frame.value) }, keepNewer);
  };
  shown.oninput = () => {
    setMode("paused");
    send({ type: "show", index: shown.selectedIndex });
  };
  arcs.oninput = () => send({ type: "arcs", shown: arcs.checked });

  // Any reply may be the one that ends the run, though not every one is drawn.
  model.on("change:_scene", () => model.get("_scene").ends_run === run && setMode("paused"));
  function show(scene) {
    frame.max = scene.frames;
    if (document.activeElement !== frame || mode !== "paused") frame.value = scene.frame;
    setText(text, scene.text);
    if (scene.source || mode !== "paused") setText(source, scene.source);
  }
  function showControls() {
    const { choices, choice, values, searching } = controls();
    if (choices.join("\n") !== [...shown.options].map((option) => option.textContent).join("\n")) fillMenu(shown, choices);
    shown.selectedIndex = choice;
    values.forEach((value, index) => showValues[index](value));
    setText(playtest, searching ? "stop the playtest" : "playtest");
    setText(report, controls().report);
  }
  model.on("change:_controls", showControls);
  showControls();
  const poll = () => controls().searching && mode === "paused" && send({ type: "poll" }, keepNewer);
  const polling = setInterval(poll, POLL_MILLISECONDS);
  return () => {
    clock.stop();
    clearInterval(polling);
  };
}

export default { render };
