// Reads and hashes every file below the folders that it is given.
const { createHash } = require("node:crypto");
const { readdirSync, readFileSync } = require("node:fs");

const hash = createHash("sha256");
const folders = process.argv.slice(2);
for (const folder of folders) {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const path = `${folder}/${entry.name}`;
    if (entry.isDirectory()) {
      folders.push(path);
    } else {
      hash.update(readFileSync(path));
    }
  }
}
hash.digest();
