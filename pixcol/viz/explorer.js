// The explorer's controls. board.js comes before this, and _explorer.py does all collision work.

// anywidget calls this once for each view of the widget.
function render({ model, el }) {
  const controls = () => model.get("_controls");
  const root = addElement("div", el, { className: "pixcol-board pixcol-explorer" });
  const toolbar = addElement("div", root);
  const mode = addMenu(toolbar, "show", ["sweep", "move", "path"]);
  const collider = addMenu(toolbar, "collider", controls().colliders);
  const rules = addElement("div", root);
  const options = Object.entries(controls().options).map(([name, value]) =>
    typeof value === "boolean"
      ? addLabelled("input", rules, name, { type: "checkbox" })
      : addLabelled("input", rules, name, { type: "number", min: 0, max: controls().option_max }),
  );
  const { send, addButton } = addBoard({ model, root, toolbar, ownTool: "drag", grab, show });
  const fitCase = addButton(toolbar, "", { type: "fit", level: false });
  const hints = addElement("div", root);
  const difference = addLabelled("input", hints, "Minkowski difference", { type: "checkbox" });
  addElement("span", hints, { textContent: "Drag either frame. To zoom, hold Ctrl and turn the wheel." });
  const footer = addElement("div", root);
  const step = addLabelled("input", footer, "step", { type: "range", min: 0, className: "wide" });
  const copy = addButton(footer, "copy as a pytest scene", { type: "copy" });
  const text = addElement("pre", root, { className: "outcome" });
  const source = addElement("pre", root, { className: "source" });

  // Drags the start or the target, whichever has the nearer frame.
  function grab(grabbed, scene) {
    const handles = scene.handles.map(({ end, point, corners: [low, high] }) => {
      const centre = [0, 1].map((i) => (low[i] + high[i]) / 2 + 0.5);
      const away = centre.map((side, i) => Math.abs(grabbed[i] - side));
      // A frame that is grabbed keeps its place under the mouse. Otherwise it jumps to the mouse.
      const held = away.every((side, i) => side <= (high[i] - low[i]) / 2) ? grabbed : centre;
      return { end, offset: held.map((side, i) => point[i] + 0.5 - side), distance: Math.hypot(...away) };
    });
    const { end, offset } = handles[0].distance < handles[1].distance ? handles[0] : handles[1];
    step.blur();
    return (point) => send({ type: "drag", end, gesture: end, point: point.map((side, i) => side + offset[i]) }, keepNewer);
  }
  function show(scene) {
    step.max = scene.steps;
    if (document.activeElement !== step) step.value = scene.step;
    text.textContent = scene.text;
    setText(source, scene.source);
  }
  function showControls() {
    mode.value = controls().mode;
    collider.selectedIndex = controls().collider;
    rules.hidden = mode.value !== "move";
    difference.checked = controls().difference;
    copy.hidden = mode.value === "path";
    fitCase.textContent = `fit the ${mode.value}`;
    for (const input of options) {
      if (input.type === "checkbox") input.checked = controls().options[input.name];
      else if (input !== document.activeElement) input.value = controls().options[input.name];
    }
  }
  model.on("change:_controls", showControls);
  showControls();

  for (const control of [mode, collider, ...options]) {
    control.oninput = () => {
      if (!control.value) return;
      const read = (input) => (input.type === "checkbox" ? input.checked : Number(input.value));
      const values = Object.fromEntries(options.map((input) => [input.name, read(input)]));
      send({ type: "choose", mode: mode.value, collider: collider.selectedIndex, options: values }, keepNewer);
    };
  }
  difference.oninput = () => send({ type: "difference", shown: difference.checked });
  step.oninput = () => send({ type: "step", number: Number(step.value) }, keepNewer);
}

export default { render };
