import { findElectron } from "../runtime/electron.ts";
import { requireSystemPackages } from "../runtime/system-packages.ts";

export async function run(): Promise<number> {
  const electron = findElectron();
  await requireSystemPackages(electron);
  console.log(electron);
  return 0;
}
