import { join } from "node:path";

/** Plugseal's own folder. Every bundle sits two levels below it, as this file does. */
export const INSTALLATION_ROOT: string = join(import.meta.dirname, "..", "..");
