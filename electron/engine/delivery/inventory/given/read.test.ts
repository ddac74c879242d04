// biome-ignore-all lint/suspicious/noTemplateCurlyInString: references as configs write them
import fs from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import type { Review } from "../../../../../shared/review.ts";
import { stubVaultKey } from "../../../../testing/credentials.ts";
import { listing, startMcpRegistry } from "../../../../testing/mcp-registry.ts";
import { serveRegistry } from "../../../../testing/remotes.ts";
import { contextIn, refusal, scratchWorkspace, statuses } from "../../../../testing/workspace.ts";
import { commit, propose } from "../../../api/decide.ts";
import { searchServers } from "../../../api/discover.ts";
import { checkForUpdates } from "../../../api/updates/outdated.ts";
import { readLedger } from "../../../state/ledger.ts";
import { approvedExtension, approvedServers, serversOf } from "../../../trust/approved.ts";
import { credentialsFor } from "../../../trust/credentials.ts";
import { SlotIndex } from "../../../trust/find.ts";
import { isAdoptedServer } from "../../server-forms.ts";
import { readGivenServer } from "./read.ts";

const KEY = "q7Zp2Lk9Xv4Rt8Bn3Mw6Hd1C";
const ENTRY = '{"command": "npx", "args": ["-y", "desk"], "env": {"REGION": "eu"}}';
const DESK = { name: "desk", command: "npx", args: ["-y", "desk"], env: { REGION: "eu" } };
const URL = "https://mcp.desk.example/mcp";

async function read(given: string | string[], name?: string) {
  const { workspace, access } = contextIn(scratchWorkspace());
  const server = await readGivenServer(workspace, access, { given, name });
  const { transport, credentials } = serversOf(server.content)[0]!;
  const needed = credentials.filter((each) => each.required && !server.values.has(each.name));
  return {
    ...transport,
    name: server.name,
    notes: server.notes.join(" "),
    values: Object.fromEntries(server.values),
    needed: needed.map((each) => each.name),
  };
}

describe("the same server, however it is written", () => {
  test.each([
    `{"mcpServers": {"desk": ${ENTRY}}}`,
    `\ufeff\r\n{\r\n\u00a0 // Mine\r\n  "mcpServers": {\r\n    ...\r\n    "desk": ${ENTRY},\r\n  }\r\n}\r\n`,
    `\`\`\`json\n"mcpServers": {"desk": ${ENTRY}}\n\`\`\``,
    `/* Add this: */ "desk": ${ENTRY},`,
    ENTRY,
    `{"mcp": {"inputs": [], "servers": {"desk": ${ENTRY}}}}`,
    '{"mcp": {"desk": {"type": "local", "command": ["npx", "-y", "desk"], "environment": {"REGION": "eu"}}}}',
    '{"context_servers": {"desk": {"command": {"path": "npx", "args": ["-y", "desk"], "env": {"REGION": "eu"}}}}}',
    '{"mcpServers": [{"name": "desk", "command": "npx -y desk", "env": {"REGION": "eu"}}]}',
    '{"desk": {"command": "cmd", "args": ["/c", "npx", "-y", "desk"], "env": {"REGION": "eu"}}}',
    '[mcp_servers.desk]\ncommand = "npx"\nargs = ["-y", "desk"]\nenv = { REGION = "eu" }',
    "# Start it\n$ REGION=eu npx \\\r\n  -y 'desk' # Done\n\n",
    "claude mcp add --transport stdio desk --env REGION=eu -- npx -y desk",
    "codex mcp add desk --env=REGION=eu -- npx -y desk",
    "gemini mcp add -e REGION=eu desk npx -y desk",
    `claude mcp add-json desk '${ENTRY}'`,
    `Add this:\n\n\`\`\`json\n{"desk": ${ENTRY}}\n\`\`\`\n\nThen restart it.`,
    `{ ..., "desk": ${ENTRY}, ...}`,
    ENTRY.replace(/"([^"]*)"/g, "“$1”"),
    ENTRY.replace("{", '{"disabled": true, '),
    "`REGION=‘eu’ npx -y desk`",
    "claude mcp add desk —env REGION=eu — npx -y desk",
    "claude mcp add desk \\ --env REGION=eu \\ -- npx -y desk",
    "claude mcp add desk npx -y desk -e REGION=eu",
    `code --add-mcp ${JSON.stringify(JSON.stringify(DESK))}`,
  ])("%j", async (text) => {
    expect(await read(text)).toMatchObject({ ...DESK, notes: "", needed: [] });
  });

  test.each([
    URL,
    `{"desk": {"serverUrl": "${URL}"}}`,
    `{"desk": {"httpUrl": "${URL}"}}`,
    `{"servers": {"desk": {"type": "streamable-http", "url": "${URL}"}}}`,
    `<${URL}>`,
    `claude mcp add -t http desk ${URL}`,
    `codex mcp add desk --url ${URL}`,
  ])("%j", async (text) => {
    expect(await read(text)).toMatchObject({ name: "desk", type: "http", url: URL, notes: "" });
  });
});

