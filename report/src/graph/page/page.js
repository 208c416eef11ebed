// The page of `headwater graph --format html`. Users' text only ever becomes a text node.

/**
 * @typedef {{path: string, severity: string, rule: string, line: number, message: string}} Finding
 * @typedef {{key: string, title: string, class: string, id?: string,
 *   kind?: string, state?: string, summary?: string}} Item
 * @typedef {{from: number, to: number, relation: string, suspect: boolean}} Edge
 * @typedef {{path: string, files: number, governed: number}} Folder
 * @typedef {{path: string, line: number, target: string}} Entry
 * @typedef {{scope: string[], files: number, governed: number, folders: Folder[],
 *   ungoverned: string[], suspect: Entry[], unstamped: Entry[]}} Coverage
 * @typedef {{item: Item, edge: Edge}} Neighbour
 * @typedef {Node | string} Child
 */

const LIST_STEP = 100;
const SEVERITIES = ["error", "warning", "note"];
const PER_SIDE = 12;
const BOX = { width: 230, height: 40, pitch: 48, gap: 150, margin: 14 };
/** @type {Record<string, string>} */
const MARKS = {
  initial: "◐", live: "●", terminal: "■", stateless: "○", files: "◆", unresolved: "?",
  error: "✕", warning: "▲", note: "ⓘ",
};

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const search = /** @type {HTMLInputElement} */ (byId("search"));
const troubled = /** @type {HTMLInputElement} */ (byId("troubled"));
const [main, results] = [byId("main"), byId("results")];

/** @type {{name: string, nodes: Item[], edges: Edge[], focus: number[], coverage: Coverage,
 *   findings: Finding[], governors: Record<string, string[]>}} */
const { name, nodes, edges, focus, coverage, findings, governors } = JSON.parse(byId("data").textContent ?? "");
findings.sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
const findingsAt = group(findings, (it) => it.path);
const incoming = group(edges, (it) => nodes[it.to].key);
const outgoing = group(edges, (it) => nodes[it.from].key);
const subfolders = group(coverage.folders, (it) => parentOf(it.path));
const ungoverned = group(coverage.ungoverned, parentOf);

/** @template T @param {T[]} items @param {(item: T) => string} keyOf */
function group(items, keyOf) {
  /** @type {Map<string, T[]>} */
  const groups = new Map();
  for (const item of items) {
    const members = groups.get(keyOf(item)) ?? [];
    members.push(item);
    groups.set(keyOf(item), members);
  }
  return groups;
}

/** @param {string} path */
function parentOf(path) {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

/** @param {string} namespace */
function builder(namespace) {
  /** @param {string} tag @param {Record<string, string | number>} attributes @param {Child[]} children */
  return (tag, attributes = {}, ...children) => {
    const element = document.createElementNS(namespace, tag);
    for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, `${value}`);
    element.append(...children);
    return element;
  };
}
const html = builder("http://www.w3.org/1999/xhtml");
const svg = builder("http://www.w3.org/2000/svg");

/** @param {string} key */
const href = (key) => `#${encodeURIComponent(key).replaceAll("%2F", "/")}`;
/** @param {string} kind @param {string | number} text */
const mark = (kind, text = "") => html("span", { class: `mark ${kind}` }, `${MARKS[kind]} ${text}`);
/** @param {Child[]} children */
const row = (...children) => html("div", { class: "row" }, ...children);
/** @param {Item} item @param {string} severity */
const tally = (item, severity) => (findingsAt.get(item.key) ?? []).filter((it) => it.severity === severity).length;
/** @param {Item} item */
const degree = ({ key }) => (incoming.get(key)?.length ?? 0) + (outgoing.get(key)?.length ?? 0);

/** @param {string} text @param {() => void} action */
function button(text, action) {
  const element = html("button", {}, text);
  element.addEventListener("click", action);
  return element;
}

/** A list that grows on demand. @template T @param {T[]} items @param {(item: T) => Element} draw @returns {Element[]} */
function list(items, draw, step = LIST_STEP) {
  const shown = items.slice(0, step).map(draw);
  if (items.length <= step) return shown;
  const more = button(`Show more (${items.length - step} left)`, () => {
    const next = list(items.slice(step), draw);
    more.replaceWith(...next);
    /** @type {HTMLElement} */ (next[0].querySelector("a, summary") ?? next[0]).focus();
  });
  return [...shown, more];
}

/** @template T @param {string} title @param {T[]} items @param {(item: T) => Element} draw */
function section(title, items, draw) {
  return items.length ? [html("h2", {}, title), ...list(items, draw, 10)] : [];
}

