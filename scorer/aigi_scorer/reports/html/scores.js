function showOverall(score) {
  const ring = { cx: 66, cy: 66, r: 58, fill: "none", "stroke-width": 10 };
  const arc = {
    ...ring,
    class: band(score),
    stroke: "currentColor",
    pathLength: 100,
    "stroke-dasharray": `${score ?? 0} 100`,
    transform: "rotate(-90 66 66)",
  };
  const dial = shape("svg", { viewBox: "0 0 132 132", role: "img", "aria-label": `Overall ${figure(score)}` });
  dial.append(
    shape("circle", { ...ring, class: "track" }),
    shape("circle", arc),
    shape("text", { x: 66, y: 72, class: "figure" }, figure(score)),
    shape("text", { x: 66, y: 92 }, "overall"),
  );
  byId("overall").append(dial);
}

function dimensionCard(name) {
  const score = data.scores[name];
  const level = element("div");
  level.style.width = `${score ?? 0}%`;
  const meter = element("div", { class: "meter" }, level);
  return element("div", { class: band(score) }, quiet(name), element("strong", {}, figure(score)), meter);
}

function showTheme() {
  const root = document.documentElement;
  const use = (theme) => {
    root.dataset.theme = theme;
    byId("theme").textContent = theme === "dark" ? "Light" : "Dark";
  };
  use(matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
  byId("theme").addEventListener("click", () => use(root.dataset.theme === "dark" ? "light" : "dark"));
}

function showScores() {
  document.title = `${data.title} \u2013 aigi-scorer`;
  byId("title").textContent = data.title;
  filled(byId("verdict"), { class: data.mood }, [data.verdict]);
  showOverall(data.scores.overall);
  byId("dimensions").append(...DIMENSIONS.map(dimensionCard));
  byId("notes").append(...data.notes.map((note) => element("p", {}, note)));
  showTheme();
}
