// Counts the layouts of hidden cells that numbers tie together.
//
// They are counted a cell at a time, and those that leave the numbers owing the same are counted together, so a long
// frontier costs little.

/** @typedef {{ owed: number, cells: number[] }} Clue */
/** @typedef {Map<number, bigint>} ByMines */
/**
 * @typedef {object} State
 * @property {number[]} owed by each number that has cells both behind and ahead
 * @property {number} mines laid so far
 * @property {bigint} ways to get here
 * @property {bigint} onward the weight of the ways on from here
 * @property {(State | undefined)[]} next if the next cell is safe, and if it is mined
 */

export class Component {
  /** Past the most that it was allowed, the count was given up. */
  states = 0;
  /** @type {ByMines} */
  layouts = new Map();
  /** @type {State[][]} */
  #layers = [[{ owed: [], mines: 0, ways: 1n, onward: 0n, next: [] }]];

  /**
   * @param {number[]} cells
   * @param {(cell: number) => Clue[]} cluesOf
   * @param {number} mostStates
   */
  constructor(cells, cluesOf, mostStates) {
    this.cells = cells;
    /** @type {Map<Clue, number>} The cells still ahead of each number that is half paid. */
    const ahead = new Map();
    for (const [place, cell] of cells.entries()) {
      const layer = nextLayer(this.#layers[place], cluesOf(cell), ahead);
      this.#layers.push(layer);
      this.states += layer.length;
      if (this.states > mostStates) return;
    }
    for (const { mines, ways } of this.#layers[cells.length]) this.layouts.set(mines, ways);
  }

  /**
   * For each cell, the weight of the layouts that have a mine on it.
   * @param {(mines: number) => bigint} weightOf a layout with so many
   */
  minedWeights(weightOf) {
    for (const state of this.#layers[this.cells.length]) state.onward = weightOf(state.mines);
    const mined = this.cells.map(() => 0n);
    for (let place = this.cells.length - 1; place >= 0; place--) {
      for (const state of this.#layers[place]) {
        const ifMined = state.next[1]?.onward ?? 0n;
        state.onward = (state.next[0]?.onward ?? 0n) + ifMined;
        mined[place] += state.ways * ifMined;
      }
    }
    return mined;
  }
}

/**
 * The states after one more cell, which has `clues` beside it.
 * @type {(layer: State[], clues: Clue[], ahead: Map<Clue, number>) => State[]}
 */
function nextLayer(layer, clues, ahead) {
  for (const clue of clues) ahead.set(clue, (ahead.get(clue) ?? clue.cells.length) - 1);
  const slots = Array.from(ahead, ([clue, left]) => ({ whole: clue.owed, left, isBeside: clues.includes(clue) }));
  for (const clue of clues) if (ahead.get(clue) === 0) ahead.delete(clue);
  /** @type {Map<string, State>} */
  const states = new Map();
  for (const before of layer) {
    for (const mine of [0, 1]) {
      const owing = slots.map(({ whole, isBeside }, slot) => (before.owed[slot] ?? whole) - (isBeside ? mine : 0));
      if (owing.some((owed, slot) => owed < 0 || owed > slots[slot].left)) continue;
      const [owed, mines] = [owing.filter((_, slot) => slots[slot].left > 0), before.mines + mine];
      const key = String.fromCharCode(mines, ...owed);
      const state = states.get(key) ?? { owed, mines, ways: 0n, onward: 0n, next: [] };
      states.set(key, state);
      state.ways += before.ways;
      before.next[mine] = state;
    }
  }
  return [...states.values()];
}
