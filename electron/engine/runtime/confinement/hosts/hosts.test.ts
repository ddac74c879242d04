import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { DEFAULT_ACCESS } from "../../../../../shared/access.ts";
import { writeFiles } from "../../../../testing/scratch.ts";
import { underSeatbelt } from "../../../base/confine/seatbelt.ts";
import { View } from "../../../base/confine/view.ts";
import { type Command, startProcess } from "../../../base/process/tree.ts";
import { confine } from "../confine.ts";
import { mayLeadTo } from "./addresses.ts";
import { behindProxy } from "./command.ts";
import { upstreamFor } from "./upstream.ts";

const WORLD = join(import.meta.dirname, "../../../../testing/servers/named-hosts.cjs");
const OWN_NETWORK = [...(process.getuid?.() === 0 ? [] : ["-r"]), "--net", "--mount"];
const hasOwnNetwork = spawnSync("unshare", [...OWN_NETWORK, "true"]).status === 0;
const HOSTS = `127.0.0.1 localhost inner.example.test
203.0.113.7 api.example.test example.test other.test notexample.test\n`;

function confined(hosts: string[], script: string): Command {
  const project = writeFiles(join(homedir(), "project"), { hosts: HOSTS });
  const home = join(homedir(), ".plugseal");
  const access = { ...DEFAULT_ACCESS, network: false, hosts };
  const scope = { access, project, home, code: [], data: [], ownHome: join(home, "own") };
  const trusting = ["NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE", "CURL_CA_BUNDLE", "GIT_SSL_CAINFO"];
  const env = {
    HOME: homedir(),
    PATH: `${dirname(process.execPath)}:/usr/bin:/bin`,
    ...Object.fromEntries(trusting.map((name) => [name, join(project, "ca.pem")])),
  };
  return confine({ command: "sh", args: ["-c", script], cwd: project, env }, scope);
}

function setProxy(variables: Record<string, string> = {}) {
  for (const name of Object.keys(process.env).filter((each) => /_proxy$/i.test(each))) {
    vi.stubEnv(name, undefined);
  }
  for (const [name, value] of Object.entries(variables)) {
    vi.stubEnv(name, value);
  }
}

function inOwnNetwork(...commands: Command[]) {
  const cwd = join(homedir(), "project");
  const request = `req -x509 -newkey ed25519 -nodes -keyout key.pem -out ca.pem -subj /CN=test
    -addext subjectAltName=DNS:*.example.test`;
  execFileSync("openssl", request.split(/\s+/), { cwd, stdio: "pipe" });
  const options = {
    cwd,
    input: JSON.stringify(commands),
    encoding: "utf8",
    timeout: 60_000,
  } as const;
  return JSON.parse(execFileSync("unshare", [...OWN_NETWORK, process.execPath, WORLD], options));
}

