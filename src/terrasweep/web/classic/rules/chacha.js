// The ChaCha20 keystream of RFC 8439, which Web Crypto does not offer.

const CONSTANTS = [0x61707865, 0x3320646e, 0x79622d32, 0x6b206574];
const COUNTER = 12;
const DOUBLE_ROUNDS = 10;
const QUARTERS = [
  [0, 4, 8, 12],
  [1, 5, 9, 13],
  [2, 6, 10, 14],
  [3, 7, 11, 15],
  [0, 5, 10, 15],
  [1, 6, 11, 12],
  [2, 7, 8, 13],
  [3, 4, 9, 14],
];

/** @type {(words: Uint32Array, sum: number, term: number, rotated: number, bits: number) => void} */
function mix(words, sum, term, rotated, bits) {
  words[sum] += words[term];
  const mixed = words[rotated] ^ words[sum];
  words[rotated] = (mixed << bits) | (mixed >>> (32 - bits));
}

/**
 * The keystream's little-endian words, with the seed as the key and the draw's number as the nonce.
 * @param {string} seedHex
 * @param {number} draw
 * @returns {Generator<number, never>}
 */
export function* randomWords(seedHex, draw) {
  const seed = new DataView(Uint8Array.from(seedHex.match(/../g) ?? [], (pair) => Number.parseInt(pair, 16)).buffer);
  const key = Array.from({ length: 8 }, (_, word) => seed.getUint32(4 * word, true));
  for (const state = Uint32Array.of(...CONSTANTS, ...key, 0, draw, 0, 0); ; state[COUNTER]++) {
    const block = state.slice();
    for (let round = 0; round < DOUBLE_ROUNDS; round++) {
      for (const [a, b, c, d] of QUARTERS) {
        mix(block, a, b, d, 16);
        mix(block, c, d, b, 12);
        mix(block, a, b, d, 8);
        mix(block, c, d, b, 7);
      }
    }
    yield* block.map((word, place) => word + state[place]);
  }
}
