// Text from the scored code only ever becomes a text node.
const data = JSON.parse(document.getElementById("data").textContent);
const DIMENSIONS = ["complexity", "coverage", "performance", "correctness", "security"];
const SEVERITIES = ["low", "medium", "high", "critical"];

const byId = (id) => document.getElementById(id);
const figure = (score) => (score === null ? "\u2013" : score.toFixed(1));
const signed = (change, places) => (change > 0 ? "+" : "") + change.toFixed(places);
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

function band(score) {
  if (score === null) return "none";
  if (score >= 90) return "good";
  return score >= 70 ? "fair" : "poor";
}

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

function element(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

function shape(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

const quiet = (...children) => element("p", { class: "quiet" }, ...children);
const chip = (text, kind) => element("span", { class: `chip ${kind}` }, text);
const withCode = (text) => text.split("`").map((part, n) => (n % 2 ? element("code", {}, part) : part));
