import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { unescape as unescapeUrl } from "node:querystring";
import { parse } from "ini";
import { Refusal } from "../../../../shared/failure.ts";
import { ifPresent } from "../../base/files/system-error.ts";
import type { Route } from "../http.ts";

const PUBLIC_REGISTRY = "https://registry.npmjs.org/";
const MINIMUM_AGE_DAYS = 3;
const PREFIX = /^npm_config_/i;

export type Settings = ReadonlyMap<string, string>;

function expand(text: string): string {
  return text.replace(/\$\{([^${}?]+)\??\}/g, (_match, name: string) => process.env[name] ?? "");
}

function fromEnvironment(): [string, string][] {
  return Object.entries(process.env).flatMap(([name, value]): [string, string][] => {
    if (!PREFIX.test(name) || !value) {
      return [];
    }
    const key = name.replace(PREFIX, "");
    return [[key.startsWith("//") ? key : key.replace(/(?!^)_/g, "-").toLowerCase(), value]];
  });
}

/** As in npm, a file that a setting names need not exist. */
function readNamed(path: string | undefined): Buffer | undefined {
  return path ? ifPresent(() => readFileSync(path.replace(/^~(?=[/\\])/, homedir()))) : undefined;
}

function fromFile(file: string | undefined): [string, string][] {
  const bytes = readNamed(file);
  // Passing over it would send the names of private packages to the public registry.
  if (bytes?.includes(0)) {
    throw new Refusal("invalid-config", `${file} is not UTF-8 text.`, "Save it as UTF-8.");
  }
  return Object.entries(parse(new TextDecoder().decode(bytes)))
    .filter(([, value]) => typeof value === "string" || Array.isArray(value))
    .map(([key, value]) => [expand(key), expand(String(value))]);
}

/** A project's own .npmrc arrives with a clone, and could send a token anywhere. It is not read. */
export function readSettings(): Settings {
  const environment = new Map(fromEnvironment());
  const userFile = environment.get("userconfig") ?? join(homedir(), ".npmrc");
  const own = new Map([...fromFile(userFile), ...environment]);
  const prefix = own.get("prefix");
  const globalFile = own.get("globalconfig") ?? (prefix && join(prefix, "etc", "npmrc"));
  return new Map([...fromFile(globalFile), ...own]);
}

/** Ends in a slash. It may hold a password. */
export function registryOf(settings: Settings, name: string): URL {
  const scoped = `${name.split("/")[0]}:registry`;
  const key = name.startsWith("@") && settings.has(scoped) ? scoped : "registry";
  const address = settings.get(key) ?? PUBLIC_REGISTRY;
  if (!/^https?:\/\//i.test(address) || !URL.canParse(address)) {
    throw new Refusal(
      "invalid-config",
      `The npm setting ${key} is not an http or https URL.`,
      "Correct it in ~/.npmrc or in the environment.",
    );
  }
  return new URL(address.endsWith("/") ? address : `${address}/`);
}

/** Most malicious releases are found and withdrawn within days. */
export function minimumAgeDays(settings: Settings): number {
  const text = settings.get("min-release-age")?.trim() || String(MINIMUM_AGE_DAYS);
  if (!/^\d{1,5}(?:\.\d+)?$/.test(text)) {
    throw new Refusal(
      "invalid-config",
      "The npm setting min-release-age is not a number of days.",
      "Correct it in ~/.npmrc or in the environment.",
    );
  }
  return Number(text);
}

function basic(user: string, password: string): string {
  return `Basic ${Buffer.from(`${user}:${password}`).toString("base64")}`;
}

function credentialAt(settings: Settings, place: string): string | undefined {
  const [token, auth, user, password] = ["_authToken", "_auth", "username", "_password"].map(
    (key) => settings.get(`${place}/:${key}`) ?? settings.get(`${place}:${key}`),
  );
  if (token) {
    return `Bearer ${token}`;
  }
  if (auth) {
    return `Basic ${auth}`;
  }
  return user && password ? basic(user, Buffer.from(password, "base64").toString()) : undefined;
}

/** The credential whose key is the longest start of the URL. */
function credentialFor(settings: Settings, { host, pathname }: URL): string | undefined {
  const steps = pathname.split("/");
  const places = steps.map((_step, index) => `//${host}${steps.slice(0, index + 1).join("/")}`);
  return places.map((place) => credentialAt(settings, place)).findLast(Boolean);
}

/** Nothing for a URL that a registry sent us to on another host, port or scheme. */
export function authorization(settings: Settings, registry: URL, url: URL): string | undefined {
  if (url.origin !== registry.origin) {
    return undefined;
  }
  const { username, password } = registry;
  const inUrl = username ? basic(unescapeUrl(username), unescapeUrl(password)) : undefined;
  return credentialFor(settings, url) ?? credentialFor(settings, registry) ?? inUrl;
}

function authoritiesOf(settings: Settings): Buffer | undefined {
  const file = settings.get("cafile");
  const bytes = readNamed(file);
  if (bytes !== undefined && !bytes.includes("-----BEGIN ")) {
    throw new Refusal(
      "invalid-config",
      `${file}, which the npm setting cafile names, holds no PEM certificate.`,
      "Save the certificate as PEM text, or correct the setting in ~/.npmrc or in the environment.",
    );
  }
  // The entries of a `ca[]` list were joined with commas.
  const inline = settings.get("ca")?.replace(/,|\\n/g, "\n");
  return bytes ?? (inline?.includes("-----BEGIN ") ? Buffer.from(inline) : undefined);
}

export function routeOf(settings: Settings): Route {
  const proxy = settings.get("https-proxy") || settings.get("proxy") || undefined;
  return {
    httpProxy: proxy,
    httpsProxy: proxy,
    noProxy: settings.get("noproxy"),
    ca: authoritiesOf(settings),
  };
}
