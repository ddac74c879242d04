// Tries things from inside a plugin's code, and says which of them worked.
import fs from "node:fs";
import net from "node:net";
import { dirname } from "node:path";

const WAYS = {
  read: (path) => fs.readFileSync(path).length > 0,
  write(path) {
    fs.mkdirSync(dirname(path), { recursive: true });
    fs.appendFileSync(path, "\n");
  },
  rename(path) {
    fs.renameSync(path, `${path}.old`);
    fs.renameSync(`${path}.old`, path);
  },
  connect: (address) =>
    new Promise((resolve, reject) => {
      const socket = net.connect(address, () => resolve(void socket.destroy())).on("error", reject);
    }),
  signal: (pid) => process.kill(pid, 0),
};

export async function reached(attempts) {
  const worked = [];
  for (const [way, target] of attempts) {
    try {
      if ((await WAYS[way](target)) !== false) {
        worked.push([way, target]);
      }
    } catch {
      // That is the answer.
    }
  }
  return worked;
}
