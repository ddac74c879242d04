// Reads and hashes each skill in a folder, and writes a copy into each of the other folders. Nothing is staged.
const { hash } = require("node:crypto");
const { mkdirSync, readdirSync, readFileSync, writeFileSync } = require("node:fs");

const [source = ".", ...destinations] = process.argv.slice(2);
for (const skill of readdirSync(source)) {
  for (const file of readdirSync(`${source}/${skill}`)) {
    const bytes = readFileSync(`${source}/${skill}/${file}`);
    hash("sha256", bytes);
    for (const destination of destinations) {
      mkdirSync(`${destination}/${skill}`, { recursive: true });
      writeFileSync(`${destination}/${skill}/${file}`, bytes);
    }
  }
}
