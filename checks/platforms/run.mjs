// Runs the module that src/bin/wasm.rs becomes: node run.mjs MODULE check | speed
import { readFileSync } from "node:fs";

const [path, task] = process.argv.slice(2);
const bytes = (at, len) => new Uint8Array(wasm.memory.buffer, at, len);
const text = (at, len) => new TextDecoder().decode(bytes(at, len));
const verdicts = new Map();

const host = {
  read_vectors(name, nameLen, memory, room) {
    const file = readFileSync(new URL(`../../vectors/${text(name, nameLen)}.txt`, import.meta.url));
    bytes(memory, room).set(file);
    return file.length;
  },
  report: (name, nameLen, passed) => verdicts.set(text(name, nameLen), passed === 1),
};
const wasm = (await WebAssembly.instantiate(readFileSync(path), { host })).instance.exports;

function check() {
  wasm.check_every_type();
  const failed = [...verdicts.keys()].filter((name) => !verdicts.get(name));
  console.log(`${verdicts.size - failed.length} of ${verdicts.size} types pass`, ...failed);
  process.exitCode = failed.length > 0 || verdicts.size === 0 ? 1 : 0;
}

function milliseconds(seal, len, count) {
  const start = performance.now();
  seal(len, count);
  return performance.now() - start;
}

// One figure of the table. A run seals for at least 5 ms and sets up its key once, so the time of a
// run with no messages is taken off.
function trial(seal, len) {
  let [count, full, empty] = [1, Infinity, Infinity];
  // The first call also compiles the function.
  seal(len, 1);
  while (Math.min(milliseconds(seal, len, count), milliseconds(seal, len, count)) < 5) count *= 2;
  return {
    run() {
      full = Math.min(full, milliseconds(seal, len, count));
      empty = Math.min(empty, milliseconds(seal, len, 0));
    },
    megabytesASecond: () => (len * count) / (full - empty) / 1000,
  };
}

function speed() {
  const names = Object.keys(wasm).filter((name) => name.startsWith("seal_"));
  const rows = names.map((name) => [64, 1500, 16384].map((len) => trial(wasm[name], len)));
  // Taking turns gives every figure the same chance of a quiet moment.
  for (let round = 0; round < 20; round++) rows.flat().forEach((trial) => trial.run());

  console.log("| type | 64 B | 1500 B | 16 KiB |\n|---|--:|--:|--:|");
  rows.forEach((row, at) => {
    const speeds = row.map((trial) => trial.megabytesASecond());
    const figures = speeds.map((speed) => speed.toFixed(speed < 10 ? 1 : 0));
    console.log(`| \`${names[at].slice("seal_".length)}\` | ${figures.join(" | ")} |`);
  });
}

({ check, speed })[task]();
