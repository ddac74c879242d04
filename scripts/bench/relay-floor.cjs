// Starts a server, and passes each message on after parsing it. It checks and records nothing.
const { spawn } = require("node:child_process");
const { createInterface } = require("node:readline");

/**
 * @param {NodeJS.ReadableStream} input
 * @param {NodeJS.WritableStream} output
 */
function pass(input, output) {
  createInterface({ input })
    .on("line", (line) => output.write(`${JSON.stringify(JSON.parse(line))}\n`))
    .on("close", () => output.end());
}

const server = spawn(process.execPath, process.argv.slice(2), {
  stdio: ["pipe", "pipe", "ignore"],
});
pass(process.stdin, server.stdin);
pass(server.stdout, process.stdout);
