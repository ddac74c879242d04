import { constants } from "node:fs";

/** A file that turned into a link or a pipe since it was listed must neither be followed nor block. */
export const READ_FLAGS: number = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;
