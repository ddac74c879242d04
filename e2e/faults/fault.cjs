// Node loads this ahead of the CLI. It counts the calls that change a file, and at number FAULT_AT
// it kills the process or, with FAULT=full-disk, fails every write from then on.
const fs = require("node:fs");

const CHANGES = ["rename", "rm", "rmdir", "unlink", "truncate", "chmod", "mkdir", "symlink"];
const WRITES = ["writeFile", "appendFile"];
const at = Number(process.env.FAULT_AT);
const isFull = process.env.FAULT === "full-disk";
const { openSync, writeFileSync } = fs;
const opened = new Map();
/** For each call so far, the path that it changes. */
const calls = [];
let isTearing = false;

function diskIsFull(target) {
  const path = typeof target === "string" ? target : undefined;
  return Object.assign(new Error("ENOSPC"), { code: "ENOSPC", syscall: "write", path });
}

fs.openSync = (...input) => {
  const descriptor = openSync(...input);
  opened.set(descriptor, input[0]);
  return descriptor;
};

for (const name of [...CHANGES, ...WRITES]) {
  const original = fs[`${name}Sync`];
  const writes = WRITES.includes(name);
  fs[`${name}Sync`] = (...input) => {
    const counts = !isTearing && (writes || !isFull);
    if (counts) {
      const target = input[name === "rename" ? 1 : 0];
      calls.push(String(opened.get(target) ?? target));
    }
    if (!counts || !(calls.length >= at)) {
      return original(...input);
    }
    if (writes) {
      // A write that is cut off leaves its first half.
      const [target, data, options] = input;
      const flag = name === "appendFile" ? "a" : options?.flag;
      isTearing = true;
      writeFileSync(target, data.slice(0, data.length >> 1), { mode: options?.mode, flag });
      isTearing = false;
    }
    if (isFull) {
      throw diskIsFull(input[0]);
    }
    process.kill(process.pid, "SIGKILL");
  };
}

process.on("exit", () => {
  if (process.env.FAULT_CALLS_FILE) {
    writeFileSync(process.env.FAULT_CALLS_FILE, JSON.stringify(calls));
  }
});
