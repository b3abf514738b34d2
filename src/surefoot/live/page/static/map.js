// The site from above, in metres. SVG's y axis points down, so every y is negated.
const svg = document.getElementById("map");
const zoom = document.getElementById("zoom");
const FOLLOW_M = 16;
let site = null;
let whole = null;
let following = false;
let areas = new Map();
let moving = null;

zoom.addEventListener("click", () => {
  following = !following;
  zoom.textContent = following ? "Show the whole site" : "Follow the robot";
});

function shape(tag, attributes, text = "") {
  const made = document.createElementNS(svg.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.textContent = text;
  return made;
}

const outline = (rings) => rings.map((ring) => `M${ring.map(([x, y]) => `${x} ${-y}`).join("L")}Z`).join("");

function box(points) {
  const made = { left: Infinity, right: -Infinity, bottom: Infinity, top: -Infinity };
  for (const [x, y] of points) {
    made.left = Math.min(made.left, x);
    made.right = Math.max(made.right, x);
    made.bottom = Math.min(made.bottom, y);
    made.top = Math.max(made.top, y);
  }
  return made;
}

function arrow([x, y, heading], size, kind) {
  const transform = `translate(${x} ${-y}) rotate(${(-heading * 180) / Math.PI}) scale(${size})`;
  return shape("path", { class: kind, transform, d: "M1.2 0L-0.8 0.8L-0.4 0L-0.8 -0.8Z" });
}

export function drawSite(described) {
  site = described;
  whole = box([site.start, ...site.areas.flatMap((area) => area.outline)]);
  areas = new Map(site.areas.map((area) => [area.name, shape("path", { class: "area", d: outline([area.outline]) })]));
  moving = shape("g", {});
  svg.replaceChildren(
    ...areas.values(),
    shape("path", { class: "keep-out", d: outline(site.keep_out) }),
    shape("path", { class: "wall", d: outline(site.walls) }),
    moving,
  );
}

// Fits the view to the picture's own proportions, and returns it with the metres in one pixel.
function frame(pose) {
  const shown = box([[whole.left, whole.bottom], [whole.right, whole.top], ...(pose ? [pose] : [])]);
  const near = following && pose;
  const [x, y] = near ? pose : [(shown.left + shown.right) / 2, (shown.bottom + shown.top) / 2];
  const [width, height] = near ? [FOLLOW_M, FOLLOW_M] : [shown.right - shown.left + 2, shown.top - shown.bottom + 2];
  const pixel = 1.05 * Math.max(width / svg.clientWidth, height / svg.clientHeight);
  const view = { left: x - (pixel * svg.clientWidth) / 2, bottom: y - (pixel * svg.clientHeight) / 2, pixel };
  const size = [pixel * svg.clientWidth, pixel * svg.clientHeight];
  svg.setAttribute("viewBox", `${view.left} ${-view.bottom - size[1]} ${size[0]} ${size[1]}`);
  return view;
}

export function drawRobot(guard) {
  const pose = guard.pose?.includes(null) ? null : guard.pose;
  const { left, bottom, pixel } = frame(pose);
  const label = (x, y, text) => shape("text", { transform: `translate(${x} ${-y}) scale(${pixel})`, "font-size": 14 }, text);
  const parts = [arrow(site.start, 10 * pixel, "start")];
  for (const area of site.areas) {
    areas.get(area.name).classList.toggle("refused", Object.hasOwn(guard.refused, area.name));
    const edges = box(area.outline);
    const fits = edges.right - edges.left > 8 * pixel * area.name.length;
    if (fits) parts.push(label((edges.left + edges.right) / 2, edges.top - 18 * pixel, area.name));
  }
  const scale = 10 ** Math.floor(Math.log10(200 * pixel));
  const [x, y] = [left + 30 * pixel, bottom + 14 * pixel];
  parts.push(shape("path", { class: "scale", d: `M${x} ${-y}h${scale}` }), label(x + scale / 2, y + 8 * pixel, `${scale} m`));
  for (const [cx, cy, radius] of guard.people) {
    parts.push(shape("circle", { class: "person", cx, cy: -cy, r: Math.max(radius, 7 * pixel) }));
  }
  if (pose) {
    parts.push(shape("circle", { class: "doubt", cx: pose[0], cy: -pose[1], r: 3 * guard.position.sigma_m }));
    parts.push(arrow(pose, Math.max(0.3, 11 * pixel), "robot"));
  }
  moving.replaceChildren(...parts);
}
