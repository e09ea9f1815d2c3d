const STEPS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };
const sizeOf = (file) => file.substance + 2;
const totalSize = (files) => files.reduce((sum, file) => sum + sizeOf(file), 0);

// Halve the files by size and the box along its longer side, until each file has a box.
function boxesFor(files, [x, y, width, height]) {
  if (files.length === 1) return [[x, y, width, height]];
  const total = totalSize(files);
  let [count, taken] = [1, sizeOf(files[0])];
  while (count < files.length - 1 && taken + sizeOf(files[count]) / 2 < total / 2) {
    taken += sizeOf(files[count++]);
  }
  const [across, down] = [(width * taken) / total, (height * taken) / total];
  // Names are wider than they are tall.
  const halves =
    width > 1.5 * height
      ? [[x, y, across, height], [x + across, y, width - across, height]]
      : [[x, y, width, down], [x, y + down, width, height - down]];
  return [...boxesFor(files.slice(0, count), halves[0]), ...boxesFor(files.slice(count), halves[1])];
}

function shadeOf(score) {
  const share = Math.max(0, (score - 60) / 40);
  return `oklch(${68 + 18 * share}% ${0.17 - 0.07 * share} ${25 + 140 * share})`;
}

function tileFor(file, box, [width, height]) {
  const name = file.name ?? file.path;
  const tile = element("button", { type: "button", tabindex: -1, "aria-label": `${name}: ${figure(file.overall)}` });
  const [left, top, across, down] = box.map((length, n) => `${(100 * length) / (n % 2 ? height : width)}%`);
  Object.assign(tile.style, { left, top, width: across, height: down, background: shadeOf(file.overall) });
  if (box[2] > 48 && box[3] > 40) tile.append(element("span", {}, `${name.split("/").pop()}\n${figure(file.overall)}`));
  tile.addEventListener("click", () => openSource(file.path));
  return tile;
}

function moveInMap(event) {
  const tiles = [...byId("map").children];
  const ends = { Home: 0, End: tiles.length - 1 };
  const next = tiles[ends[event.key] ?? tiles.indexOf(event.target) + STEPS[event.key]];
  if (!next) return;
  event.preventDefault();
  [event.target.tabIndex, next.tabIndex] = [-1, 0];
  next.focus();
}

function showMap() {
  const map = byId("map");
  const files = [...data.files].sort((a, b) => sizeOf(b) - sizeOf(a));
  byId("files").hidden = !files.length;
  if (!files.length) return;
  const size = [1100, Math.min(520, 90 + 30 * Math.sqrt(files.length))];
  map.style.height = `${size[1]}px`;
  boxesFor(files, [0, 0, ...size]).forEach((box, n) => map.append(tileFor(files[n], box, size)));
  map.firstChild.tabIndex = 0;
  map.addEventListener("keydown", moveInMap);
  for (const kind of ["mouseover", "focusin"]) {
    map.addEventListener(kind, (event) => {
      byId("pointed").textContent = event.target.closest("[aria-label]").getAttribute("aria-label");
    });
  }
}
