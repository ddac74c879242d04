import { expect, test } from "vitest";
import { packageRequestOf } from "./package-request.ts";

function requestOf(line: string, env = {}) {
  const [command, ...args] = line.split(" ");
  const opened = { snapshot: { files: new Map() }, extension: {} };
  return packageRequestOf(opened, { transport: { type: "stdio", command, args, env } });
}

test.each([
  ["npx -y @a/b@1 --port 1", { specs: ["@a/b@1"], runnerArguments: 2 }],
  ["/usr/bin/npx --yes -- a -p 1", { specs: ["a"], runnerArguments: 3 }],
  ["npx -p a --package=b c d", { specs: ["a", "b"], bin: "c", runnerArguments: 4 }],
  ["bunx a", { specs: ["a"], runnerArguments: 1 }],
  ["bun x a", { specs: ["a"], runnerArguments: 2 }],
  ["pnpm --silent dlx a dlx", { specs: ["a"], runnerArguments: 3 }],
  ["cmd /C NPX.CMD -y a", { specs: ["a"], runnerArguments: 4 }],
])("%s names its packages", (line, request) => {
  expect(requestOf(line)).toMatchObject({ type: "runner", ...request });
});

test.each(["npx", "npx --registry=x a", "npx --no-install a", `npx a@\${VERSION}`])(
  "%s cannot be sealed",
  (line) => expect(requestOf(line)?.type).toBe("unsealable"),
);

test("a server with a registry of its own cannot be sealed", () => {
  expect(requestOf("npx a", { NPM_CONFIG_REGISTRY: "x" })?.type).toBe("unsealable");
});

test.each(["pnpm run dlx", "bun run a", "./npx a", "node a.js"])("%s takes no package", (line) => {
  expect(requestOf(line)).toBeUndefined();
});
