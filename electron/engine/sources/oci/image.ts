import { Refusal } from "../../../../shared/failure.ts";
import { isObject } from "../../../../shared/json-object.ts";
import { ifJson } from "../../base/config/if-json.ts";
import { sha256 } from "../../base/snapshot/hash.ts";
import { MIB } from "../../base/snapshot/profile.ts";
import { baseUrl } from "../base-url.ts";
import { createGet, type Get, type Reply } from "../http.ts";
import type { Access } from "../source.ts";

export interface Image {
  /** Absent in a short name, such as `mcp/fetch`. */
  host?: string;
  repository: string;
  tag?: string;
  digest?: string;
}

const HOST = /^(?:[a-z0-9][a-z0-9.-]*|\[[0-9a-f:]+\])(?::\d+)?$/i;
const NAME = /^([a-z0-9][a-z0-9._/-]{0,254})(?::(\w[\w.-]{0,127}))?(?:@(sha256:[0-9a-f]{64}))?$/;
const LOOPBACK = /^(?:localhost|127(?:\.\d+){3}|\[::1\])(?::\d+)?$/;
const HUB = "docker.io";
const MAX_REDIRECTS = 3;
/** An index comes as it is only to a client that accepts one, and its digest serves every system. */
const MANIFESTS = [
  "application/vnd.oci.image.index.v1+json",
  "application/vnd.docker.distribution.manifest.list.v2+json",
  "application/vnd.oci.image.manifest.v1+json",
  "application/vnd.docker.distribution.manifest.v2+json",
].join(", ");

export function notPinnable(message: string): Refusal {
  return new Refusal("invalid-source", message, "Name the image with its digest.");
}

export function parseImage(text: string): Image {
  const [first = "", ...rest] = text.split("/");
  const hasHost = rest.length > 0 && (/[.:A-Z]/.test(first) || first === "localhost");
  const [, repository, tag, digest] = NAME.exec(hasHost ? rest.join("/") : text) ?? [];
  const isSound = repository?.split("/").every((step) => /^[a-z0-9]/.test(step));
  const isHost = !hasHost || (HOST.test(first) && URL.canParse(`https://${first}`));
  if (repository === undefined || !isSound || !isHost) {
    throw notPinnable("What it runs is not the name of an image in a registry.");
  }
  const host = hasHost ? first.replace(/^index\.docker\.io$/, HUB) : undefined;
  const isOfficial = (host ?? HUB) === HUB && !repository.includes("/");
  return { host, repository: isOfficial ? `library/${repository}` : repository, tag, digest };
}

/** With its registry, and with no tag or digest. */
export function fullName({ host = HUB, repository }: Image): string {
  return `${host}/${repository}`;
}

function registryOf({ host = HUB }: Image): string {
  if (host === HUB) {
    return baseUrl("PLUGSEAL_DOCKER_HUB", "Docker Hub") ?? "https://registry-1.docker.io";
  }
  return `${LOOPBACK.test(host) ? "http" : "https"}://${host}`;
}

function fault({ host }: URL, what: string): Refusal {
  const hint = "Try again later, or name the image with its digest.";
  return new Refusal("remote-fault", `${host} ${what}.`, hint);
}

/** A registry on the internet may not send us to an unencrypted address, or to this computer. */
function onward(from: URL, address: string): URL {
  const url = URL.canParse(address, from.href) ? new URL(address, from) : undefined;
  const isLocal = url !== undefined && LOOPBACK.test(url.host);
  const isSafe = isLocal ? LOOPBACK.test(from.host) : url?.protocol === "https:";
  if (url === undefined || !(isSafe || url.origin === from.origin)) {
    throw fault(from, "named an address that Plugseal does not follow");
  }
  return url;
}

async function getManifest(get: Get, first: URL, token?: string): Promise<Reply> {
  let url = first;
  for (let hops = 0; hops <= MAX_REDIRECTS; hops += 1) {
    const isOwn = token !== undefined && url.origin === first.origin;
    const headers = { accept: MANIFESTS, ...(isOwn && { authorization: `Bearer ${token}` }) };
    const reply = await get({ url, headers, maxBytes: 4 * MIB });
    const location = reply.headers.get("location");
    if (location === null || reply.status < 300 || reply.status >= 400) {
      return reply;
    }
    url = onward(url, location);
  }
  throw fault(first, "redirects too often");
}

/** Public images need a token too, which anyone may have. No login of the user's is sent. */
async function anonymousToken(
  get: Get,
  from: URL,
  { repository }: Image,
  challenge: string,
): Promise<string | undefined> {
  const field = (name: string): string | undefined =>
    new RegExp(`\\b${name}="([^"]*)"`, "i").exec(challenge)?.[1];
  const [realm, service] = [field("realm"), field("service")];
  if (!/^bearer /i.test(challenge) || realm === undefined) {
    return undefined;
  }
  const url = onward(from, realm);
  url.searchParams.set("scope", `repository:${repository}:pull`);
  if (service !== undefined) {
    url.searchParams.set("service", service);
  }
  const { status, body } = await get({ url, headers: {}, maxBytes: MIB });
  if (status === 401 || status === 403) {
    return undefined;
  }
  const answer = ifJson(body?.toString() ?? "");
  const token = isObject(answer) && (answer.token ?? answer.access_token);
  if (typeof token !== "string" || !/^[!-~]+$/.test(token)) {
    throw fault(url, "gave no token for the image");
  }
  return token;
}

/** Of the manifest that a tag or a digest names. It is computed here, and not taken on trust. */
export async function digestOf(image: Image, reference: string, access: Access): Promise<string> {
  const get = createGet(access);
  const url = new URL(`${registryOf(image)}/v2/${image.repository}/manifests/${reference}`);
  access.onProgress?.({ step: "resolving" });
  const first = await getManifest(get, url);
  const challenge = first.status === 401 && first.headers.get("www-authenticate");
  const token = challenge && (await anonymousToken(get, url, image, challenge));
  const { status, body } = token ? await getManifest(get, url, token) : first;
  const isDigest = reference.includes(":");
  if ([401, 403, 404].includes(status)) {
    const message = `${fullName(image)}${isDigest ? "@" : ":"}${reference} is not a public image.`;
    throw isDigest
      ? new Refusal("not-found", message, "Correct the lockfile, or update the plugin.")
      : notPinnable(`${message} It may be private, or built on this computer.`);
  }
  const manifest = status === 200 ? ifJson(body?.toString() ?? "") : undefined;
  if (body === undefined || !isObject(manifest) || manifest.schemaVersion !== 2) {
    throw fault(url, `answered with status ${status} and no manifest of an image`);
  }
  const digest = `sha256:${sha256(body)}`;
  if (isDigest && digest !== reference) {
    throw fault(url, `answered for ${reference} with another manifest`);
  }
  return digest;
}