describe.runIf(hasOwnNetwork)("code with named hosts", { timeout: 60_000 }, () => {
  test("reaches them from Node, Python, curl and git, and reaches no others", () => {
    setProxy();
    const programs = `for url in http://api.example.test https://API.example.test; do
      node -e 'const [, url] = process.argv;
        fetch(url, { method: "POST", body: " fetch" }).then(async (reply) => {
          process.stdout.write(await reply.text());
          require(url.split(":")[0]).get(url, (reply) => reply.pipe(process.stdout));
        })' $url
      python3 -c 'import sys, urllib.request as web; print(web.urlopen(sys.argv[1], b" py").read().decode(), end="")' $url
      curl -sS -d ' curl' $url
      git ls-remote $url/notes | cut -d/ -f3
    done`;
    const others = `for url in other.test example.test notexample.test api.example.test:3128 \\
        203.0.113.7 inner.example.test https://inner.example.test; do curl -fs $url; done
      curl -fs --noproxy '*' api.example.test
      node -e 'fetch("https://other.test").catch((error) => console.log(error.message))'`;
    const hosts = ["*.example.test:80", "*.example.test:443"];
    const { results } = inOwnNetwork(
      confined(hosts, programs),
      confined(hosts, others),
      confined(
        [...hosts, "127.0.0.1:80"],
        "curl -sS inner.example.test. inner.example.test 127.0.0.1",
      ),
    );
    const output = "hello fetch\nhello\nhello py\nhello curl\nhello\n".repeat(2);
    expect(results[0]).toEqual({ output, errors: "" });
    expect(results[1].output).toBe("fetch failed\n");
    expect(results[1].errors.match(/(?<=refused a connection to ).*(?=\.)/g)).toEqual([
      "other.test:80",
      "example.test:80",
      "notexample.test:80",
      "api.example.test:3128",
      "203.0.113.7:80",
      "inner.example.test:80 at the private address 127.0.0.1",
      "inner.example.test:443 at the private address 127.0.0.1",
      "other.test:443",
    ]);
    expect(results[2]).toEqual({ output: "hello\n".repeat(3), errors: "" });
  });

  test("goes through the user's own proxy, whose password it does not get", () => {
    const proxy = "http://me:p%40ss@127.0.0.1:3128";
    setProxy({ HTTPS_PROXY: proxy, http_proxy: proxy, NO_PROXY: "api.example.test" });
    const script = `curl -fsS far.example.test/a https://far.example.test https://api.example.test
      curl -fs other.test inner.example.test; env | grep p%40ss`;
    const { results, seen } = inOwnNetwork(confined(["*.example.test"], script));
    expect(results[0].output, results[0].errors).toBe("hello\n".repeat(3));
    const login = `Basic ${btoa("me:p@ss")}`;
    expect(seen).toEqual([
      `GET http://far.example.test/a ${login}`,
      `CONNECT far.example.test:443 ${login}`,
    ]);
  });

  test("keeps its input, its own ports and its exit code", async () => {
    const serve = `const server = http.createServer((_, reply) => reply.end("own")).listen(0, async () => {
      console.log(await (await fetch("http://localhost:" + server.address().port)).text());
      process.exit(7) })`;
    const command = confined(["api.example.test"], `cat; node -e '${serve}'`);
    const { child } = startProcess(command.command, command.args, command);
    const output = child.stdout.toArray();
    child.stdin.end("input ");
    expect((await once(child, "close"))[0]).toBe(7);
    expect((await output).join("")).toBe("input own\n");
  });

  test("ends, with its proxy and a daemon, when its owner is killed", async () => {
    const command = confined(["a.test"], "trap '' TERM; (setsid sleep 60 &); echo ready; sleep 60");
    const tree = JSON.stringify(join(import.meta.dirname, "../../../base/process/tree.ts"));
    const script = `const given = ${JSON.stringify(command)};
      const inputs = given.inputs.map(({ data }) => Buffer.from(data));
      const args = ["-c", 'exec "$@" >"$0"', "${homedir()}/pipe", given.command, ...given.args];
      require(${tree}).startProcess("/bin/sh", args, { ...given, inputs });`;
    execFileSync("mkfifo", [join(homedir(), "pipe")]);
    const owner = spawn(process.execPath, ["--require", "tsx/cjs", "-e", script]);
    const reader = spawn("cat", [join(homedir(), "pipe")]);
    onTestFinished(() => void [owner.kill(), reader.kill()]);
    await once(reader.stdout, "data");
    owner.kill("SIGKILL");
    // Each of them holds the pipe open for as long as it lives.
    expect(await once(reader, "exit")).toEqual([0, null]);
  });
});

test("on macOS, the profile opens the proxy's port alone, and the code is told of it", async () => {
  vi.spyOn(process, "platform", "get").mockReturnValueOnce("darwin");
  const shows = '#!/bin/sh\necho "$1 $2 $HTTPS_PROXY"; echo "$4" | grep "allow network"';
  const program = join(writeFiles(homedir(), { shows }), "shows");
  execFileSync("chmod", ["+x", program]);
  const access = { network: false, hosts: ["a.test"] };
  const command = behindProxy(
    { command: "sh", args: [], cwd: "/", env: {} },
    access.hosts,
    (told) => underSeatbelt(program, told, new View(), access),
  );
  const output = await startProcess(command.command, command.args, command).child.stdout.toArray();
  expect(output.join("")).toMatch(
    /^-D PROXY=localhost:(\d+) http:\/\/127.0.0.1:\1\n.*\(remote tcp \(param "PROXY"\)\)\)\n$/,
  );
});

test("a name leads to a private address only if that is named, with that port", () => {
  const closed = `0.0.0.0 127.0.0.2 10.1.1.1 172.31.0.1 192.168.1.1 169.254.1.1 100.64.0.1 :: ::1
    ::ffff:10.1.1.1 fd00::1 fe80::1`.split(/\s+/);
  const allowed = [{ name: "a.test" }, { name: "10.1.1.1", port: 80 }];
  expect(closed.filter((address) => mayLeadTo(address, 443, allowed))).toEqual([]);
  for (const address of ["10.1.1.1", "203.0.113.7", "2001:db8::1"]) {
    expect(mayLeadTo(address, 80, allowed), address).toBe(true);
  }
});

test.each([
  ["*", false],
  ["a.test, .Example.com", false],
  ["example.com:443", false],
  ["example.com:80", true],
  ["ample.com,10.0.0.0/8", true],
])("with NO_PROXY=%s, the user's proxy is used: %s", (NO_PROXY, isUsed) => {
  const env = { HTTPS_PROXY: "proxy.test:8080", NO_PROXY };
  expect(upstreamFor({ name: "api.example.com", port: 443 }, false, env) !== undefined).toBe(
    isUsed,
  );
});
