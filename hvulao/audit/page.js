"use strict";
// The corpus's text only ever goes into text nodes. Lists are drawn a part at a time, whatever their length.

const AT_ONCE = 50;
const CONTEXT_TOKENS = 150;
const INVISIBLE = /((?! )[\p{Cc}\p{Cf}\p{Cs}\p{Z}\uFFFE\uFFFF])/u;

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const counted = (number) => number.toLocaleString("en");
const codePoint = (character) => "U+" + character.codePointAt(0).toString(16).toUpperCase().padStart(4, "0");

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  for (const child of children.flat()) node.append(child);
  return node;
}

function visible(text) {
  return text.split(INVISIBLE).map((part, i) => (i % 2 ? element("span", "invisible", codePoint(part)) : part));
}

// A mark with no letter before it is shown on a dotted circle.
const standalone = (text) => visible(text.replace(/^(?=\p{M})/u, "◌"));

function letters(text) {
  return [...text].map((character) =>
    Object.assign(element("span", "letter", standalone(character)), { title: codePoint(character) }),
  );
}

// A space is easy to miss in Lao, so each boundary that matters gets a bar.
const withCuts = (tokens) => tokens.flatMap((token, i) => [i ? element("span", "cut", " ") : "", ...standalone(token)]);

function sentence([number, start, end], ...before) {
  const tokens = data.sentences[number][1].split(" ");
  const marked = withCuts(tokens.slice(start, end));
  const left = visible(tokens.slice(Math.max(start - CONTEXT_TOKENS, 0), start).join(" "));
  const right = visible(tokens.slice(end, end + CONTEXT_TOKENS).join(" "));
  const line = element("p", "lao sentence", before, left, " ", element("mark", "", marked), " ", right);
  return Object.assign(line, { lang: "lo" });
}

function difference(pieces, spell) {
  const sides = [["found", "del"], ["expected", "ins"]].slice(0, pieces.some(([a, b]) => a !== b) ? 2 : 1);
  return sides.map(([label, tag], side) => {
    const parts = pieces.flatMap((piece) =>
      piece[0] === piece[1] ? spell(piece[side]) : element(tag, "", spell(piece[side])),
    );
    return element("p", "lao", element("small", "label", label), parts);
  });
}

function heading(item, id) {
  const rule = element("button", `rule ${item.severity ?? ""}`, item.rule);
  rule.title = data.help[item.rule];
  Object.assign(rule.dataset, { view, rule: item.rule });
  return element("p", "", rule, element("small", "", visible([id, item.place].filter(Boolean).join(" · "))));
}

function drawInParts(container, items, draw, size) {
  let drawn = 0;
  const more = element("button", "more");
  more.onclick = () => {
    more.before(...items.slice(drawn, (drawn += size)).map(draw));
    more.textContent = `Show more (${counted(items.length - drawn)} left)`;
    more.hidden = drawn >= items.length;
  };
  container.append(more);
  more.onclick();
}

function group(item) {
  const tally = item.analyses.map((way) => element("span", "analysis", withCuts(way.name.split(" ")), ` × ${counted(way.count)}`));
  const node = element("details", "", element("summary", "", element("b", "lao", visible(item.string)), tally));
  const fill = () => {
    for (const way of item.analyses) {
      const some = way.places.length < way.count ? `, the first ${way.places.length}` : "";
      const part = element("div", "", element("h3", "", withCuts(way.name.split(" ")), ` (${counted(way.count)}${some})`));
      const id = (place) => element("small", "label", visible(data.sentences[place[0]][0]));
      drawInParts(part, way.places, (place) => sentence(place, id(place)), 5 + 15 * (way !== item.analyses[0]));
      node.append(part);
    }
  };
  node.addEventListener("toggle", fill, { once: true });
  return node;
}

const VIEWS = {
  findings: {
    text: (item) => [item.message, item.place, ...data.sentences[item.at[0]]],
    draw: (item) =>
      element(
        "article",
        "",
        heading(item, data.sentences[item.at[0]][0]),
        sentence(item.at),
        element("p", "", visible(item.message)),
        item.letters ? difference(item.letters, letters) : [],
      ),
  },
  groups: {
    text: (item) => [item.string, ...item.analyses.flatMap((way) => [way.name, ...way.places.map(([n]) => data.sentences[n][0])])],
    draw: group,
  },
  validation: {
    text: (item) => [item.message, item.place, item.id, (item.difference ?? []).map(([found]) => found).join("")],
    draw: (item) =>
      element(
        "article",
        "",
        heading(item, item.id),
        element("p", "", visible(item.message)),
        item.difference ? difference(item.difference, standalone) : [],
      ),
  },
};
let view = "summary";

// A search finds a word however it is segmented, and in either spelling of ຳ, ໜ and ໝ.
const searchKey = (text) =>
  text.normalize("NFKC").replace(/[ _\p{Cf}]/gu, "").replace(/([\u0ec8-\u0ecb])\u0ecd/g, "\u0ecd$1").toLowerCase();
const rulesOf = (item) => item.rules ?? [item.rule];

function filter() {
  const [query, rule, split] = [searchKey(byId("search").value), byId("rule").value, byId("split").value];
  const items = data[view].filter(
    (item) =>
      (!rule || rulesOf(item).includes(rule)) &&
      (!split || (item.splits ?? [item.split]).includes(split)) &&
      (!query || (item.key ??= searchKey(VIEWS[view].text(item).join("\n"))).includes(query)),
  );
  byId("shown").textContent = `${counted(items.length)} of ${counted(data[view].length)}`;
  byId("list").replaceChildren(rule ? element("p", "", `What to do: ${data.help[rule].replaceAll("`", "")}.`) : "");
  drawInParts(byId("list"), items, VIEWS[view].draw, AT_ONCE);
}

function show(name, rule = "") {
  view = name;
  for (const tab of document.querySelectorAll("nav button")) tab.ariaCurrent = tab.dataset.view === view;
  byId("summary").hidden = view !== "summary";
  byId("filters").hidden = byId("list").hidden = view === "summary";
  if (view === "summary") return;
  const used = new Set(data[view].flatMap(rulesOf));
  const options = Object.keys(data.help).filter((name) => used.has(name)).map((name) => new Option(name));
  byId("rule").replaceChildren(new Option("All rules", ""), ...options);
  byId("rule").value = rule;
  filter();
}

document.addEventListener("click", ({ target }) => {
  const link = target.closest("[data-view]");
  if (!link) return;
  if (link.closest("#summary")) byId("search").value = byId("split").value = "";
  show(link.dataset.view, link.dataset.rule);
  scrollTo(0, 0);
});
byId("filters").addEventListener("input", filter);
show("summary");
