import { join } from "node:path";

export const ROOT: string = join(import.meta.dirname, "..");
export const DIST: string = join(ROOT, "dist");
export const CLI: string = join(DIST, "cli", "plugseal.cjs");

/** Where the user typed the command. npm itself runs every script in the repository's root. */
export const CALLER_FOLDER: string = process.env.INIT_CWD ?? process.cwd();