test.each([
  ["npx -y @modelcontextprotocol/server-memory@1.0.0", { name: "memory" }],
  ["npx @playwright/mcp@latest", { name: "playwright" }],
  ["uvx --from git+https://git.example/x mcp-server-time", { name: "time" }],
  ["docker run -i --rm -v a:/b mcp/fetch:1", { name: "fetch" }],
  ['{"My Desk (EU)": {"command": "desk"}}', { name: "My-Desk-EU" }],
  ["https://desk.example/sse", { type: "sse" }],
  [
    'desk "$PWD/a b" $(pwd) C:\\Tools\\x',
    {
      args: ["${CLAUDE_PROJECT_DIR}/a b", "${CLAUDE_PROJECT_DIR}", "C:\\Tools\\x"],
    },
  ],
  [`npx -y mcp-remote@latest ${URL}`, { name: "desk", type: "http", url: URL }],
  ["npx mcp-remote https://desk.example/sse", { type: "sse" }],
  [`npx mcp-remote ${URL} --ignore-tool x`, { command: "npx" }],
  ['{"command": "desk", "args": ["“a”"]}', { args: ["“a”"] }],
  ['{"command": "desk", "env": {"KEY": ""}}', { env: { KEY: "${KEY:-}" }, needed: [] }],
  [
    '{"inputs": [{"id": "db", "password": true}], "servers": {"a": {"command": "npx", "args": ["a", "${input:db}"]}}}',
    { needed: ["db_secret"] },
  ],
  ["npx desk --api-key=YOUR-KEY", { args: ["desk", "--api-key=${API_KEY}"], needed: ["API_KEY"] }],
  ["claude mcp add -s user desk desk", { notes: expect.stringContaining("--scope") }],
  ['{"command": "desk", "autoApprove": []}', { notes: expect.stringContaining("autoApprove") }],
])("%j gives %j", async (text, expected) => {
  expect(await read(text)).toMatchObject(expected);
});

test("an OAuth client is carried over, and its secret taken out", async () => {
  const { workspace, access } = contextIn(scratchWorkspace());
  const oauth = { clientId: "desk-app", clientSecret: KEY, callbackPort: 8080, other: 1 };
  const given = JSON.stringify({ url: URL, oauth });
  const { content, values, notes } = await readGivenServer(workspace, access, { given });
  expect(serversOf(content)[0]).toMatchObject({
    oauth: { clientId: "desk-app", callbackPort: 8080 },
  });
  expect([...values.values()]).toEqual([KEY]);
  expect(Buffer.from(content.snapshot.files.get(".mcp.json")!.bytes).toString()).not.toContain(KEY);
  expect(notes.join()).toContain("oauth.other");
});

test("the review of a pasted npx command has its packages", async () => {
  const registry = await serveRegistry();
  registry.publish(
    { name: "desk", version: "1.0.0", bin: "a.js" },
    { "a.js": "#!/usr/bin/env node" },
    "latest",
    30,
  );
  const { shown } = await propose(contextIn(scratchWorkspace()), "addServer", {
    given: "npx desk",
  });
  expect(shown.review.boundaries).toMatchObject([{ sealing: { state: "sealed" } }]);
});

test("~ is the home folder", async () => {
  expect(await read("desk ~/notes a~b")).toMatchObject({ args: [`${homedir()}/notes`, "a~b"] });
});

