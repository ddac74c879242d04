import { once } from "node:events";
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { homedir } from "node:os";
import { join } from "node:path";
import { beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { forgetNetworkSettings, localRepository } from "../../../testing/remotes.ts";
import { scratchFolder, writeFiles } from "../../../testing/scratch.ts";
import { refusal, skillText } from "../../../testing/workspace.ts";
import { newAccess } from "../../api/access.ts";
import { plugsealHome } from "../../base/home.ts";
import { openFromSource } from "../../formats/package.ts";
import { openSource } from "../open.ts";

beforeEach(forgetNetworkSettings);

const skill = (body: string) => ({ "skills/kit/SKILL.md": skillText("kit", body) });

async function read(text: string, access = {}) {
  return openFromSource(await openSource(text, newAccess(access)), "");
}

function script(name: string, body: string) {
  const path = join(writeFiles(scratchFolder(), { [name]: `#!/bin/sh\n${body}\n` }), name);
  chmodSync(path, 0o755);
  return path;
}

async function serve(listener: RequestListener) {
  const server = createServer(listener);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

test("takes a branch, a tag or a commit, and a folder", async () => {
  const { spec, git, commit } = localRepository("kit", skill("One."));
  const first = git("rev-parse", "HEAD");
  const tagged = commit(skill("Two."));
  git("tag", "--annotate", "--message=Two", "v2");
  const last = commit(skill("Three."));
  git("branch", first);
  const commits = { "": last, main: last, v2: tagged, [first]: first, [first.slice(0, 8)]: first };
  for (const [ref, id] of Object.entries(commits)) {
    const { origin } = await read(`${spec}#${ref}::path:skills/kit`);
    expect(origin).toMatchObject({ type: "git", commit: id, path: "skills/kit" });
  }
  git("branch", "v2");
  expect((await refusal(read(`${spec}#v2`))).message).toContain("both a branch and a tag");
  const unmerged = git("commit-tree", "HEAD^{tree}", "-m", "A fork's");
  git("update-ref", "refs/pull/1/head", unmerged);
  for (const rest of ["#none", "#path:none", `#${unmerged}`, "-none"]) {
    expect((await refusal(read(spec + rest))).code).toBe("not-found");
  }
});

test("reads a SHA-256 repository", async () => {
  const { spec, git } = localRepository("kit", skill("One."), "--object-format=sha256");
  expect((await read(`${spec}#path:skills/kit`)).origin).toMatchObject({
    commit: git("rev-parse", "HEAD"),
  });
});

test("runs no hook or filter, and gives the bytes as they are stored", async () => {
  const mark = join(scratchFolder(), "mark");
  const hook = script("reference-transaction", `touch ${mark}`);
  const text = skillText("kit");
  const { spec, git } = localRepository("kit", {
    "SKILL.md": text,
    ".gitattributes": "* filter=mark eol=crlf export-ignore\n",
  });
  const config = `[core]\nhooksPath = ${join(hook, "..")}\n[filter "mark"]\nsmudge = ${hook}\n`;
  writeFiles(homedir(), { ".gitconfig": config });
  const { snapshot } = await read(spec);
  expect(Buffer.from(snapshot.files.get("SKILL.md")!.bytes).toString()).toBe(text);
  expect(existsSync(mark)).toBe(false);

  git("-c", `include.path=${homedir()}/.gitconfig`, "branch", "control");
  expect(existsSync(mark)).toBe(true);
});

test("a commit comes from the cache, unless that was changed", async () => {
  const { spec, folder, git } = localRepository("kit", skill("One."));
  const pinned = `${spec}#${git("rev-parse", "HEAD")}::path:skills/kit`;
  const { digest } = (await read(`${spec}#path:skills/kit`)).snapshot;
  const cache = join(plugsealHome(), "cache/git");
  const name = readdirSync(cache, { recursive: true }).find((each) => each.includes(".pack"));
  const pack = join(cache, name as string);
  writeFileSync(pack, readFileSync(pack).fill(0, 200, 210));
  expect((await read(pinned)).snapshot.digest).toBe(digest);
  rmSync(folder, { recursive: true });
  expect((await read(pinned)).snapshot.digest).toBe(digest);
});

test("reaches an ssh host through the user's own command", async () => {
  const { folder } = localRepository("kit", skill("One."));
  vi.stubEnv("GIT_SSH_COMMAND", script("ssh", 'for last; do :; done; exec sh -c "$last"'));
  const { origin } = await read(`git+ssh://git@git.invalid${folder}#path:skills/kit`);
  expect(origin).toMatchObject({ url: `ssh://git@git.invalid${folder}` });
});

test("never prompts, and sends a host only the credentials that are set for it", async () => {
  const sent = new Set<string | undefined>();
  const url = await serve((request, response) => {
    sent.add(request.headers.authorization);
    response.writeHead(401, { "www-authenticate": "Basic" }).end();
  });
  const helper = (password: string) =>
    `helper = "!f() { echo username=me; echo password=${password}; }; f"\n`;
  const forAll = `[credential]\n${helper("any")}[http]\nextraHeader = Authorization: Bearer any\n`;
  vi.stubEnv("GIT_ASKPASS", script("ask", "echo asked"));
  writeFiles(homedir(), { ".gitconfig": forAll });
  expect((await refusal(read(`git+${url}/kit`))).code).toBe("remote-refused");
  expect([...sent]).toEqual([undefined]);

  writeFiles(homedir(), { ".gitconfig": `${forAll}[credential "${url}"]\n${helper("own")}` });
  await refusal(read(`git+${url}/kit`));
  writeFiles(homedir(), {
    ".gitconfig": `${forAll}[http "${url}"]\nextraHeader =\nextraHeader = Authorization: Bearer own\n`,
  });
  await refusal(read(`git+${url}/kit`));
  expect([...sent]).toEqual([undefined, `Basic ${btoa("me:own")}`, "Bearer own"]);
});

test("can be cancelled, and says when git is missing", async () => {
  const stop = new AbortController();
  const spec = `git+${await serve(() => stop.abort())}/kit`;
  expect((await refusal(read(spec, { signal: stop.signal }))).code).toBe("cancelled");
  vi.stubEnv("PATH", scratchFolder());
  expect((await refusal(read(spec))).message).toContain("needs git");
});
