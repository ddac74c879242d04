/** Windows has no execute bits, no modes for groups and others, and no FIFOs. */
export const IS_POSIX: boolean = process.platform !== "win32";

/** Only Linux stores every name as it is given, whatever its case or its bytes. */
export const IS_LINUX: boolean = process.platform === "linux";
