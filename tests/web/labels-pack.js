// Reads Earth's labels pack, whose entries are stored in its zip as they are.

import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { tileOf } from "../../src/terrasweep/web/kit/grid.js";

export const EARTH = { width: 25088, height: 12544 };

const zip = readFileSync(new URL("../../data/labels.zip", import.meta.url));
const entries = new Map();
for (let at = 0; zip.toString("latin1", at, at + 4) === "PK\x03\x04"; ) {
  const [size, nameEnd] = [zip.readUInt32LE(at + 18), at + 30 + zip.readUInt16LE(at + 26)];
  entries.set(zip.toString("utf8", at + 30, nameEnd), zip.subarray(nameEnd, nameEnd + size));
  at = nameEnd + size;
}

const parsed = new Map();

export function packTile(folder, key) {
  const { level, x, y } = tileOf(key);
  const name = `${folder}/${level}/${x}/${y}.json.gz`;
  if (!parsed.has(name)) parsed.set(name, JSON.parse(gunzipSync(entries.get(name))));
  return parsed.get(name);
}
