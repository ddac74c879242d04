import { chmodSync } from "node:fs";
import { delimiter, join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { accessLines } from "../../../../shared/access.ts";
import { serveGit, serveImages } from "../../../testing/hosts.ts";
import { localRepository, serveRegistry } from "../../../testing/remotes.ts";
import { packageFolder, writeFiles } from "../../../testing/scratch.ts";
import { userWith } from "../../../testing/servers/pins.ts";
import { refusal } from "../../../testing/workspace.ts";

/** A server that logs its arguments. */
const RECORDER = `#!${process.execPath}
console.error(process.argv.slice(2).join(" "));
require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  const result = { ...params, capabilities: {}, serverInfo: { name: "s", version: "1" } };
  const answer = method === "initialize" ? { result } : { error: { code: -32601, message: "" } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...answer }));
});`;

function standIn(program: string) {
  const folder = packageFolder("bin", { [program]: RECORDER });
  chmodSync(join(folder, program), 0o755);
  vi.stubEnv("PATH", folder + delimiter + process.env.PATH);
}

describe.skipIf(process.platform === "win32")("a pin", () => {
  test("holds an image for the whole team, until an update", async () => {
    standIn("docker");
    const hub = await serveImages();
    const first = hub.push("library/srv", "latest");
    const lead = await userWith("docker run -i --name srv srv --flag");
    expect(await lead.wording()).toContain(`image ${first} of docker.io/library/srv:latest`);
    await lead.approve();
    expect(await lead.status()).toBe("current");

    const second = hub.push("library/srv", "latest");
    expect(await lead.status()).toBe("outdated");
    const mate = await lead.teammate();
    await mate.approve((await lead.server()).packages!.hash);
    expect(await mate.said()).toBe(`run -i --name srv docker.io/library/srv@${first} --flag`);
    await mate.update();
    expect(await mate.said()).toContain(second);
  });

  test("leaves a container to confine itself, which no other command inherits", async () => {
    (await serveImages()).push("library/srv", "latest");
    const user = await userWith("docker run --privileged -iv/:/host srv");
    const said = accessLines((await user.shown()).confinement!).map(({ text }) => text);
    expect(said.join("\n")).toMatch(/container confines it.*--privileged.*-v \/:\/host/s);
    await user.approve();
    expect((await user.server()).access).toBeUndefined();

    const usual = (await (await userWith("node a.js")).shown()).confinement?.access;
    const entry = { command: "docker", args: ["run", "srv"], env: { PATH: "bin" } };
    const servers = JSON.stringify({ mcpServers: { main: entry } });
    writeFiles(user.workspace.root, { ".codeagent/plugins/kit/.mcp.json": servers });
    expect((await user.shown()).confinement?.access).toEqual(usual);
  });

  test("is not made of a private image, or of a registry's wrong answer", async () => {
    const hub = await serveImages();
    const own = await userWith("docker run acme/own:1");
    expect(await own.wording()).toMatch(/cannot be sealed.*acme\/own:1 is not a public image/);
    expect(await (await userWith("podman run srv")).wording()).toContain("cannot be sealed");

    hub.manifests.set("/v2/acme/srv/manifests/1", "<html>");
    const user = await userWith("docker run acme/srv:1");
    expect((await refusal(user.approve())).code).toBe("remote-fault");
  });

  test("is made only of an image or a repository that the managed policy allows", async () => {
    const hub = await serveImages();
    hub.push("library/srv", "latest");
    const url = await serveGit(localRepository("srv", { "package.json": "{}" }).folder);
    const users = [await userWith("docker run srv"), await userWith(`npx git+${url}`)];
    const python = await userWith(`uvx --from git+${url} srv`);
    const earlier = await Promise.all(users.map((user) => user.shown()));
    const policy = packageFolder("policy", { "policy.json": '{"allowed_sources": ["path:*"]}' });
    vi.stubEnv("PLUGSEAL_ORG_POLICY_DIR", policy);
    expect(await python.wording()).toContain(`git:${url} is not among them`);
    for (const [index, user] of users.entries()) {
      expect(await user.wording()).toMatch(/cannot be approved.*is not among them/);
      expect((await refusal(user.approve(earlier[index]!.hash))).code).toBe("policy-restricted");
    }

    const allowed_sources = ["path:*", "image:docker.io/library/*", `git:${url}`];
    writeFiles(policy, { "policy.json": JSON.stringify({ allowed_sources }) });
    for (const user of users) {
      await user.approve();
      expect((await user.shown()).approved).toBe(true);
    }
  });

  test("seals a commit that needs no build, with its dependencies", async () => {
    const repository = localRepository("srv", {
      "package.json": JSON.stringify({ name: "srv", bin: "main.js", dependencies: { dep: "1" } }),
      "main.js": RECORDER.replace("slice(2)", 'slice(2).concat(require("dep"))'),
    });
    const url = await serveGit(repository.folder);
    const registry = await serveRegistry();
    registry.publish({ name: "dep", version: "1.0.0" }, { "index.js": "module.exports = 'dep'" });
    const user = await userWith(`npx -y git+${url} --flag`);
    await user.approve();
    repository.commit({ "main.js": "" });
    await registry.stop();
    expect(await user.said()).toBe("--flag dep");
  });

  test("holds npx to a commit that needs a build, and says what is not pinned", async () => {
    standIn("npx");
    const repository = localRepository("srv", { "package.json": '{"scripts":{"prepare":"tsc"}}' });
    const first = repository.git("rev-parse", "HEAD");
    const url = await serveGit(repository.folder);
    const lead = await userWith(`npx -y --package=git+${url}#main srv`);
    expect(await lead.wording()).toMatch(/dependencies are not pinned.*prepare/);
    await lead.approve();

    repository.commit({});
    expect(await lead.status()).toBe("outdated");
    const mate = await lead.teammate();
    await mate.approve((await lead.server()).packages!.hash);
    expect(await mate.said()).toBe(`-y --package=git+${url}#${first} srv`);
  });
});
