// A labelling being edited: a Map from each word's start to its tag, a caret on a cluster, and their history.

export const toMap = ({ starts, tags }) => new Map(starts.map((start, i) => [start, tags[i]]));

export class Editor {
  #past = [];
  #future = [];

  constructor(clusters, labelling) {
    this.clusters = clusters;
    this.words = toMap(labelling);
    this.caret = 0;
  }

  get starts() {
    return [...this.words.keys()].sort((a, b) => a - b);
  }

  get labelling() {
    const { starts } = this;
    return { starts, tags: starts.map((start) => this.words.get(start)) };
  }

  /** The number of the word that holds the caret. */
  get word() {
    return this.starts.findLastIndex((start) => start <= this.clusters[this.caret].start);
  }

  moveTo(cluster) {
    this.caret = Math.max(0, Math.min(cluster, this.clusters.length - 1));
  }

  moveToWord(word) {
    const start = this.starts[word];
    if (start !== undefined) this.caret = this.clusters.findIndex((cluster) => cluster.start === start);
  }

  /** Split or join before the caret. The word on the left keeps its tag; `original` may restore the other's. */
  toggle(original) {
    if (this.caret === 0) return;
    const { start } = this.clusters[this.caret];
    const words = new Map(this.words);
    if (!words.delete(start)) words.set(start, original.get(start) ?? null);
    this.replace(words);
  }

  setTag(tag) {
    const { word, starts } = this;
    if (this.words.get(starts[word]) !== tag) this.replace(new Map(this.words).set(starts[word], tag));
    this.moveToWord(word + 1);
  }

  replace(words) {
    this.#past.push([this.words, this.caret]);
    this.#future = [];
    this.words = words;
  }

  undo() {
    this.#travel(this.#past, this.#future);
  }

  redo() {
    this.#travel(this.#future, this.#past);
  }

  #travel(from, to) {
    if (!from.length) return;
    to.push([this.words, this.caret]);
    [this.words, this.caret] = from.pop();
  }
}