describe("a placeholder is a field to fill in", () => {
  test.each([
    "<YOUR_TOKEN>",
    "<your token>",
    "YOUR_API_KEY_HERE",
    "your-api-key",
    "sk-your-key",
    "Your key here",
    "api_key_here",
    `ghp_${"x".repeat(36)}`,
    "sk-...",
    "INSERT_TOKEN",
    "my-api-key",
    "[API KEY]",
    "{{token}}",
    "DESK_TOKEN",
    "$DESK_TOKEN",
    "${input:DESK_TOKEN}",
    "{env:DESK_TOKEN}",
  ])("%s", async (blank) => {
    const server = await read(JSON.stringify({ command: "desk", env: { DESK_TOKEN: blank } }));
    expect([server.needed, server.values]).toEqual([["DESK_TOKEN"], {}]);
  });

  test.each([
    [
      "desk /path/to/allowed/dir /Users/username/Desktop <path>",
      ["ALLOWED_DIR", "DESKTOP", "MY_PATH"],
    ],
    ["desk --repository path/to/git/repo", ["REPOSITORY"]],
    ['{"desk": {"type": "http", "url": ""}}', ["SERVER_URL"]],
    ["npx desk --api-key YOUR_API_KEY", ["API_KEY"]],
    ["npx desk --api-key=DESK_SECRET_KEY", ["API_KEY"]],
    ["desk --team <id> --zone=<name>", ["TEAM", "ZONE"]],
    [`claude mcp add -t http d ${URL} -H "Authorization: Bearer <token>"`, ["API_TOKEN"]],
    ["https://<tenant>.desk.example/mcp?key=YOUR_KEY", ["TENANT", "KEY"]],
    ["docker run -e DESK_TOKEN -e OTHER_KEY=<key> desk", ["DESK_TOKEN", "OTHER_KEY"]],
    ["desk --format {date} yourkit /srv/path/to/x", []],
  ])("%s", async (text, needed) => {
    expect(await read(text)).toMatchObject({ needed });
  });
});

describe("a secret", () => {
  test.each([
    `DESK_TOKEN=${KEY} npx desk`,
    `DESK_TOKEN=<${KEY}> npx desk`,
    `docker run -i -e DESK_TOKEN=${KEY} --env=REGION=eu desk`,
    `claude mcp add desk -- docker run --env=DESK_TOKEN=${KEY} desk`,
    `claude mcp add --transport http desk ${URL} --header "Authorization: Bearer ${KEY}"`,
    `${URL}?api_key=${KEY}`,
    `AUTH="Bearer ${KEY}" npx mcp-remote ${URL} --header 'Authorization:\${AUTH}'`,
  ])("in %s is taken out", async (text) => {
    const { values, ...rest } = await read(text);
    expect(Object.values(values)).toEqual([KEY]);
    expect(JSON.stringify(rest).toLowerCase()).not.toContain(KEY.toLowerCase());
  });

  test.each([
    [`--api-key ${KEY}`, ["--api-key", "${API_KEY}"]],
    [`--api-key=${KEY}`, ["--api-key=${API_KEY}"]],
    [`-k ${KEY}`, ["-k", "${SECRET}"]],
    [`postgresql://app:${KEY}@localhost/db`, ["postgresql://app:${PASSWORD}@localhost/db"]],
    [`-H "Authorization: Bearer ${KEY}"`, ["-H", "Authorization: Bearer ${AUTHORIZATION_SECRET}"]],
  ])("in the argument %s is taken out, and the rest is shown", async (words, args) => {
    const { values, ...rest } = await read(`npx desk ${words}`);
    expect([Object.values(values), rest]).toMatchObject([[KEY], { args: ["desk", ...args] }]);
  });

  test("reaches the vault, and no file, review or journal", async () => {
    stubVaultKey();
    const workspace = scratchWorkspace();
    const given = `DESK_TOKEN=${KEY} desk`;
    const proposal = await propose(contextIn(workspace), "addServer", { given });
    const { digest, boundaries } = proposal.shown.review;
    const wrong = commit(proposal, { pinned: { digest: "0".repeat(64) } });
    expect((await refusal(wrong)).code).toBe("digest-mismatch");
    const consent = { digest, boundaries, publishers: [] };
    const added = await commit(proposal, { pinned: { consent } });
    expect(added).toMatchObject({ vaulted: ["DESK_TOKEN"], approved: true });

    const files = [workspace.root, workspace.home]
      .flatMap((folder) => fs.readdirSync(folder, { recursive: true, withFileTypes: true }))
      .filter((each) => each.isFile())
      .map((each) => fs.readFileSync(join(each.parentPath, each.name), "utf8"));
    expect(files.join()).toContain("credential-set");
    expect(JSON.stringify([proposal, added, files])).not.toContain(KEY);
    const slot = new SlotIndex(workspace, readLedger(workspace)).require("desk");
    const [server] = approvedServers(await approvedExtension(workspace, slot));
    expect(await credentialsFor(server!)).toEqual({ DESK_TOKEN: KEY });
    const again = propose(contextIn(workspace), "addServer", { given });
    expect((await refusal(again)).code).toBe("name-taken");
  });

  test("with no keyring, nothing is added", async () => {
    const workspace = scratchWorkspace();
    const proposal = await propose(contextIn(workspace), "addServer", {
      given: `TOKEN=${KEY} desk`,
    });
    const { digest } = proposal.shown.review;
    expect((await refusal(commit(proposal, { pinned: { digest } }))).code).toBe("no-keyring");
    expect(await statuses(workspace)).toEqual({});
  });
});

