// Node loads this ahead of the CLI. It leaves the peak resident size, in KiB, in the working folder.
const { writeFileSync } = require("node:fs");

process.on("exit", () => writeFileSync("peak-memory", String(process.resourceUsage().maxRSS)));
