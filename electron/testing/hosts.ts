import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { gunzipSync } from "node:zlib";
import { onTestFinished, vi } from "vitest";
import { ZipFile } from "yazl";
import { DAY_MS } from "../../shared/packages.ts";
import { forgetNetworkSettings } from "./remotes.ts";

const sha256 = (bytes: Buffer | string) => createHash("sha256").update(bytes).digest("hex");

/** Gives its address, and serves until the test ends. */
async function serve(listener: RequestListener) {
  forgetNetworkSettings();
  vi.stubEnv("npm_config_registry", "none");
  const server = createServer(listener);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** The real git behind its HTTP protocol. Gives the repository's URL. */
export async function serveGit(folder: string) {
  const url = await serve(async (request, response) => {
    const sent = await buffer(request);
    const input = request.headers["content-encoding"] === "gzip" ? gunzipSync(sent) : sent;
    const isListing = request.method === "GET";
    const args = ["upload-pack", "--stateless-rpc", ...(isListing ? ["--advertise-refs"] : [])];
    const env = { PATH: process.env.PATH, GIT_PROTOCOL: "version=2" };
    const kind = isListing ? "advertisement" : "result";
    response.setHeader("content-type", `application/x-git-upload-pack-${kind}`);
    response.end(execFileSync("git", [...args, folder], { input, env }));
  });
  return `${url}/srv.git`;
}

/** Stands in for Docker Hub, which wants a token even for a public image. */
export async function serveImages() {
  const manifests = new Map<string, string>();
  const url: string = await serve(({ url: path = "", headers }, response) => {
    const manifest = manifests.get(path);
    if (path.startsWith("/token?scope=repository%3A") && path.endsWith("%3Apull&service=hub")) {
      response.end('{"token":"anyone"}');
    } else if (headers.authorization !== "Bearer anyone" || manifest === undefined) {
      response.setHeader("www-authenticate", `Bearer realm="${url}/token",service="hub"`);
      response.writeHead(401).end();
    } else {
      response.end(manifest);
    }
  });
  vi.stubEnv("PLUGSEAL_DOCKER_HUB", url);

  /** Moves the tag to a new index, and gives its digest. */
  function push(repository: string, tag: string) {
    const index = JSON.stringify({ schemaVersion: 2, manifests: [], push: manifests.size });
    const digest = `sha256:${sha256(index)}`;
    for (const reference of [tag, digest]) {
      manifests.set(`/v2/${repository}/manifests/${reference}`, index);
    }
    return digest;
  }
  return { manifests, push };
}

interface Wheel {
  files?: Record<string, string>;
  /** Lines of its METADATA. */
  metadata?: string[];
  scripts?: string;
  /** Null for an index that gives no date. */
  daysOld?: number | null;
  /** The end of its file's name. */
  ending?: string;
}

/** A simple index, as PEP 691 and PEP 700 have it, which uv is pointed at. */
export async function serveIndex() {
  const files = new Map<string, { name: string; bytes: Buffer; listed: object }>();
  const requests: string[] = [];
  const url = await serve(({ url: path = "" }, response) => {
    requests.push(path);
    const [, folder, name = ""] = path.split("/");
    const listed = [...files.values()].filter((it) => it.name === name).map((it) => it.listed);
    if (folder === "files") {
      response.end(files.get(name)?.bytes);
    } else {
      response.setHeader("content-type", "application/vnd.pypi.simple.v1+json");
      response.end(JSON.stringify({ meta: { "api-version": "1.1" }, name, files: listed }));
    }
  });
  vi.stubEnv("UV_OFFLINE", undefined);
  vi.stubEnv("UV_DEFAULT_INDEX", `${url}/simple`);

  async function publish(name: string, version: string, wheel: Wheel = {}) {
    const { metadata = [], scripts = "", daysOld = 30, ending = "-py3-none-any.whl" } = wheel;
    const info = `${name}-${version}.dist-info`;
    const head = ["Metadata-Version: 2.1", `Name: ${name}`, `Version: ${version}`];
    const contents = {
      [`${name}.py`]: `VERSION = "${version}"\n`,
      ...wheel.files,
      [`${info}/METADATA`]: `${[...head, ...metadata].join("\n")}\n`,
      [`${info}/WHEEL`]: "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
      [`${info}/entry_points.txt`]: `[console_scripts]\n${scripts}\n`,
    };
    const record = [...Object.keys(contents), `${info}/RECORD`].map((path) => `${path},,\n`);
    const zip = new ZipFile();
    for (const [path, text] of [...Object.entries(contents), [`${info}/RECORD`, record.join("")]]) {
      zip.addBuffer(Buffer.from(text!), path!);
    }
    zip.end();
    const bytes: Buffer = await buffer(zip.outputStream);
    const filename = `${name}-${version}${ending}`;
    const listed = {
      filename,
      url: `${url}/files/${filename}`,
      hashes: { sha256: sha256(bytes) },
      "requires-python": /Requires-Python: (.*)/.exec(metadata.join("\n"))?.[1],
      "upload-time": daysOld === null ? undefined : new Date(Date.now() - daysOld * DAY_MS),
    };
    files.set(filename, { name, bytes, listed });
    return files.get(filename)!;
  }
  return { requests, publish };
}
