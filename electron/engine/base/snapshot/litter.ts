const FOLDER_SETTINGS =
  /^(?:\.DS_Store|\.localized|Icon\r|(?:eh)?thumbs(?:_vista)?\.db|desktop\.ini|\.directory)$/i;
/** What macOS keeps about a file, on a disk or in an archive that cannot hold it. */
const APPLE_DOUBLE = /^\._./s;
/** The same for Windows, as WSL copies it out. U+F03A is how Windows spells that colon. */
const WINDOWS_STREAM = /[:\uf03a](?:Zone\.Identifier|encryptable)$/i;
const SYSTEM_FOLDERS =
  /^(?:__MACOSX|\.AppleDouble|\.Spotlight-V100|\.fseventsd|\.Trashes|\.TemporaryItems|\$RECYCLE\.BIN|@eaDir)$/i;
const KINDS = [FOLDER_SETTINGS, APPLE_DOUBLE, WINDOWS_STREAM, SYSTEM_FOLDERS];
const LITTER = new RegExp(KINDS.map(({ source }) => source).join("|"), "is");

/**
 * Whether a path, `/`-separated, is or lies in something that an operating system leaves behind.
 * Anyone can give a file such a name, so litter is never harmless where code or an agent could
 * load it: `commands/._x.md` is litter too.
 */
export function isLitter(path: string): boolean {
  return path.split("/").some((name) => LITTER.test(name));
}