/** The two lines that stand for a node. @param {Item} item */
function caption(item) {
  const counts = ["error", "warning"].filter((it) => tally(item, it));
  const details = item.kind ? [item.id ?? item.kind, item.state] : [item.class];
  return [
    html("span", {}, mark(item.class), item.title),
    html("small", {}, ...counts.map((it) => mark(it, `${tally(item, it)} `)), details.filter(Boolean).join(" · ")),
  ];
}

function legend() {
  const meanings = {
    initial: "initial state", live: "live", terminal: "terminal", stateless: "no stage",
    files: "files", unresolved: "unresolved target", error: "errors", warning: "warnings",
  };
  const keys = Object.entries(meanings).map(([kind, text]) => html("span", {}, mark(kind), text));
  return html("div", { class: "legend" }, ...keys, html("span", {}, "╌╌ suspect edge"));
}

/** @param {Item} item @param {number} x @param {number} middle */
function box(item, x, middle) {
  const frame = { x, y: middle - BOX.height / 2, width: BOX.width, height: BOX.height };
  const worst = ["error", "warning"].find((it) => tally(item, it)) ?? "none";
  return svg("a", { href: href(item.key), class: `${item.class} has-${worst}` },
    svg("title", {}, item.title), svg("rect", { ...frame, rx: 7 }), svg("foreignObject", frame, ...caption(item)));
}

/** Arrows run left to right. @param {Item} item @param {Neighbour[][]} sides */
function drawing(item, sides) {
  const step = BOX.width + BOX.gap;
  const height = Math.max(3, ...sides.map((it) => it.length)) * BOX.pitch + 2 * BOX.margin;
  const parts = sides.flatMap((side, column) => side.flatMap(({ item: other, edge }, index) => {
    const y = height / 2 + (index - (side.length - 1) / 2) * BOX.pitch;
    const x1 = BOX.margin + BOX.width + column * step;
    const x2 = x1 + BOX.gap;
    const [y1, y2] = column ? [height / 2, y] : [y, height / 2];
    const bend = column ? x1 + 35 : x2 - 35;
    return [
      svg("path", { class: edge.suspect ? "edge suspect" : "edge", d: `M${x1} ${y1}C${bend} ${y1} ${bend} ${y2} ${x2 - 7} ${y2}` }),
      svg("path", { class: "head", d: `M${x2} ${y2}l-8 -4v8z` }),
      svg("text", { x: column ? x2 - 10 : x1 + 6, y: y - 6, "text-anchor": column ? "end" : "start" },
        edge.relation + (edge.suspect ? ", suspect" : "")),
      box(other, BOX.margin + 2 * column * step, y),
    ];
  }));
  const viewBox = `0 0 ${2 * step + BOX.width + 2 * BOX.margin} ${height}`;
  return svg("svg", { viewBox, role: "group", "aria-label": "Neighbourhood" }, ...parts, box(item, BOX.margin + step, height / 2));
}

/** The drawing, and the list that takes its place on a narrow screen. @param {Item} item @param {Neighbour[][]} sides */
function bothForms(item, sides) {
  /** @param {Neighbour} it */
  const line = (it) => row(html("small", {}, it.edge.relation + (it.edge.suspect ? ", suspect" : "")),
    mark(it.item.class), html("a", { href: href(it.item.key) }, it.item.title));
  return [drawing(item, sides), html("div", { class: "sides" }, ...section("Outgoing", sides[1], line), ...section("Incoming", sides[0], line))];
}

/** @param {Finding} it */
function findingRow(it) {
  const place = it.path + (it.line ? `:${it.line}` : "");
  const link = nodes.some(({ key }) => key === it.path) ? html("a", { href: href(it.path) }, place) : place;
  return row(html("small", {}, it.rule), mark(it.severity, `${it.severity} `), link, `: ${it.message}`);
}

/** The filters stand in the address, so that a copied link has them. */
function findingsView() {
  const rows = html("div", { id: "findings" });
  const chosen = new URLSearchParams(location.hash.startsWith("#?") ? location.hash.slice(2) : "");
  const draw = () => rows.replaceChildren(...list(findings.filter((it) =>
    it.severity === (chosen.get("severity") || it.severity) && it.rule === (chosen.get("rule") || it.rule)), findingRow, 25));
  /** @param {"severity" | "rule"} key @param {string} label */
  const filter = (key, label) => {
    const options = [...new Set(findings.map((it) => it[key]))].map((it) => html("option", {}, it));
    const select = /** @type {HTMLSelectElement} */ (html("select", { "aria-label": label }, html("option", { value: "" }, `Any ${key}`), ...options));
    select.value = chosen.get(key) ?? "";
    select.addEventListener("change", () => {
      chosen.set(key, select.value);
      history.replaceState(history.state, "", `#?${chosen}`);
      draw();
    });
    return select;
  };
  draw();
  return findings.length ? [html("h2", {}, "Findings and drift"), filter("severity", "Severity"), " ", filter("rule", "Rule"), rows] : [];
}

