// What the browser halves of the explorer and the workbench share: sending messages, drawing the
// scenes that come back, panning, zooming and painting. _board.py describes the messages.

function addElement(tag, parent, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

function addLabelled(tag, parent, text, properties = {}) {
  return addElement(tag, addElement("label", parent, { textContent: text }), { name: text, ...properties });
}

function fillMenu(select, names) {
  select.replaceChildren();
  for (const name of names) addElement("option", select, { textContent: name });
  return select;
}

const addMenu = (parent, text, names) => fillMenu(addLabelled("select", parent, text), names);

// Writing the same text again would make the browser lay the page out, and end a selection.
function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

const MAX_IN_FLIGHT = 3; // messages that may be waiting for a reply from Python

// Returns a function send(message, merge). While too many messages are unanswered, new ones are
// queued. If the last in the queue has the same type and `gesture`, merge(older, newer) replaces it.
// So a slow kernel skips positions instead of falling behind the mouse. A message with an `id` of 0
// is one that gets no reply.
function makeSender(model) {
  const queue = [];
  const inFlight = [];
  function next() {
    while (inFlight.length < MAX_IN_FLIGHT && queue.length) {
      const message = { id: Math.random(), ...queue.shift() };
      if (message.id) inFlight.push(message.id);
      model.send(message);
    }
  }
  model.on("change:_scene", () => {
    inFlight.splice(0, inFlight.indexOf(model.get("_scene").reply_to) + 1);
    next();
  });
  return (message, merge) => {
    const last = queue.at(-1);
    const merges = merge && last?.type === message.type && last.gesture === message.gesture;
    queue.push(merges ? merge(queue.pop(), message) : message);
    next();
  };
}

const keepNewer = (older, newer) => newer;

const MAX_WAITING = 2; // scenes that have arrived and are not drawn yet
const MIN_SCALE_FOR_A_GRID = 8;
const PLATE_HEIGHT = 20; // behind a line of text, in screen pixels

// Carries out a scene's drawing commands. Their places are in the level's pixels, and their line
// widths in the screen's.
function drawScene(context, scene, pictures, density) {
  const { width, height } = context.canvas;
  const scale = scene.scale * density;
  const screenX = (x) => (x - scene.corner[0]) * scale;
  const screenY = (y) => (y - scene.corner[1]) * scale;
  function stroke(color, lineWidth, dashed) {
    Object.assign(context, { strokeStyle: color, lineWidth: lineWidth * density, lineJoin: "round" });
    context.setLineDash(dashed ? [4 * density, 3 * density] : []);
    context.stroke();
  }
  // Over a wider white line, so that it shows on the level as well as off it.
  function strokeClearly(color, lineWidth, dashed) {
    stroke("white", lineWidth + 1.5, false);
    stroke(color, lineWidth, dashed);
  }
  function trace(points) {
    for (let i = 0; i < points.length; i += 2) context.lineTo(screenX(points[i]), screenY(points[i + 1]));
  }
  function frame(color, [left, top, right, bottom], dashed) {
    context.roundRect(screenX(left), screenY(top), (right - left) * scale, (bottom - top) * scale, 3);
    strokeClearly(color, 1.5, dashed);
  }
  // Text stands on a plate, so that it can be read over any picture. `place` is given the plate's
  // width, and returns its top left.
  function write(text, color, place) {
    context.font = `600 ${12 * density}px system-ui, sans-serif`;
    const across = context.measureText(text).width + 12 * density;
    const [left, top] = place(across);
    context.fillStyle = color;
    context.fillRect(left, top, across, PLATE_HEIGHT * density);
    context.fillStyle = "white";
    context.fillText(text, left + 6 * density, top + 14 * density);
  }
  let captions = 0;
  // All but the first two draw a Mark of _board.py.
  const commands = {
    picture(number, x, y, across, down) {
      const picture = pictures.get(number);
      if (!picture) return;
      // Neighbouring tiles round their common edge alike, so no seam shows.
      const [left, top] = [Math.round(screenX(x)), Math.round(screenY(y))];
      const size = [Math.round(screenX(x + across)) - left, Math.round(screenY(y + down)) - top];
      context.imageSmoothingEnabled = size[0] < picture.width; // so that thin walls stay visible
      context.drawImage(picture, left, top, ...size.map((side) => Math.max(side, 1)));
    },
    grid() {
      if (scene.scale < MIN_SCALE_FOR_A_GRID) return;
      for (let x = screenX(Math.ceil(scene.corner[0])); x < width; x += scale) context.rect(x + 0.5, 0, 0, height);
      for (let y = screenY(Math.ceil(scene.corner[1])); y < height; y += scale) context.rect(0, y + 0.5, width, 0);
      stroke("#9aa1ad50", 1, false);
    },
    line(color, points) {
      trace(points);
      stroke(color, 2, false);
    },
    dashes(color, points) {
      trace(points);
      stroke(color, 1.5, true);
    },
    // Its text goes in the corner, where it hides neither the arc nor the player.
    arc(color, points, text) {
      trace(points);
      strokeClearly(color, 2, true);
      write(text, color, () => [4 * density, (4 + captions++ * (PLATE_HEIGHT + 2)) * density]);
    },
    frame: (color, corners) => frame(color, corners, false),
    dashed_frame: (color, corners) => frame(color, corners, true),
    pixel(color, [x, y]) {
      if (x === undefined) return;
      const side = Math.max(scale, 5 * density);
      context.rect(screenX(x) - side / 2, screenY(y) - side / 2, side, side);
      stroke("white", 2, false);
      context.fillStyle = color;
      context.fill();
    },
    ring(color, [x, y], text) {
      [x, y] = [screenX(x), screenY(y)];
      if (x < 0 || x > width) return;
      context.arc(x, y, 11 * density, 0, 2 * Math.PI);
      strokeClearly(color, 2.5, false);
      const top = y - (PLATE_HEIGHT + 14) * density;
      write(text, color, (across) => [Math.max(0, Math.min(x - across / 2, width - across)), top]);
    },
  };
  for (const [name, ...values] of JSON.parse(scene.draw ?? "[]")) {
    context.beginPath();
    commands[name](...values);
  }
}

// Adds the menus for the mouse and the zoom buttons to `toolbar`, and the canvas and its legend to
// `root`. `ownTool` is the name of the widget's own use of the mouse. For a press at a point of the
// level, `grab(point)` returns the function to call with each point of the drag.
// `show(scene)` is called after each scene is drawn.
function addBoard({ model, root, toolbar, ownTool, grab, show }) {
  const send = makeSender(model);
  // JupyterLab cancels what the arrow keys would do to a slider.
  root.onkeydown = (event) => {
    const steps = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 }[event.key];
    if (event.target.type !== "range" || !steps) return;
    event.preventDefault();
    event.stopPropagation();
    event.target.stepUp(steps);
    event.target.dispatchEvent(new Event("input"));
  };
  const { size, layers, tiles } = model.get("_controls");
  const tool = addMenu(toolbar, "mouse", layers.length ? [ownTool, "paint", "erase", "pan"] : [ownTool, "pan"]);
  const layer = addMenu(toolbar, "layer", layers);
  const brush = addMenu(toolbar, "brush", tiles ? ["tile", "round"] : ["round"]);
  tool.oninput = () => {
    for (const menu of [layer, brush]) menu.parentElement.hidden = !["paint", "erase"].includes(tool.value);
  };
  tool.oninput();
  function addButton(parent, textContent, message) {
    return addElement("button", parent, { textContent, onclick: () => send(message) });
  }
  addButton(toolbar, "zoom in", { type: "zoom", zoom: 1 });
  addButton(toolbar, "zoom out", { type: "zoom", zoom: -1 });
  addButton(toolbar, "fit the level", { type: "fit", level: true });
  const density = Math.ceil(window.devicePixelRatio);
  const canvas = addElement("canvas", root, { width: size[0] * density, height: size[1] * density });
  canvas.style.width = `${size[0]}px`;
  // Drawing on the CPU is quick enough everywhere, and the quicker way where there is no GPU.
  const context = canvas.getContext("2d", { alpha: false, willReadFrequently: true });
  const legend = addElement("div", root);

  const pictures = new Map();
  let scene = null; // the one that is shown
  let decoding = Promise.resolve();
  const waiting = []; // Scenes arrive unevenly. Drawing one at each refresh keeps motion smooth.
  let drawRequest = 0;
  function nextScene() {
    scene = waiting.shift();
    for (const number of scene.dropped) {
      pictures.get(number)?.close();
      pictures.delete(number);
    }
  }
  function draw() {
    nextScene();
    drawRequest = waiting.length && requestAnimationFrame(draw);
    drawScene(context, scene, pictures, density);
    const entries = JSON.stringify(scene.legend ?? []);
    if (legend.dataset.entries !== entries) {
      legend.dataset.entries = entries;
      legend.replaceChildren();
      for (const [name, color] of scene.legend ?? []) {
        const entry = addElement("span", legend);
        addElement("i", entry).style.background = color;
        entry.append(name);
      }
    }
    show(scene);
  }
  function receive() {
    const sent = model.get("_scene");
    if (sent.source) navigator.clipboard?.writeText(sent.source).catch(() => {});
    const decode = async ([number, png]) => [Number(number), await createImageBitmap(new Blob([png]))];
    const added = Promise.all(Object.entries(sent.added).map(decode));
    decoding = decoding.then(async () => {
      for (const [number, picture] of await added) pictures.set(number, picture);
      if (waiting.push(sent) > MAX_WAITING) nextScene();
      drawRequest ||= requestAnimationFrame(draw);
    });
  }
  model.on("change:_scene", receive);
  receive();
  send({ type: "hello" });

  const toLevel = (at) => at.map((side, i) => scene.corner[i] + side / scene.scale);
  const mouse = (event) => [event.offsetX, event.offsetY].map((at) => (at * size[0]) / canvas.clientWidth);
  canvas.onpointerdown = (down) => {
    if (!scene || down.button) return;
    const grabbed = toLevel(mouse(down));
    const gesture = Math.random();
    const own = tool.value === ownTool && grab(grabbed, scene);
    const paint = { solid: tool.value === "paint", layer: layer.selectedIndex, tiles: brush.value === "tile" };
    let from = grabbed;
    canvas.onpointermove = (event) => {
      const at = mouse(event);
      const point = toLevel(at);
      if (tool.value === ownTool) own?.(point);
      else if (tool.value === "pan") send({ type: "view", zoom: 0, at, point: grabbed, gesture }, keepNewer);
      else send({ type: "paint", ...paint, from, point, gesture }, (older, newer) => ({ ...newer, from: older.from }));
      from = point;
    };
    canvas.setPointerCapture(down.pointerId);
    canvas.onpointermove(down);
  };
  canvas.onlostpointercapture = () => (canvas.onpointermove = null);
  let turned = 0; // A touchpad sends many small turns of the wheel, which add up to a step.
  canvas.onwheel = (event) => {
    if (!scene || !event.ctrlKey) return; // The wheel alone scrolls the notebook.
    event.preventDefault();
    if (Math.abs((turned += event.deltaY)) < 30) return;
    const at = mouse(event);
    send({ type: "view", zoom: -Math.sign(turned), at, point: toLevel(at) });
    turned = 0;
  };
  return { send, addButton, canvas, tool };
}

