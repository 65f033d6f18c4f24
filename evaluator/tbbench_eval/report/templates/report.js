"use strict";
const PAGE_SIZE = 20;
const MAX_OPTIONS = 100;
const FILTERS = ["file", "task", "outcome", "reason"];
const FIELDS = {
  question: "Question", prediction: "Answer", reading: "Reading",
  reason: "Reason", evidence: "Rests on", answer: "Truth",
};

const byId = (id) => document.getElementById(id);
const samples = JSON.parse(byId("samples").textContent);
const pictures = JSON.parse(byId("frames").textContent);
let matching = [];
let start = 0;

// Children are appended as nodes or as text, so a model's words never become markup.
function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function card(sample) {
  const origin = [sample.task, byId("file").hidden ? "" : sample.file].filter(Boolean);
  const frames = (pictures[sample.row] ?? []).map((data, index) =>
    element("img", { src: `data:image/jpeg;base64,${data}`, alt: `frame ${index + 1}` }));
  const fields = Object.entries(FIELDS).filter(([key]) => sample[key]).flatMap(([key, title]) =>
    [element("dt", {}, title), element("dd", { className: key }, sample[key])]);
  return element("article", { className: sample.outcome },
    element("b", { className: "outcome" }, sample.outcome),
    element("code", {}, sample.id),
    element("span", { className: "muted" }, ["", ...origin].join(" · ")),
    element("div", { className: "frames" }, ...frames),
    element("dl", {}, ...fields));
}

function show(from) {
  start = from;
  const page = matching.slice(start, start + PAGE_SIZE);
  byId("list").replaceChildren(...page.map(card));
  byId("count").textContent = page.length
    ? `${start + 1}-${start + page.length} of ${matching.length}` : "no samples";
  byId("previous").disabled = start === 0;
  byId("next").disabled = start + PAGE_SIZE >= matching.length;
}

function filter() {
  const chosen = FILTERS.map((key) => [key, byId(key).value]).filter(([, value]) => value);
  const words = byId("search").value.toLowerCase();
  matching = samples.filter((sample) => chosen.every(([key, value]) => sample[key] === value)
    && (!words || ["id", ...Object.keys(FIELDS)].some((key) => sample[key].toLowerCase().includes(words))));
  show(0);
}

function turn(pages) {
  show(start + pages * PAGE_SIZE);
  byId("samples-title").scrollIntoView();
}

samples.sort((a, b) => (b.row in pictures) - (a.row in pictures) || a.row - b.row);
for (const key of FILTERS) {
  const values = [...new Set(samples.map((sample) => sample[key]).filter(Boolean))];
  byId(key).hidden = values.length < 2 || values.length > MAX_OPTIONS;
  byId(key).append(...values.slice(0, MAX_OPTIONS).map((value) => element("option", { value }, value)));
}
byId("filters").addEventListener("input", filter);
byId("previous").addEventListener("click", () => turn(-1));
byId("next").addEventListener("click", () => turn(1));
filter();