/** A hub's neighbours come a page at a time, and can be filtered. @param {Item} item */
function neighbourhood(item) {
  const sides = [
    (incoming.get(item.key) ?? []).map((edge) => ({ edge, item: nodes[edge.from] })),
    (outgoing.get(item.key) ?? []).map((edge) => ({ edge, item: nodes[edge.to] })),
  ];
  const canvas = html("div");
  const filter = /** @type {HTMLInputElement} */ (html("input", { type: "search", placeholder: "Filter neighbours", "aria-label": "Filter neighbours" }));
  const pages = [0, 0];
  const ranges = sides.map(() => html("span", { role: "status" }));
  const draw = () => canvas.replaceChildren(...bothForms(item, sides.map((side, column) => {
    const kept = side.filter((it) => matches(it.item, filter.value, it.edge.relation));
    pages[column] = Math.max(0, Math.min(pages[column], Math.ceil(kept.length / PER_SIDE) - 1));
    const start = pages[column] * PER_SIDE;
    const shown = kept.slice(start, start + PER_SIDE);
    const range = kept.length > PER_SIDE ? `${start + 1}–${start + shown.length} of ` : "";
    ranges[column].textContent = ` ${range}${kept.length} ${column ? "outgoing" : "incoming"} `;
    return shown;
  })));
  const pagers = sides.map((side, column) => {
    /** @param {number} by */
    const turn = (by) => () => { pages[column] += by; draw(); };
    return side.length > PER_SIDE
      ? html("div", {}, button("Previous", turn(-1)), ranges[column], button("Next", turn(1)))
      : ranges[column];
  });
  filter.addEventListener("input", () => { pages.fill(0); draw(); });
  draw();
  return [html("div", { class: "pagers" }, pagers[0], degree(item) > PER_SIDE ? filter : "", pagers[1]), canvas];
}

/** @param {Item} item */
function itemView(item) {
  const facts = item.kind ? [item.id, item.kind, item.state, item.key] : [item.class];
  return [
    html("h1", {}, item.title),
    html("small", {}, mark(item.class), facts.filter(Boolean).join(" · ")),
    html("p", {}, item.summary ?? ""),
    ...neighbourhood(item),
    legend(),
    ...section("Findings and drift", findingsAt.get(item.key) ?? [], findingRow),
  ];
}

/** What a folder holds is built when it is first opened. @param {Folder} folder @returns {Element} */
function folderView({ path, files, governed }) {
  const figures = coverage.scope.length
    ? [html("meter", { value: governed, max: files }), html("small", {}, `${governed} of ${files} · ${Math.floor(100 * governed / files)}%`)]
    : [html("small", {}, `${governed} governed`)];
  const contents = () => html("div", {}, ...folderContents(path));
  if (!subfolders.has(path) && !ungoverned.has(path)) return row(...figures, `${path}/`);
  const details = html("details", {}, html("summary", { class: "row" }, ...figures, `${path}/`));
  details.addEventListener("toggle", () => details.append(contents()), { once: true });
  if (subfolders.get(parentOf(path))?.length === 1) details.setAttribute("open", "");
  return details;
}

/** @param {string} path */
function folderContents(path) {
  return [
    ...list(subfolders.get(path) ?? [], folderView, 25),
    ...list(ungoverned.get(path) ?? [], (it) => row(html("small", {}, "no governing document"), it), 10),
  ];
}

