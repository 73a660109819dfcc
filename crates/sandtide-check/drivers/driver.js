// LeetCode supplies queues like these. As globals, they give way to a solution's own.
globalThis.Deque = class {
  #items = new Map();
  #first = 0;
  constructor(items = []) { items.forEach((item) => this.pushBack(item)); }
  static fromArray(items) { return new this(items); }
  size() { return this.#items.size; }
  isEmpty() { return this.size() === 0; }
  front() { return this.#items.get(this.#first) ?? null; }
  back() { return this.#items.get(this.#first + this.size() - 1) ?? null; }
  pushBack(item) { this.#items.set(this.#first + this.size(), item); return this; }
  pushFront(item) { this.#items.set(--this.#first, item); return this; }
  popFront() { const item = this.front(); this.#items.delete(this.#first++); return item; }
  popBack() { const item = this.back(); this.#items.delete(this.#first + this.size() - 1); return item; }
  toArray() { return Array.from({ length: this.size() }, (_, at) => this.#items.get(this.#first + at)); }
  clear() { this.#items.clear(); }
};
globalThis.Queue = class extends globalThis.Deque {
  enqueue(item) { return this.pushBack(item); }
  push(item) { return this.pushBack(item); }
  dequeue() { return this.popFront(); }
  pop() { return this.popFront(); }
};
globalThis.PriorityQueue = class {
  // Sorted, with the first to leave at the end.
  #items = [];
  #compare;
  constructor(compare) { this.#compare = compare.compare ?? compare; }
  size() { return this.#items.length; }
  isEmpty() { return this.size() === 0; }
  front() { return this.#items.at(-1) ?? null; }
  dequeue() { return this.#items.pop() ?? null; }
  pop() { return this.dequeue(); }
  push(item) { return this.enqueue(item); }
  enqueue(item) {
    let [low, high] = [0, this.size()];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.#compare(this.#items[middle], item) > 0) low = middle + 1;
      else high = middle;
    }
    this.#items.splice(low, 0, item);
    return this;
  }
};
for (const [name, sign] of [["MinPriorityQueue", 1], ["MaxPriorityQueue", -1]]) {
  globalThis[name] = class extends globalThis.PriorityQueue {
    constructor(value = (item) => item) { super(value.compare ?? ((a, b) => sign * (value(a) - value(b)))); }
  };
}

import("node:fs").then((files) => {
  const answer = CALLEE(JSON.parse(files.readFileSync(0, "utf8")));
  process.stdout.write(`ANSWER_MARK${answer}\n`);
});
