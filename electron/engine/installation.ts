import { join } from "node:path";

/** Plugseal's own folder. Every bundle sits two levels below it, as this file does. */
export const INSTALLATION_ROOT: string = join(import.meta.dirname, "..", "..");

export const REFERENCE_PLUGIN: string = join(INSTALLATION_ROOT, "examples/plugins/release-review");