test.each([
  ["", "names no command"],
  [`{\n"command": "desk"\n"env": {"TOKEN": "${KEY}"}}`, "line 3"],
  [`[mcp_servers.desk]\ntoken = ${KEY}`, "line 2"],
  ['{"name": "desk"}', "holds no server"],
  [`{"a": ${ENTRY}, "b": ${ENTRY}}`, 'several servers: "a", "b"'],
  ["[".repeat(5000), "nested"],
  [`cd desk && TOKEN=${KEY} desk`, "more than one command"],
  [`export TOKEN=${KEY}\ndesk`, "more than one command"],
  ["desk $(cat key)", "needs a shell"],
  [`desk "${KEY}`, "not closed"],
  ["npm install -g desk", "installs a program"],
  ["https://github.com/acme/desk", "page about a server"],
  ["io.github.acme/desk", "neither a command"],
  [`uvx desk --api-key ${KEY}`, "secret is in its command line"],
  [`sh -c "TOKEN=${KEY} desk"`, "cannot be set apart"],
  [`claude mcp add -k${KEY} desk desk`, "does not know the flag"],
  [`claude mcp add --token=${KEY} desk desk`, "does not know the flag"],
  ['{"plugseal": {"command": "desk"}}', "own gateway"],
])("bad input %# is refused with its cause", async (text, cause) => {
  const failure = (await refusal(read(text))).toFailure();
  expect(failure.message).toContain(cause);
  expect(JSON.stringify(failure)).not.toContain(KEY);
});

test("a name chooses one of several", async () => {
  const text = `{"a": {"command": "other"}, "desk": ${ENTRY}}`;
  expect(await read(text, "desk")).toMatchObject(DESK);
});

