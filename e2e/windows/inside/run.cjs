// Starts a program with Windows' own pipes, which Wine does not make of a Unix one.
const { spawnSync } = require("node:child_process");
const { readFileSync, writeFileSync } = require("node:fs");

const file = process.argv[2];
const { command, env, ...options } = JSON.parse(readFileSync(file, "utf8"));
const shell = typeof command === "string";
const [program, ...args] = shell ? [command] : command;
Object.assign(process.env, env);
const ended = spawnSync(program, args, { ...options, shell, windowsHide: true, encoding: "utf8" });
const { status: code, stdout, stderr, error } = ended;
writeFileSync(file, JSON.stringify({ code, stdout, stderr: error?.message ?? stderr }));
