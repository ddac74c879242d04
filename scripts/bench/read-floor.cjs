// Reads and hashes every file of each skill in a folder, and does nothing else.
const { hash } = require("node:crypto");
const { readdirSync, readFileSync } = require("node:fs");

const [skills = "."] = process.argv.slice(2);
const lines = readdirSync(skills).flatMap((skill) =>
  readdirSync(`${skills}/${skill}`).map(
    (file) => `${skill} ${hash("sha256", readFileSync(`${skills}/${skill}/${file}`))}`,
  ),
);
console.log(lines.join("\n"));
