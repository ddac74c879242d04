import { Refusal } from "../../../../shared/failure.ts";

const PUBLIC_API = "https://api.github.com";
const PUBLIC_RAW = "https://raw.githubusercontent.com";

/** Base URLs, without a trailing slash. */
interface Hosts {
  api: string;
  raw: string | undefined;
}

function baseUrl(variable: string): string | undefined {
  const value = process.env[variable];
  if (!value) {
    return undefined;
  }
  if (!/^https?:\/\//i.test(value) || !URL.canParse(value)) {
    throw new Refusal(
      "invalid-source",
      `${variable} is not an http or https URL.`,
      "Correct it, or unset it to use github.com.",
    );
  }
  const { origin, pathname } = new URL(value);
  return origin + pathname.replace(/\/$/, "");
}

export function configuredHosts(): Hosts {
  const api = baseUrl("PLUGSEAL_GITHUB_API") ?? PUBLIC_API;
  // The names of a company's repositories are not for the public raw host to see.
  const raw = baseUrl("PLUGSEAL_GITHUB_RAW") ?? (api === PUBLIC_API ? PUBLIC_RAW : undefined);
  return { api, raw };
}
