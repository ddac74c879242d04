import { unescape as decoded } from "node:querystring";

const PROXIES = ["HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"].flatMap((name) => [
  name,
  name.toLowerCase(),
]);
const OTHERS = `NO_PROXY no_proxy NODE_USE_ENV_PROXY NODE_EXTRA_CA_CERTS SSL_CERT_FILE SSL_CERT_DIR
  REQUESTS_CA_BUNDLE CURL_CA_BUNDLE DISPLAY WAYLAND_DISPLAY XAUTHORITY`.split(/\s+/);

/** How this machine reaches the network and the screen. A server that is started by hand has these. */
export function inheritedVariables(): Record<string, string> {
  const set = [...PROXIES, ...OTHERS].flatMap((name): [string, string][] => {
    const value = process.env[name];
    return value === undefined ? [] : [[name, value]];
  });
  return Object.fromEntries(set);
}

/** A proxy's address may hold a password, which is redacted like a credential. */
export function proxyPasswords(): string[] {
  return PROXIES.flatMap((name) => {
    const written = /^(?:\w+:\/\/)?[^:/]*:(.+)@/.exec(process.env[name] ?? "")?.[1];
    return written === undefined ? [] : [written, decoded(written)];
  });
}
