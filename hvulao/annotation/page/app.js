// The flow of work. Requests run one after another, so each save names the revision that the last one made.

import { Conflict, call, insist } from "./api.js";
import { Editor, toMap } from "./editor.js";
import { actionFor, keyName, tagKeys } from "./keys.js";
import { askAboutConflict, byId, drawEditor, drawHeading, drawItem, drawPerson, drawSaved, drawTags } from "./render.js";

let person = await call("GET", "me");
let mode = person.role === "adjudicator" && person.disputes ? "disputes" : "reviews";
let item = null;
let editor = null;
let advice = null;
/** The words that were last stored, or loaded. */
let stored = null;
/** The words for which the person has been told of missing tags. */
let reminded = null;
/** True from the moment the person leaves a sentence until the next is drawn. */
let leaving = false;
let requests = Promise.resolve();

const keys = tagKeys(person.tagset.map((tag) => tag.name));
const say = (text) => (byId("message").textContent = text);
const unsaved = () => Boolean(item) && (editor.words !== stored || byId("comment").value !== item.comment);
const draw = () => item && drawEditor(item, editor, advice);

async function request(method, path, body) {
  let before = null;
  const answer = await insist(method, path, body, () => {
    before ??= [byId("saved").textContent, byId("saved").className];
    drawSaved(`${unsaved() || method === "PUT" ? "Not saved" : "No answer"}: trying again…`, "failing");
  });
  if (before) drawSaved(...before);
  return answer;
}

function enqueue(job) {
  requests = requests.then(job).catch((error) => {
    if (unsaved()) drawSaved("Not saved", "failing");
    say(error.message);
  });
}

function show(next) {
  item = next;
  editor = item && new Editor(item.clusters, item.labelling);
  stored = editor?.words;
  advice = item?.advice;
  if (byId("saved").className === "failing") drawSaved("");
  drawPerson(person, mode);
  drawItem(item);
  draw();
  (item ? byId("editor") : byId("empty").querySelector("button")).focus();
}

async function loadNext(after = 0) {
  const next = await request("POST", `${mode}/next?after=${after}`);
  person = await request("GET", "me");
  show(next);
}

/** Store the editor's words. Null if the person gave way to someone else's work, which is then shown. */
async function save(fields) {
  const { words, labelling } = editor;
  const body = { revision: item.revision, labelling, comment: byId("comment").value, ...fields };
  drawSaved("Saving…");
  try {
    const answer = await request("PUT", `${mode}/${item.id}`, body);
    [item.revision, item.comment, person, stored] = [answer.revision, body.comment, answer.person, words];
    if (body.state === "draft" && item.state !== "draft") drawHeading({ ...item, reopened: true });
    if (!unsaved()) drawSaved("Saved", "stored");
    return answer;
  } catch (error) {
    drawSaved("Not saved", "failing");
    if (!(error instanceof Conflict)) throw error;
    if (await askAboutConflict(error)) {
      item.revision = error.revision;
      return save(fields);
    }
    await loadNext();
    return null;
  }
}

/** Save a draft, or for an adjudicator only ask about it. Either way, fresh advice comes back. */
async function sendEdits() {
  if (!unsaved() || (mode === "disputes" && advice)) return;
  const { words, labelling } = editor;
  const fresh = mode === "reviews"
    ? (await save({ state: "draft" }))?.item.advice
    : await request("POST", `sentences/${item.sentence}/advice`, labelling);
  if (words !== editor?.words) return;
  advice = fresh;
  draw();
}

function edited() {
  say("");
  drawSaved(mode === "reviews" ? "Saving…" : "Not decided yet");
  // Even an undo back to what is stored has to be sent, for a save of the edit may be under way.
  stored = null;
  enqueue(sendEdits);
}

/** Apply a movement or an edit. */
function change(apply) {
  if (!item || leaving) return;
  const before = editor.words;
  apply();
  if (editor.words !== before) {
    advice = null;
    edited();
  }
  draw();
}

/** Run `job`, which replaces the sentence, and take no edits meanwhile. */
function leave(job) {
  if (leaving) return;
  leaving = true;
  say("");
  const from = item;
  enqueue(async () => {
    try {
      if (item === from) await job();
    } finally {
      leaving = false;
    }
  });
}

/** Leave without finishing. A review is kept as a draft; an adjudicator's edits would be lost. */
function wander(job) {
  if (mode === "disputes" && unsaved() && !confirm("Leave this sentence undecided, and drop your edits?")) return;
  leave(async () => {
    await sendEdits();
    await job();
  });
}

function finish(fields) {
  if (!item) return;
  leave(async () => {
    const answer = await save(fields);
    if (answer) show(answer.item);
  });
}

