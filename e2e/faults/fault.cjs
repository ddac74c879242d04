// Node loads this ahead of the CLI. It counts the calls that change a file, and at number FAULT_AT
// it kills the process or, with FAULT=full-disk, fails every write from then on.
const fs = require("node:fs");

const CHANGES = ["rename", "rm", "rmdir", "unlink", "truncate", "chmod", "mkdir"];
const WRITES = ["writeFile", "appendFile"];
const at = Number(process.env.FAULT_AT);
const isFull = process.env.FAULT === "full-disk";
const { writeFileSync } = fs;
let calls = 0;
let isTearing = false;

function diskIsFull(target) {
  const path = typeof target === "string" ? target : undefined;
  return Object.assign(new Error("ENOSPC"), { code: "ENOSPC", syscall: "write", path });
}

for (const name of [...CHANGES, ...WRITES]) {
  const original = fs[`${name}Sync`];
  const writes = WRITES.includes(name);
  fs[`${name}Sync`] = (...input) => {
    calls += isFull && !writes ? 0 : 1;
    if (isTearing || !(calls >= at) || (isFull && !writes)) {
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
  if (process.env.FAULT_COUNT_FILE) {
    writeFileSync(process.env.FAULT_COUNT_FILE, String(calls));
  }
});
