// Draws the page from the JSON of `opdock ops`. All of its text goes in as text nodes.
"use strict";

const data = JSON.parse(document.getElementById("data").textContent);
const filters = document.getElementById("filters");

const MEANINGS = {
  native: "has a kernel there, or needs none",
  composed: "made of other ops that stay there",
  fallback: "runs on the CPU, with copies both ways",
  documented: "listed by MindSpore 2.6; not run, and not opdock",
  unstated: "MindSpore names no platform",
  none: "does not run, or is not listed",
};
const AVAILABILITIES = {
  available: "available where this page was made",
  declared: "declared by a manifest",
  unavailable: "declared, and unavailable where this page was made",
};

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

function distinct(items) {
  return [...new Set(items)];
}

// Documentation names no dtypes, so its routes stand for all.
function routesOf(op, platform, dtype) {
  const routes = op.platforms[platform.name]?.routes ?? [];
  return routes.filter((route) => !dtype || !route.dtypes.length || route.dtypes.includes(dtype));
}

function chart(platform, ops, dtype) {
  const hows = ops.map((op) => routesOf(op, platform, dtype)[0]?.how);
  const counts = Object.keys(MEANINGS)
    .map((how) => [how, hows.filter((each) => each === how).length])
    .filter(([, count]) => count > 0);
  const parts = counts.map(([how, count]) => {
    const part = element("span", how);
    part.style.flexGrow = count;
    return part;
  });
  return element(
    "figure", "",
    element("h2", "", platform.name),
    element("small", "", AVAILABILITIES[platform.availability] ?? platform.availability),
    element("div", "bar", ...parts),
    element("figcaption", "", ...counts.map(([how, count]) => element("span", how, `${count} ${how}`))),
  );
}

function routeView(route) {
  const notes = route.conditions.map((condition) => `if ${condition}`);
  if (route.missing.length) {
    notes.unshift(`lacks ${route.missing.join(", ")}`);
  }
  const view = element(
    "div", `route ${route.how}`,
    element("span", "how", route.how),
    element("span", "dtypes", route.dtypes_in_short),
    ...notes.map((note) => element("small", "", note)),
    ...route.warnings.map((warning) => element("small", "warning", warning)),
  );
  view.title = route.plugins.length ? `Kernels of ${route.plugins.join(", ")}` : "";
  return view;
}

function row(op, platforms, dtype) {
  const status = op.status === "stable" ? [] : [element("span", "status", op.status)];
  const shapes = `Dynamic shapes: ${op.dynamic_shapes}${op.data_dependent ? "; a size depends on data" : ""}`;
  const details = element(
    "details", "",
    element("summary", "", op.name, ...status),
    element("code", "", op.signature),
    element("small", "", `Group: ${op.group}. ${shapes}.`),
  );
  return element(
    "tr", "",
    element("td", "", details, element("small", "", op.summary)),
    ...platforms.map((platform) => element("td", "", ...routesOf(op, platform, dtype).map(routeView))),
  );
}

function isShown(op, routes, { search, show }) {
  const warnings = routes.flatMap((route) => route.warnings);
  const passes = {
    missing: routes.some((route) => route.how === "fallback" || route.how === "none"),
    conditions: routes.some((route) => route.conditions.length > 0),
    warnings: warnings.length > 0,
    unstable: op.status !== "stable",
  };
  const haystack = [op.name, op.summary, ...warnings].join("\n").toLowerCase();
  const words = search.toLowerCase().split(/\s+/);
  return routes.length > 0 && (passes[show] ?? true) && words.every((word) => haystack.includes(word));
}

function draw() {
  const chosen = Object.fromEntries(new FormData(filters));
  const platforms = data.platforms.filter(({ name }) => !chosen.platform || name === chosen.platform);
  const inGroup = data.ops.filter(({ group }) => !chosen.group || `${group}/`.startsWith(`${chosen.group}/`));
  const shown = inGroup.filter((op) =>
    isShown(op, platforms.flatMap((platform) => routesOf(op, platform, chosen.dtype)), chosen));
  const fill = (id, children) => document.getElementById(id).replaceChildren(...children);
  fill("charts", platforms.map((platform) => chart(platform, inGroup, chosen.dtype)));
  fill("heads", [
    element("th", "", "Op"),
    ...platforms.map(({ name, availability }) => element("th", "", name, element("small", "", availability))),
  ]);
  fill("rows", shown.map((op) => row(op, platforms, chosen.dtype)));
  fill("count", [`${shown.length} of ${data.ops.length} ops`]);
}

function start() {
  const routes = data.ops.flatMap((op) => Object.values(op.platforms).flatMap((cell) => cell.routes));
  const offer = (name, values) => filters.elements[name].append(...values.map((value) => new Option(value, value)));
  offer("group", distinct(data.ops.flatMap(({ group }) => [group.split("/")[0], group])).sort());
  offer("platform", data.platforms.map(({ name }) => name));
  offer("dtype", distinct(routes.flatMap((route) => route.dtypes)));
  const used = Object.entries(MEANINGS).filter(([how]) => routes.some((route) => route.how === how));
  document.getElementById("legend").append(
    ...used.map(([how, meaning]) => element("div", how, element("dt", "how", how), element("dd", "", meaning))));
  document.getElementById("subtitle").textContent = `opdock ${data.version}, from its plugins' manifests`;
  filters.addEventListener("input", draw);
  filters.addEventListener("submit", (event) => event.preventDefault());
  draw();
}

start();
