/** Where the proxy listens in a sandbox that has a network of its own. */
export const BRIDGE_PORT = 13128;
export const LOOPBACK = "127.0.0.1";
/** Tells the preload of the proxy, whatever the code does to the usual variables. */
export const PORT_VARIABLE = "PLUGSEAL_PROXY_PORT";
/** On a CONNECT, asks for no answer, since the client is already speaking to the far end. */
export const SILENT_HEADER = "plugseal-silent";

export function inBothCases(names: string[], value: string): Record<string, string> {
  const spellings = names.flatMap((name) => [name, name.toLowerCase()]);
  return Object.fromEntries(spellings.map((name) => [name, value]));
}

export function proxyVariables(port: number): Record<string, string> {
  return {
    ...inBothCases(["HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"], `http://${LOOPBACK}:${port}`),
    [PORT_VARIABLE]: String(port),
  };
}
