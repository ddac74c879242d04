import { baseUrl } from "../base-url.ts";

const PUBLIC_API = "https://api.github.com";
const PUBLIC_RAW = "https://raw.githubusercontent.com";

/** Base URLs, without a trailing slash. */
interface Hosts {
  api: string;
  raw: string | undefined;
}

export function configuredHosts(): Hosts {
  const api = baseUrl("PLUGSEAL_GITHUB_API", "github.com") ?? PUBLIC_API;
  // The names of a company's repositories are not for the public raw host to see.
  const raw =
    baseUrl("PLUGSEAL_GITHUB_RAW", "github.com") ?? (api === PUBLIC_API ? PUBLIC_RAW : undefined);
  return { api, raw };
}
