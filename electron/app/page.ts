import { readFileSync } from "node:fs";
import { extname, join, sep } from "node:path";
import { protocol } from "electron";

const SCHEME = "plugseal";
const ORIGIN = `${SCHEME}://app`;
const FOLDER = join(import.meta.dirname, "..", "renderer");

export const PAGE_URL = `${ORIGIN}/index.html`;

const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "font-src 'self'",
  "img-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join("; ");

const CONTENT_TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".svg": "image/svg+xml",
  ".woff2": "font/woff2",
};

export function isOwnUrl(url: string): boolean {
  return url.startsWith(`${ORIGIN}/`);
}

/** Under `file:` the page could load any file of the user's. Must run before the app is ready. */
export function registerPageScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, codeCache: true } },
  ]);
}

/**
 * `protocol.handle` needs Node's fetch, which takes 40 ms to load. Before the app is ready, that
 * runs beside the start of Chromium's other processes. At the first request, the page waits for it.
 */
export function prepareToServe(): void {
  new Response(new Uint8Array());
}

/** A file that is missing throws, which also fails the request. */
export function servePage(): void {
  protocol.handle(SCHEME, ({ url }) => {
    const path = join(FOLDER, new URL(url).pathname);
    const type = CONTENT_TYPES[extname(path)];
    if (type === undefined || !isOwnUrl(url) || !path.startsWith(FOLDER + sep)) {
      return Response.error();
    }
    const headers = { "content-type": type, "content-security-policy": CONTENT_SECURITY_POLICY };
    return new Response(readFileSync(path), { headers });
  });
}
