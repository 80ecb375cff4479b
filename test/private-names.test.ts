import { expect, test } from 'vitest';
import { shortenPrivateNames } from '../scripts/private-names-plugin.js';

const SOURCE = `
class Counter {
  private total = this.first;
  private readonly steps: number[] = [];
  e = 'public';
  constructor(private readonly first: number) {}
  private record(step: number) { this.steps.push(step); }
  add(options: { step: number }) {
    const { steps, total: before } = this;
    [options.step].forEach((step) => this.record(step));
    this.total += options.step;
    return [before, this.total, steps.length, this.e];
  }
}
class Pair {
  private readonly chained = 100;
  private readonly nested = 0;
  constructor(private readonly shared: number, private readonly alone = 1) {}
  self() { return this; }
  plus(other: Pair) {
    const inner = { nested: 1000, read() { return this.nested; } };
    return this.shared + other.shared + this.alone + this.self().chained + inner.read();
  }
}`;

test('short private names change nothing that a class does', () => {
  const code = shortenPrivateNames(SOURCE);
  const { Counter, Pair } = new Function(`${code}; return { Counter, Pair };`)();
  const counter = new Counter(10);
  expect(counter.add({ step: 5 })).toEqual([10, 15, 1, 'public']);
  expect(Object.keys(counter).map(({ length }) => length)).toEqual([1, 1, 1, 1]);
  expect(code).not.toContain('record');
  expect(new Pair(2).plus(new Pair(30))).toBe(1133);
  expect(Object.keys(new Pair(2))).toEqual(['shared', 'e', 'chained', 'nested']);
});
