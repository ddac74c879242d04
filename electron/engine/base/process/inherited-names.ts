export const PROXIES = ["HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"].flatMap((name) => [
  name,
  name.toLowerCase(),
]);
const OTHERS = `NO_PROXY no_proxy NODE_USE_ENV_PROXY NODE_EXTRA_CA_CERTS SSL_CERT_FILE SSL_CERT_DIR
  REQUESTS_CA_BUNDLE CURL_CA_BUNDLE DISPLAY WAYLAND_DISPLAY XAUTHORITY`.split(/\s+/);

/** The variables that say how this machine reaches the network and the screen. */
export const INHERITED = [...PROXIES, ...OTHERS];

/** Without these, Plugseal cannot reach the vault's key. */
export const FOR_THE_VAULT = ["DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR", "PLUGSEAL_VAULT_KEY"];