function withComment(problem, fields) {
  if (byId("comment").value.trim()) return finish(fields);
  say(problem);
  byId("comment").focus();
}

const actions = {
  left: () => change(() => editor.moveTo(editor.caret - 1)),
  right: () => change(() => editor.moveTo(editor.caret + 1)),
  wordLeft: () => change(() => editor.moveToWord(Math.max(editor.word - 1, 0))),
  wordRight: () => change(() => editor.moveToWord(editor.word + 1)),
  home: () => change(() => editor.moveTo(0)),
  end: () => change(() => editor.moveTo(Infinity)),
  toggle: () => change(() => editor.toggle(toMap(item.proposal))),
  untag: () => change(() => editor.setTag(null)),
  undo: () => change(() => editor.undo()),
  redo: () => change(() => editor.redo()),
  comment: () => byId("comment").focus(),
  flag: () => withComment("Say what is wrong, then press Enter.", { state: "flagged" }),
  discard: () => withComment("Give a reason for discarding the sentence.", { labelling: null }),
  next: () => wander(loadNext),
  skip: () => wander(() => loadNext(item?.id)),
  accept() {
    if (!item) return actions.next();
    const { tags } = editor.labelling;
    if (tags.includes(null) && tags.some(Boolean) && reminded !== editor.words) {
      reminded = editor.words;
      change(() => editor.moveToWord(tags.indexOf(null)));
      return say("This word has no tag. Give it one, or press Enter again to accept the sentence as it is.");
    }
    if (mode === "reviews" && byId("comment").value.trim()) {
      return say("This sentence has a comment. Flag it, or clear the comment to accept it.");
    }
    finish({ state: "done" });
  },
  back: () => wander(async () => {
    const earlier = await request("GET", `${mode}/earlier?before=${item?.id ?? 0}`);
    if (earlier) show(earlier);
    else say("There is no earlier sentence that you can change.");
  }),
};

const setTag = (tag) => change(() => editor.setTag(tag));

function take(number) {
  const labelling = [item?.proposal, ...(item?.readings ?? [])][number];
  if (labelling) change(() => editor.replace(toMap(labelling)));
}

document.addEventListener("keydown", (event) => {
  const name = keyName(event);
  if (event.target.closest("dialog, select") || event.isComposing) return;
  if (event.target.closest("button") && [" ", "Enter"].includes(name)) return;
  // A held Enter would accept sentences unread.
  if (name === "Enter" && event.repeat) return;
  if (event.target === byId("comment")) {
    if (name === "Enter") actions[mode === "reviews" && event.target.value.trim() ? "flag" : "accept"]();
    if (name === "Escape") byId("editor").focus();
    return;
  }
  if (actionFor(name)) actions[actionFor(name)]();
  else if (keys.has(name)) setTag(keys.get(name));
  else if (/^\d$/.test(name)) take(Number(name));
  else return;
  event.preventDefault();
});

byId("editor").addEventListener("click", ({ target, clientX }) => {
  const { word } = target.closest(".word")?.dataset ?? {};
  if (target.closest(".tag")) return change(() => editor.moveToWord(Number(word)));
  if (word === undefined) return;
  // Elsewhere in the box, the click is on its margin: the gap before the word, or the one after.
  const clusters = [...target.closest(".word").querySelectorAll(".cluster")];
  const passed = clusters.filter((cluster) => {
    const { left, width } = cluster.getBoundingClientRect();
    return left + width / 2 < clientX;
  });
  const gap = Number(clusters[0].dataset.cluster) + passed.length;
  change(() => {
    editor.moveTo(gap);
    if (editor.caret === gap) editor.toggle(toMap(item.proposal));
  });
});

document.querySelector("main").addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (!button) return;
  byId("editor").focus();
  if (button.dataset.action) actions[button.dataset.action]();
  else if (button.dataset.tag) setTag(button.dataset.tag);
  else take(Number(button.dataset.take));
});

for (const name of ["reviews", "disputes"]) {
  byId(`mode-${name}`).addEventListener("click", () => wander(() => {
    mode = name;
    return loadNext();
  }));
}

byId("comment").addEventListener("beforeinput", (event) => leaving && event.preventDefault());
byId("comment").addEventListener("input", edited);

byId("queue").addEventListener("change", ({ target: { value } }) => {
  enqueue(() => request("PUT", "me/queue", { queue: value }));
  person.queue = value;
  byId("editor").focus();
});

addEventListener("beforeunload", (event) => (unsaved() || leaving) && event.preventDefault());

drawTags(person.tagset, keys);
leave(loadNext);
