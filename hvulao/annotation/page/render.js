// Drawing. Text enters the page only as text nodes, so a sentence that holds HTML stays text.

import { toMap } from "./editor.js";

export const byId = (id) => document.getElementById(id);

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

const classes = (flags) => Object.keys(flags).filter((name) => flags[name]).join(" ");
const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** The clusters of each word, each with its place in the sentence. */
function grouped(clusters, words) {
  const groups = [];
  clusters.forEach((cluster, index) => {
    if (words.has(cluster.start)) groups.push([]);
    groups.at(-1).push({ ...cluster, index });
  });
  return groups;
}

const spelling = (group) => group.map((cluster) => cluster.text).join("").trim();

/** One box for each word, marked wherever `words` differs from `reference`. */
function boxes(clusters, words, reference, { caret, warned } = {}) {
  return grouped(clusters, words).map((group, number) => {
    const { start } = group[0];
    const [tag, was] = [words.get(start), reference.get(start)];
    const letters = group.map((cluster) => {
      const className = classes({
        cluster: true,
        caret: cluster.index === caret,
        joined: cluster.start !== start && reference.has(cluster.start),
      });
      const node = element("span", { className }, cluster === group.at(-1) ? cluster.text.trim() : cluster.text);
      node.dataset.cluster = cluster.index;
      return node;
    });
    const retagged = tag !== (was ?? null);
    const label = element("span", { className: classes({ tag: true, retagged }), lang: "en" }, tag ?? "–");
    if (retagged && was) label.prepend(element("del", {}, was), " ");
    const className = classes({
      word: true,
      split: !reference.has(start),
      current: group.some((cluster) => cluster.index === caret),
      warned: warned?.has(number),
    });
    const box = element("span", { className }, element("span", { className: "letters" }, ...letters), label);
    box.dataset.word = number;
    return box;
  });
}

function describeChanges(words, proposal) {
  const counts = {
    split: [...words.keys()].filter((start) => !proposal.has(start)).length,
    join: [...proposal.keys()].filter((start) => !words.has(start)).length,
    tag: [...words].filter(([start, tag]) => tag !== (proposal.get(start) ?? null)).length,
  };
  const parts = Object.entries(counts).filter(([, count]) => count);
  return parts.map(([noun, count]) => plural(count, noun)).join(", ") || "as proposed";
}

export function drawPerson(person, mode) {
  document.body.dataset.mode = mode;
  byId("project").textContent = person.project;
  byId("person").textContent = `${person.name} · ${person.reviewed} reviewed`;
  byId("queue").value = person.queue;
  byId("modes").hidden = person.role !== "adjudicator";
  byId("disputes").textContent = `(${person.disputes})`;
  for (const name of ["reviews", "disputes"]) byId(`mode-${name}`).ariaPressed = name === mode;
  byId("comment").ariaLabel = byId("comment").placeholder =
    mode === "reviews" ? "Comment, to flag for the adjudicator" : "Reason, for the log";
  byId("empty-reason").textContent =
    mode === "disputes" ? "Nothing is in dispute."
    : person.unproposed ? `${plural(person.unproposed, "sentence")} cannot be reviewed before “hvulao annotate pre-annotate”.`
    : "Your queue is empty.";
}

export function drawTags(tagset, keys) {
  const keyOf = new Map([...keys].map(([key, tag]) => [tag, key]));
  const buttons = tagset.map(({ name, meaning }) => {
    const key = keyOf.has(name) ? [element("kbd", {}, keyOf.get(name))] : [];
    const button = element("button", { title: meaning, tabIndex: key.length ? -1 : 0 }, ...key, ` ${name} `);
    button.append(element("small", {}, meaning));
    button.dataset.tag = name;
    return button;
  });
  byId("tags").replaceChildren(...buttons);
}

export function drawHeading({ sentence, state, reopened }) {
  const earlier = { done: "accepted", flagged: "flagged", accepted: "decided", discarded: "discarded" }[state];
  const remark = reopened ? " (reopened: accept or flag it again)" : earlier ? ` (${earlier} earlier)` : "";
  byId("heading").textContent = `Sentence ${sentence}${remark}`;
}

/** The parts that stay as they are while a sentence is edited. */
export function drawItem(item) {
  byId("work").hidden = !item;
  byId("empty").hidden = Boolean(item);
  if (!item) return;
  drawHeading(item);
  byId("source").textContent = item.source;
  byId("comment").value = item.comment;
  byId("proposer").textContent = `Proposed by ${item.proposer}:`;
  byId("proposal").textContent = grouped(item.clusters, toMap(item.proposal)).map(spelling).join(" · ");
  const readings = item.readings ?? [];
  byId("readings").replaceChildren(...readings.map((reading, number) => {
    const other = readings[1 - number] ?? item.proposal;
    const take = element("button", {}, "Take ", element("kbd", {}, `${number + 1}`));
    take.dataset.take = number + 1;
    const sentence = boxes(item.clusters, toMap(reading), toMap(other));
    return element(
      "section", {},
      element("h2", {}, reading.name, take),
      element("div", { className: "sentence", lang: "lo" }, ...sentence),
      ...(reading.state === "flagged" ? [element("p", { className: "flag" }, `Flagged: ${reading.comment}`)] : []),
    );
  }));
}

function precedentRow(label, { string, ways, tags }) {
  const counted = (entries) => entries.map(([what, count]) =>
    element("span", { className: "count" }, what.replaceAll(" ", " · "), element("small", {}, ` ${count}×`)));
  return element(
    "tr", {},
    element("th", { scope: "row" }, label),
    element("td", { lang: "lo" }, ...(ways.length ? counted([...ways, ...tags]) : [element("small", {}, `${string}: not seen`)])),
  );
}

/** `advice` is null while the server has not yet judged the latest edit. */
export function drawEditor(item, editor, advice) {
  const { words, word, caret } = editor;
  const proposal = toMap(item.proposal);
  const warned = new Set(advice?.warnings.map((warning) => warning.word));
  byId("editor").replaceChildren(...boxes(item.clusters, words, proposal, { caret, warned }));
  byId("editor").querySelector(".caret").scrollIntoView({ block: "nearest" });
  byId("changes").textContent = describeChanges(words, proposal);
  const group = grouped(item.clusters, words)[word];
  byId("position").textContent =
    `Word ${word + 1}, ${spelling(group)}, ${words.get(group[0].start) ?? "no tag"}; before ${item.clusters[caret].text}`;
  if (!advice) return;

  const lines = [
    ...advice.warnings.map(({ rule, message }) => element("li", { className: "warning" }, `${rule}: ${message}`)),
    ...item.notes.map((note) => element("li", {}, note)),
  ];
  byId("warnings").replaceChildren(...(lines.length ? lines : [element("li", { className: "none" }, "None.")]));
  const rows = [
    ["this word", advice.precedents.words[word]],
    ["with the one before", advice.precedents.pairs[word - 1]],
    ["with the next", advice.precedents.pairs[word]],
  ];
  byId("precedents").replaceChildren(...rows.filter(([, found]) => found).map((row) => precedentRow(...row)));
}

/** `className` is "stored", "failing", or empty in between. */
export function drawSaved(textContent, className = "") {
  Object.assign(byId("saved"), { textContent, className });
}

/** Resolves to true if the person chooses to overwrite. */
export function askAboutConflict({ message, revision }) {
  const dialog = byId("conflict");
  byId("conflict-reason").textContent = `Not saved: ${message}.`;
  byId("overwrite").hidden = revision === null;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => resolve(dialog.returnValue === "overwrite");
  });
}
