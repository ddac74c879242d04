import { join } from "node:path";

// Every bundle sits two levels below it, as this file does.
const root = join(import.meta.dirname, "..", "..");

/** Whether this is the desktop build, whose program holds both Electron and the app. */
export const IS_PACKAGED: boolean = /[\\/]app\.asar(\.unpacked)?$/.test(root);

/**
 * Plugseal's own folder. The desktop build keeps the window's code in an archive, and beside that,
 * as real files, whatever is hashed, copied or started by its path.
 */
export const INSTALLATION_ROOT: string = root.replace(/(?<=[\\/]app\.asar)$/, ".unpacked");