function overview() {
  /** @param {string} severity */
  const total = (severity) => findings.filter((it) => it.severity === severity && !it.rule.startsWith("drift.")).length;
  /** @param {Entry} it */
  const entry = (it) => row(html("a", { href: href(it.path) }, `${it.path}:${it.line}`), ` → ${it.target}`);
  const documents = nodes.filter((it) => it.kind);
  const tiles = {
    Documents: documents.length, Edges: edges.length, Errors: total("error"), Warnings: total("warning"),
    Drifted: findings.filter((it) => it.rule.startsWith("drift.")).length,
    [focus.length ? "Files governed in the repository" : "Files governed"]: coverage.scope.length ? `${coverage.governed} of ${coverage.files}` : coverage.governed,
  };
  const hubs = documents.filter(degree).sort((a, b) => degree(b) - degree(a));
  return [
    html("h1", {}, name),
    html("p", {}, focus.length ? `This page shows what is around ${nodes[focus[0]].title}, not the whole repository.` : ""),
    html("div", { class: "tiles" }, ...Object.entries(tiles).map(([text, value]) => html("div", {}, html("strong", {}, `${value}`), text))),
    legend(),
    ...findingsView(),
    html("h2", {}, "Coverage by folder"),
    html("small", {}, coverage.scope.length ? `Scope: ${coverage.scope.join(", ")}` : "No scope is declared. Run headwater coverage to see how to declare one."),
    ...folderContents(""),
    ...section("Suspect edges", coverage.suspect, entry),
    ...section("Unstamped edges", coverage.unstamped, entry),
    ...section("Most connected", hubs, (it) =>
      row(html("small", {}, `${degree(it)} edge${degree(it) === 1 ? "" : "s"}`), mark(it.class), html("a", { href: href(it.key) }, it.title))),
  ];
}

/** @param {Item} item @param {string} query */
function matches(item, query, extra = "") {
  const text = [item.title, item.id, item.key, item.kind, item.state, item.summary, extra].join(" ").toLowerCase();
  return query.toLowerCase().split(/\s+/).every((word) => text.includes(word));
}

function showResults() {
  const query = search.value.trim().toLowerCase();
  /** @param {Item} it */
  const rank = (it) => (it.id?.toLowerCase() === query ? 2 : Number(it.title.toLowerCase().includes(query)));
  const files = query.includes("/") || query.includes(".") ? Object.keys(governors).filter((it) => it.toLowerCase().includes(query)) : [];
  const governing = new Set(files.flatMap((it) => governors[it]));
  const found = nodes.filter((it) => (governing.has(it.key) || matches(it, query)) && (!troubled.checked || findingsAt.has(it.key)));
  found.sort((a, b) => rank(b) - rank(a));
  byId("count").textContent = `${found.length} of ${nodes.length}`;
  results.replaceChildren(...list(found, (it) => html("a", { href: href(it.key) }, ...caption(it))));
}

/** @type {Map<string, number>} */
const places = new Map();
let shown = "";

function showView() {
  places.set(shown, main.scrollTop);
  // A query string's decoder takes a stray `%` as it is, where `decodeURIComponent` would throw.
  const key = new URLSearchParams(`k=${location.hash.slice(1).replace(/[+&]/g, encodeURIComponent)}`).get("k");
  const item = nodes.find((it) => it.key === key || it.id === key);
  const notice = key && !key.startsWith("?") && !item ? [html("p", { role: "alert" }, mark("unresolved"), `${key} is not in this graph.`)] : [];
  main.replaceChildren(...notice, ...(item ? itemView(item) : overview()));
  // Each entry of the history gets a name, by which Back finds its place again.
  if (!history.state) history.replaceState(`${Math.random()}`, "");
  shown = history.state;
  main.scrollTo(0, places.get(shown) ?? 0);
  document.title = `${item?.title ?? name} · Headwater`;
  for (const link of results.querySelectorAll("a")) {
    link.setAttribute("aria-current", `${link.hash === (item && href(item.key))}`);
  }
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const stops = [search, ...results.querySelectorAll("a"), ...results.querySelectorAll("button")];
  const at = stops.findIndex((it) => it === event.target);
  if (event.key === "Escape" || (event.key === "/" && !(event.target instanceof HTMLInputElement))) {
    search.focus();
    search.select();
  } else if (at >= 0 && (event.key === "ArrowDown" || event.key === "ArrowUp")) {
    stops[at + (event.key === "ArrowDown" ? 1 : -1)]?.focus();
  } else if (at === 0 && event.key === "Enter") {
    stops[1]?.click();
  } else {
    return;
  }
  event.preventDefault();
}

byId("name").textContent = name;
search.addEventListener("input", showResults);
troubled.addEventListener("change", showResults);
addEventListener("keydown", onKey);
addEventListener("hashchange", () => { showView(); main.focus({ preventScroll: true }); });
byId("copy").addEventListener("click", () => navigator.clipboard.writeText(location.href));
if (focus.length && !location.hash) history.replaceState(null, "", href(nodes[focus[0]].key));
showResults();
showView();
