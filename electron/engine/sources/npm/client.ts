import { Refusal } from "../../../../shared/failure.ts";
import { byteSize } from "../../../../shared/wording.ts";
import { MIB } from "../../base/snapshot/profile.ts";
import { createGet, type Reply } from "../http.ts";
import type { Access } from "../source.ts";
import { authorization, routeOf, type Settings } from "./settings.ts";

const MAX_BYTES = 64 * MIB;
const MAX_REDIRECTS = 5;
const REDIRECTS = [301, 302, 303, 307, 308];

interface Download {
  registry: URL;
  /** Absolute, or relative to the registry. */
  address: string;
  accept: string;
  /** What it is, for a message. */
  subject: string;
}

export type Client = (download: Download) => Promise<Buffer>;

export function registryFault({ host }: URL, fault: string): Refusal {
  const hint = "Try again later, or check the registry in ~/.npmrc.";
  return new Refusal("remote-fault", `${host} ${fault}.`, hint);
}

function refusalOf({ status }: Reply, { host }: URL, subject: string): Refusal {
  if (status === 404) {
    return new Refusal(
      "not-found",
      `${host} does not have ${subject}.`,
      "Check the name. A private package needs its registry and token in ~/.npmrc: a project's .npmrc is not read.",
    );
  }
  if (status === 429) {
    return new Refusal("rate-limited", `${host} is limiting requests.`, "Try again later.");
  }
  if (status === 401 || status === 403) {
    const hint = "Run `npm login` for that registry, or check its token in ~/.npmrc.";
    return new Refusal("remote-refused", `${host} refused ${subject} (HTTP ${status}).`, hint);
  }
  const message = `${host} answered HTTP ${status} for ${subject}.`;
  return new Refusal("remote-fault", message, "Try again later.");
}

function nextUrl(address: string, from: URL, registry: URL): URL {
  const url = URL.canParse(address, from.href) ? new URL(address, from) : undefined;
  if (url === undefined || (url.protocol !== "https:" && url.protocol !== registry.protocol)) {
    throw registryFault(registry, "pointed to an address that is not https");
  }
  url.username = "";
  url.password = "";
  return url;
}

/** Follows redirects itself, so that each request gets only the credential that is meant for it. */
export function createClient(access: Access, settings: Settings): Client {
  const get = createGet(access, routeOf(settings));

  return async ({ registry, address, accept, subject }: Download): Promise<Buffer> => {
    let url = nextUrl(address, registry, registry);
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects += 1) {
      const credential = authorization(settings, registry, url);
      const headers = { accept, ...(credential && { authorization: credential }) };
      const reply = await get({ url, headers, maxBytes: MAX_BYTES });
      const location = reply.headers.get("location");
      if (location !== null && REDIRECTS.includes(reply.status)) {
        url = nextUrl(location, url, registry);
        continue;
      }
      if (reply.status !== 200) {
        throw refusalOf(reply, url, subject);
      }
      if (reply.body === undefined) {
        const message = `${subject} is larger than ${byteSize(MAX_BYTES)}, the limit of a download.`;
        throw new Refusal("limit-exceeded", message, "Get it yourself, and import its folder.");
      }
      return reply.body;
    }
    throw registryFault(registry, "redirected too many times");
  };
}
