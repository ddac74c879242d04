// The least that a launch has to do: hash every file in the folder that is given last, and draw a
// row for each skill, in a page that has a scheme of its own.
const { hash } = require("node:crypto");
const { readdirSync, readFileSync } = require("node:fs");
const { join } = require("node:path");
const { app, BrowserWindow, protocol } = require("electron");

const skills = String(process.argv.at(-1));

/** @param {string} name */
function rowOf(name) {
  const hashes = readdirSync(join(skills, name), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => hash("sha256", readFileSync(join(entry.parentPath, entry.name))));
  return `<li>${name} ${hash("sha256", hashes.join())}`;
}

app.setPath("userData", join(__dirname, "data"));
protocol.registerSchemesAsPrivileged([{ scheme: "floor", privileges: { standard: true } }]);
const rows = readdirSync(skills)
  .filter((name) => !name.startsWith("."))
  .map(rowOf);
const page = new Response(rows.join(""), { headers: { "content-type": "text/html" } });
app.whenReady().then(() => {
  protocol.handle("floor", () => page);
  return new BrowserWindow({ width: 1280, height: 820 }).loadURL("floor://app/");
});
