// Run in network and mount namespaces of its own, where it gives names to its loopback servers.
// It starts the commands that it reads from its input, and prints how each went.
const { execFileSync, spawn } = require("node:child_process");
const { once } = require("node:events");
const fs = require("node:fs");
const http = require("node:http");
const https = require("node:https");
const net = require("node:net");
const { text } = require("node:stream/consumers");

const seen = [];

async function answer(request, response) {
  const isGit = request.url.includes("/info/refs");
  const body = await text(request);
  response.end(isGit ? `${"a".repeat(40)}\trefs/heads/hello\n` : `hello${body}\n`);
}

function asProxy(request, response) {
  seen.push(`${request.method} ${request.url} ${request.headers["proxy-authorization"]}`);
  if (request.method !== "CONNECT") {
    return response.end("hello\n");
  }
  response.on("error", () => {}).write("HTTP/1.1 200 OK\r\n\r\n");
  response.pipe(net.connect(443, "127.0.0.1").on("error", () => {})).pipe(response);
}

async function run({ command, args, cwd, env, inputs }) {
  const stdio = ["ignore", "pipe", "pipe", ...inputs.map(() => "pipe")];
  const child = spawn(command, args, { cwd, env, stdio });
  for (const [index, { data }] of inputs.entries()) {
    child.stdio[3 + index].on("error", () => {}).end(Buffer.from(data));
  }
  const [output, errors] = await Promise.all([text(child.stdout), text(child.stderr)]);
  return { output, errors };
}

async function main() {
  execFileSync("ip", ["link", "set", "lo", "up"]);
  // Routed to loopback, so it serves as an outside address without being one of an interface.
  execFileSync("ip", ["route", "add", "local", "203.0.113.7", "dev", "lo"]);
  execFileSync("mount", ["--bind", "hosts", "/etc/hosts"]);
  const tls = { key: fs.readFileSync("key.pem"), cert: fs.readFileSync("ca.pem") };
  const servers = [
    http.createServer(answer).listen(80),
    https.createServer(tls, answer).listen(443),
    http.createServer(asProxy).on("connect", asProxy).listen(3128),
  ];
  await Promise.all(servers.map((server) => once(server, "listening")));
  const results = await Promise.all(JSON.parse(await text(process.stdin)).map(run));
  process.stdout.write(JSON.stringify({ results, seen }), () => process.exit());
}

main();
