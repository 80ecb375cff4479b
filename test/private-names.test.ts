import { expect, test } from 'vitest';
import { shortenPrivateNames } from '../scripts/private-names-plugin.js';

const SOURCE = `
class Counter {
  private total = this.first;
  private readonly steps: number[] = [];
  e = 'public';
  constructor(private readonly first: number) {}
  private record(step: number) { this.steps.push(step); }
  add(options: { total: number }) {
    const { steps, total: before } = this;
    [options.total].forEach((step) => this.record(step));
    this.total += options.total;
    return [before, this.total, steps.length, this.e, { total: 7, read() { return this.total; } }.read()];
  }
}
class Pair {
  constructor(private readonly shared: number, private readonly alone = 1) {}
  plus(other: Pair) { return this.shared + other.shared + this.alone; }
}`;

test('short private names change nothing that a class does', () => {
  const code = shortenPrivateNames(SOURCE);
  const { Counter, Pair } = new Function(`${code}; return { Counter, Pair };`)();
  const counter = new Counter(10);
  expect(counter.add({ total: 5 })).toEqual([10, 15, 1, 'public', 7]);
  expect(Object.keys(counter).map(({ length }) => length)).toEqual([1, 1, 1, 1]);
  expect(code).not.toContain('record');
  expect(new Pair(2).plus(new Pair(30))).toBe(33);
  expect(Object.keys(new Pair(2))).toEqual(['shared', 'e']);
});
