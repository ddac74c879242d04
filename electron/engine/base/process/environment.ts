const POSIX_NAMES = "HOME LANG LC_ALL LC_CTYPE LOGNAME PATH SHELL TERM TMPDIR TZ USER";
const WINDOWS_NAMES = `APPDATA COMSPEC HOMEDRIVE HOMEPATH LOCALAPPDATA PATH PATHEXT
  PROCESSOR_ARCHITECTURE PROGRAMDATA PROGRAMFILES PROGRAMFILES(X86) PROGRAMW6432 SYSTEMDRIVE
  SYSTEMROOT TEMP TMP USERNAME USERPROFILE WINDIR`;

/** What a program needs in order to work. Any other variable of ours could be a secret. */
export function minimalEnvironment(): Record<string, string> {
  const names = process.platform === "win32" ? WINDOWS_NAMES : POSIX_NAMES;
  const environment: Record<string, string> = {};
  for (const name of names.split(/\s+/)) {
    const value = process.env[name];
    if (value !== undefined) {
      environment[name] = value;
    }
  }
  return environment;
}
