// Loaded before the CLI. It opens a file as a virus scanner does, just as that is to be renamed,
// replaced or deleted, so that the system itself refuses. The next attempt finds it free, unless
// its name is in HELD_FOR_GOOD.
const fs = require("node:fs");
const { basename } = require("node:path");

const UV_FS_O_EXLOCK = 0x10000000;
const refused = new Set();
let isInside = false;

function whileHeld(path, action) {
  const descriptor = fs.openSync(path, UV_FS_O_EXLOCK);
  try {
    return action();
  } catch (error) {
    refused.add(path);
    console.error(`Held: ${basename(path)}`);
    throw error;
  } finally {
    fs.closeSync(descriptor);
  }
}

for (const name of ["renameSync", "unlinkSync", "rmSync"]) {
  const real = fs[name];
  fs[name] = (...args) => {
    const path = args.findLast((each) => typeof each === "string" && fs.existsSync(each));
    // One of these may call another.
    if (isInside || path === undefined || args[1]?.recursive) {
      return real(...args);
    }
    const isFree = refused.delete(path) && basename(path) !== process.env.HELD_FOR_GOOD;
    isInside = true;
    try {
      return isFree ? real(...args) : whileHeld(path, () => real(...args));
    } finally {
      isInside = false;
    }
  };
}
