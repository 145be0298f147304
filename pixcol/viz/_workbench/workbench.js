// The workbench's controls. board.js comes before this, and the game runs in Python.

// By place on the keyboard, so that they work in any layout.
const KEYS = {
  ArrowLeft: "left", ArrowRight: "right", ArrowUp: "up", ArrowDown: "down",
  KeyA: "left", KeyD: "right", KeyW: "up", KeyS: "down",
  KeyZ: "z", Space: "z", KeyX: "x", KeyC: "c",
};
// JupyterLab shows the kernel as busy and then idle for each message to it, which can cost a frame.
const REPORTS_A_SECOND = 1; // of how far the page has got
const POLL_MILLISECONDS = 250; // between requests for a playtest's progress
const STATUS_MILLISECONDS = 200;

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

  let mode = "pause"; // or "play" or "replay"
  let run = 0; // Counts the changes of mode. The scene that ends a run says which.
  let seen = 0; // the kernel's tick, as last reported
  const held = new Set(); // key codes
  function sendRun() {
    seen = model.get("_scene").tick;
    send({ type: "run", id: 0, mode, run, seen, keys: [...held].map((code) => KEYS[code]) });
  }
  function setMode(wanted) {
    if (mode === wanted) return;
    [mode, run] = [wanted, run + 1];
    replay.textContent = mode === "replay" ? "pause" : "replay";
    if (mode === "pause") send({ type: "pause" });
    else sendRun();
  }
  // Not every scene is drawn, so `show` would miss some.
  model.on("change:_scene", () => {
    const scene = model.get("_scene");
    if (scene.source || mode !== "pause") setText(source, scene.source);
    if (scene.ends_run === run) setMode("pause");
    if (mode !== "pause" && scene.tick - seen >= controls().fps / REPORTS_A_SECOND) sendRun();
  });

  // JupyterLab would take some of these keys as commands, such as X to cut the cell.
  root.dataset.lmSuppressShortcuts = "true";
  canvas.tabIndex = 0;
  canvas.onkeydown = (event) => {
    const isOurs = event.code in KEYS || event.code === "KeyR" || event.code === "Escape";
    if (!isOurs || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.repeat) return;
    if (event.code === "Escape") return setMode("pause");
    if (event.code === "KeyR") {
      setMode("pause");
      send({ type: "restart" });
      if (!held.size) return;
    } else held.add(event.code);
    if (mode === "play") sendRun();
    setMode("play");
  };
  canvas.onkeyup = (event) => held.delete(event.code) && mode === "play" && sendRun();
  canvas.onblur = () => {
    held.clear();
    if (mode === "play") setMode("pause");
  };
  // The notebook would move the focus to its cell.
  canvas.onmousedown = (event) => {
    event.preventDefault();
    event.stopPropagation();
    canvas.focus({ preventScroll: true });
    if (tool.value !== "play") setMode("pause");
  };
  replay.onclick = () => {
    if (mode === "replay") return setMode("pause");
    if (model.get("_scene").is_last) send({ type: "seek", frame: 0 });
    setMode("replay");
  };
  frame.oninput = () => {
    setMode("pause");
    send({ type: "seek", frame: Number(frame.value) }, keepNewer);
  };
  shown.oninput = () => {
    setMode("pause");
    send({ type: "show", index: shown.selectedIndex });
  };
  arcs.oninput = () => send({ type: "arcs", shown: arcs.checked });

  let lastShown = 0;
  function show(scene) {
    // Laying the page out for each frame would cost more than drawing it.
    if (mode !== "pause" && performance.now() - lastShown < STATUS_MILLISECONDS) return;
    lastShown = performance.now();
    frame.max = scene.frames;
    if (document.activeElement !== frame || mode !== "pause") frame.value = scene.frame;
    setText(text, scene.text);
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
  const poll = () => controls().searching && mode === "pause" && send({ type: "poll" }, keepNewer);
  const polling = setInterval(poll, POLL_MILLISECONDS);
  return () => clearInterval(polling);
}

export default { render };
