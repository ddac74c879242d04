import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { gzipSync } from "node:zlib";
import { Header } from "tar/header";

type Files = Record<string, string | Uint8Array>;
type Manifest = { name: string; version: string } & Record<string, unknown>;

interface Published {
  /** Assign to these to have the registry lie. */
  tarball: Buffer;
  dist: { tarball: string; integrity?: string; shasum?: string };
}

export interface LoopbackRegistry {
  /** Ends in a slash. */
  url: string;
  /** Points Plugseal at it. */
  env: { npm_config_registry: string };
  requests: { path: string; authorization: string | undefined }[];
  /** Sees each request first, and returns true if it has dealt with it. */
  intercept?: (request: IncomingMessage, response: ServerResponse) => boolean;
  /** Packs the files, with the manifest as their package.json, and moves the tag to them. */
  publish(manifest: Manifest, files?: Files, tag?: string, daysOld?: number): Published;
  stop(): Promise<void>;
}

function pack(files: Files): Buffer {
  const blocks = Object.entries(files).flatMap(([path, content]) => {
    const bytes = Buffer.from(content);
    const header = Buffer.alloc(512);
    const fields = { path: `package/${path}`, size: bytes.length, mode: 0o644, mtime: new Date(0) };
    new Header({ ...fields, type: "File" }).encode(header);
    return [header, bytes, Buffer.alloc((512 - (bytes.length % 512)) % 512)];
  });
  return gzipSync(Buffer.concat([...blocks, Buffer.alloc(1024)]));
}

export async function onLoopback(server: Server): Promise<string> {
  await once(server.listen(0, "127.0.0.1"), "listening");
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** An npm registry on loopback. Unit tests use `serveRegistry`, in remotes.ts. */
export async function startRegistry(listen = onLoopback): Promise<LoopbackRegistry> {
  const packuments = new Map<
    string,
    {
      name: string;
      versions: Record<string, unknown>;
      "dist-tags": Record<string, string>;
      time: Record<string, string>;
    }
  >();
  const tarballs = new Map<string, Published>();
  const server = createServer((request, response) => {
    const path = decodeURIComponent(request.url ?? "").slice(1);
    registry.requests.push({ path, authorization: request.headers.authorization });
    if (!registry.intercept?.(request, response)) {
      const body = tarballs.get(path)?.tarball ?? JSON.stringify(packuments.get(path));
      response.writeHead(body === undefined ? 404 : 200).end(body);
    }
  });
  const url = new URL(await listen(server)).href;

  const registry: LoopbackRegistry = {
    url,
    env: { npm_config_registry: url },
    requests: [],
    publish(manifest, files = {}, tag = "latest", daysOld = 30) {
      const { name, version } = manifest;
      const tarball = pack({ ...files, "package.json": JSON.stringify(manifest) });
      const path = `${name}/-/${name.split("/").at(-1)}-${version}.tgz`;
      const integrity = `sha512-${createHash("sha512").update(tarball).digest("base64")}`;
      const published = { tarball, dist: { tarball: url + path, integrity } };
      const packument = packuments.get(name) ?? { name, versions: {}, "dist-tags": {}, time: {} };
      packument.versions[version] = { ...manifest, dist: published.dist };
      packument["dist-tags"][tag] = version;
      packument.time[version] = new Date(Date.now() - daysOld * 86_400_000).toISOString();
      packuments.set(name, packument);
      tarballs.set(path, published);
      return published;
    },
    async stop() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
  return registry;
}
