import { MIB } from "../../base/snapshot/profile.ts";

export const MAX_FILE_BYTES = 16 * MIB;
export const MAX_FILE_WORDS = `${MAX_FILE_BYTES / MIB} MiB`;

/** What one call hands to a model, notes aside. */
export const MAX_OUTPUT_CHARACTERS = 50_000;

export const DEFAULT_COMMAND_SECONDS = 120;
