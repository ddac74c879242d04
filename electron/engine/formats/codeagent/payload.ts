import { canonicalJson } from "../../base/snapshot/hash.ts";
import type { PluginManifest } from "./manifest.ts";

/** The bytes that a signature covers: the RFC 8785 JSON of the manifest without `signature`. */
export function pluginSignaturePayload(manifest: PluginManifest): Uint8Array {
  const { signature: _signature, ...signed } = manifest;
  return Buffer.from(canonicalJson(signed));
}