describe("the MCP registry", () => {
  const token = { name: "DESK_TOKEN", isRequired: true, isSecret: true };
  const stdio = { transport: { type: "stdio" }, version: "1.1.0" };
  const desk = listing("io.github.acme/desk-mcp", {
    packages: [
      {
        ...stdio,
        registryType: "oci",
        identifier: "ghcr.io/acme/desk",
        runtimeArguments: [
          { type: "named", name: "-e", value: "PIN={pin}", variables: { pin: { isSecret: true } } },
        ],
        environmentVariables: [token],
      },
      {
        ...stdio,
        registryType: "npm",
        identifier: "@acme/desk",
        packageArguments: [
          { type: "positional", valueHint: "path", isRequired: true },
          { type: "named", name: "--mode", default: "local" },
          { type: "named", name: "--port" },
        ],
        environmentVariables: [token, { name: "LOG" }],
      },
      {
        ...stdio,
        registryType: "pypi",
        identifier: "desk",
        registryBaseUrl: "https://other.example",
      },
    ],
    remotes: [
      {
        type: "streamable-http",
        url: "https://{tenant}.desk.example/mcp",
        variables: { tenant: { isRequired: true } },
        headers: [{ name: "X-API-Key", isRequired: true, isSecret: true }],
      },
    ],
  });

  async function serve() {
    const registry = await startMcpRegistry([
      listing("com.example/desk-gone", {}, "deleted"),
      listing("com.example/desk-odd", { packages: 5 }),
      listing("com.example/desk-old", { packages: null }, "deprecated"),
      listing("com.example/chair"),
      desk,
    ]);
    onTestFinished(registry.close);
    vi.stubEnv("PLUGSEAL_MCP_REGISTRY", registry.url);
    return contextIn(scratchWorkspace()).access;
  }

  test("a search follows pages, and leaves out what is deleted or unreadable", async () => {
    const access = await serve();
    expect(await searchServers(access, "MCP Desk")).toMatchObject({
      hasMore: false,
      servers: [
        { name: "com.example/desk-old", ways: [], deprecated: true },
        { name: desk.server.name, ways: ["npm", "remote", "oci"] },
      ],
    });
    expect((await searchServers(access, "desk acme")).servers).toHaveLength(1);
  });

  test("a newer listing is an update, which keeps the server's name", async () => {
    const at = (path: string) => [{ type: "streamable-http", url: `http://127.0.0.1:9/${path}` }];
    const notes = listing("io.github.acme/notes", { remotes: at("one") });
    const registry = await startMcpRegistry([notes]);
    onTestFinished(registry.close);
    vi.stubEnv("PLUGSEAL_MCP_REGISTRY", registry.url);
    const context = contextIn(scratchWorkspace());
    const { workspace, access } = context;
    const consentTo = ({ digest, boundaries }: Review) => ({ digest, boundaries, publishers: [] });
    const request = { given: "registry:io.github.acme/notes", name: "My_Notes" };
    const added = await propose(context, "addServer", request);
    await commit(added, { pinned: { consent: consentTo(added.shown.review) } });
    expect(await checkForUpdates(workspace, access)).toMatchObject([{ status: "current" }]);

    Object.assign(notes.server, { version: "2.0.0", remotes: at("two") });
    expect(await checkForUpdates(workspace, access)).toMatchObject([{ status: "outdated" }]);
    const { id } = added.shown.review;
    const update = await propose(context, "update", { name: id, from: { type: "origin" } });
    const consent = consentTo(update.shown.review);
    await commit(update, { pinned: { consent, replaceEdits: false } });
    const slot = new SlotIndex(workspace, readLedger(workspace)).require(id);
    const sealed = await approvedExtension(workspace, slot);
    expect(sealed.record.origin).toMatchObject({ version: "2.0.0", way: "remote" });
    expect(serversOf(sealed.content)).toMatchObject([
      { name: "My_Notes", transport: { url: "http://127.0.0.1:9/two" } },
    ]);
    expect(isAdoptedServer(sealed)).toBe(true);
  });

  test("each form becomes an entry with its fields", async () => {
    await serve();
    const name = `registry:${desk.server.name}`;
    expect(await read(name)).toMatchObject({
      name: "desk",
      args: ["-y", "@acme/desk@1.1.0", "${MY_PATH}", "--mode", "${MODE:-local}"],
      needed: ["MY_PATH", "DESK_TOKEN"],
      notes: expect.stringContaining("left out: LOG, --port"),
    });
    expect(await read(`${name}#remote`)).toMatchObject({
      url: "https://${TENANT}.desk.example/mcp",
      headers: { "X-API-Key": "${X_API_KEY}" },
    });
    expect(await read(`${name}#oci`)).toMatchObject({
      args: ["run", "-i", "--rm", "-e", "PIN", "-e", "DESK_TOKEN", "ghcr.io/acme/desk:1.1.0"],
      needed: ["DESK_TOKEN", "PIN_SECRET"],
    });
    expect((await refusal(read(`${name}#pypi`))).code).toBe("unsupported-format");
    expect((await refusal(read("registry:com.example/desk-gone"))).code).toBe("not-found");
  });
});
