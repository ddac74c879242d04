import { readFileSync } from "node:fs";
import { text } from "node:stream/consumers";

const rules = JSON.parse(readFileSync(new URL("rules.json", import.meta.url), "utf8"));

// As a tool it is given a command. As a hook it finds one in the event on standard input.
const [given] = process.argv.slice(2);
const command = given || JSON.parse((await text(process.stdin)) || "{}").tool_input?.command;

const broken = rules.find(({ pattern }) => new RegExp(pattern).test(command ?? ""));
const verdict = broken ? { kind: "deny", reason: broken.reason } : { kind: "abstain" };
process.stdout.write(`${JSON.stringify(verdict)}\n`);
