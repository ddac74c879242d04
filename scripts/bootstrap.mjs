// Plain JavaScript with no dependencies, because it has to run in a fresh clone.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";

const root = new URL("../", import.meta.url);

// It would inherit --global or --dry-run from an npm that is installing or packing Plugseal.
const INSTALL =
  "npm ci --include=dev --no-global --no-dry-run --no-audit --no-fund --loglevel=error";

/**
 * The oldest releases that Vite runs on are 20.19 and 22.12.
 * @returns {boolean}
 */
function nodeIsSupported() {
  const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
  return major > 22 || (major === 22 && minor >= 12) || (major === 20 && minor >= 19);
}

/**
 * @param {string} lockfile
 * @returns {Record<string, { version: string, optional?: boolean }>}
 */
function packagesIn(lockfile) {
  const file = new URL(lockfile, root);
  return existsSync(file) ? JSON.parse(readFileSync(file, "utf8")).packages : {};
}

/**
 * Compares the lockfile with npm's own record of what it installed.
 * @returns {boolean}
 */
function dependenciesAreCurrent() {
  const installed = packagesIn("node_modules/.package-lock.json");
  return Object.entries(packagesIn("package-lock.json"))
    .filter(([path, locked]) => path !== "" && !locked.optional)
    .every(([path, locked]) => installed[path]?.version === locked.version);
}

/**
 * npm passes --global on to the install that prepares its clone of a git URL. That one links the
 * clone into the global folder, and the clone is then deleted.
 * @returns {boolean}
 */
function isLinkingTemporaryClone() {
  const { _PACOTE_NO_PREPARE_, npm_config_global, npm_config_install_links } = process.env;
  return Boolean(_PACOTE_NO_PREPARE_ && npm_config_global && !npm_config_install_links);
}

if (isLinkingTemporaryClone()) {
  console.error("npm cannot build a git URL for a global install without --install-links.");
  console.error("Run: npm install --global --install-links <url>");
  process.exit(1);
}

// npm runs `prepare` after `npm ci` as well, the one below included. Each task builds for itself.
if (process.argv[2] === "prepare" && process.env.npm_command === "ci") {
  process.exit(0);
}

if (!nodeIsSupported()) {
  console.error(`Plugseal needs Node 20.19, or 22.12 and later. This is ${process.version}.`);
  process.exit(1);
}

if (!dependenciesAreCurrent()) {
  console.error("Installing dependencies...");
  // The shell finds npm.cmd on Windows. Standard output is kept for the task.
  const { status } = spawnSync(INSTALL, {
    cwd: root,
    shell: true,
    stdio: ["ignore", process.stderr, process.stderr],
  });
  if (status !== 0) {
    process.exit(status ?? 1);
  }
}

const { register } = await import("tsx/esm/api");
register();
await import("./main.ts");
