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

// The best of several runs of at least 10 ms, in MB/s. Each run sets up its key once, and the time
// of a run with no messages is taken off for that.
function speedOf(seal, len) {
  const best = (count) => Math.min(...Array.from({ length: 7 }, () => milliseconds(seal, len, count)));
  let count = 1;
  while (milliseconds(seal, len, count) < 10) count *= 2;
  return (len * count) / (best(count) - best(0)) / 1000;
}

function speed() {
  console.log("| type | 64 B | 1500 B | 16 KiB |\n|---|--:|--:|--:|");
  for (const name of Object.keys(wasm).filter((name) => name.startsWith("seal_"))) {
    const speeds = [64, 1500, 16384].map((len) => speedOf(wasm[name], len));
    const figures = speeds.map((speed) => speed.toFixed(speed < 10 ? 1 : 0));
    console.log(`| \`${name.slice("seal_".length)}\` | ${figures.join(" | ")} |`);
  }
}

({ check, speed })[task]();
