// Which key does what.

const LETTERS = [..."abcdefghijklmnopqrstuvwxyz"];

const ACTIONS = {
  ArrowLeft: "left",
  ArrowRight: "right",
  ArrowUp: "wordLeft",
  ArrowDown: "wordRight",
  "Shift+ArrowLeft": "wordLeft",
  "Shift+ArrowRight": "wordRight",
  Home: "home",
  End: "end",
  " ": "toggle",
  Delete: "untag",
  Enter: "accept",
  Backspace: "undo",
  "Shift+Backspace": "redo",
  "Control+z": "undo",
  "Control+Shift+z": "redo",
  "Control+y": "redo",
  "/": "comment",
  "Shift+/": "comment",
  PageUp: "back",
  PageDown: "skip",
};

// The corpus's tags. Their initials collide, so most take another of their letters.
const USUAL_KEYS = {
  N: "n", V: "v", ADJ: "a", ADV: "d", PRE: "p", COJ: "c", REL: "r", NUM: "m", PUNCT: "u", PRS: "s", DMN: "e", NEG: "g",
  CLF: "l", FIX: "f", IAC: "i", NTR: "y", PRA: "x", PVA: "w", TTL: "t", IAQ: "q", IBQ: "b", PRN: "o", DAN: "h", DBQ: "k",
};

/** A key for each tag: its usual one, else one of its letters, else any that is free. */
export function tagKeys(tags) {
  const keys = new Map();
  const rounds = [
    (tag) => (Object.hasOwn(USUAL_KEYS, tag) ? [USUAL_KEYS[tag]] : []),
    (tag) => [...tag.toLowerCase()].filter((letter) => LETTERS.includes(letter)),
    () => [...LETTERS, ...LETTERS.map((letter) => `Shift+${letter}`)],
  ];
  for (const candidates of rounds) {
    for (const tag of tags) {
      const key = candidates(tag).find((candidate) => !keys.has(candidate));
      if (key && ![...keys.values()].includes(tag)) keys.set(key, tag);
    }
  }
  return keys;
}

/** `Control+z`, `n` or `Enter`. Under a Lao layout, a key counts as the one in its place on a US keyboard. */
export function keyName(event) {
  let { key } = event;
  const digit = /^Digit(\d)$/.exec(event.code);
  if (digit && key !== "/") key = digit[1];
  else if (/[^ -~]/.test(key)) key = event.code.replace("Key", "").replace("Slash", "/");
  const control = event.ctrlKey || event.metaKey;
  const modifiers = `${event.altKey ? "Alt+" : ""}${control ? "Control+" : ""}${event.shiftKey ? "Shift+" : ""}`;
  return modifiers + (key.length === 1 ? key.toLowerCase() : key);
}

export const actionFor = (name) => ACTIONS[name];
