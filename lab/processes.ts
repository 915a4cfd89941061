import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import path from "node:path";
import { locate, type Toolchain } from "./binaries";
import { Hopeless } from "./until";

export type Flags = Record<string, string | number | boolean>;

export interface Daemon {
  /** Throws, with the end of the log, if the program has exited. */
  assertRunning(): void;
  stop(): Promise<void>;
}

// Standard input closes when the parent dies, however it dies; the program's own process group then ends.
const TETHER = 'exec 3<&0; (read -r _ <&3; kill -9 0) & exec "$@"';

/** Runs a server that cannot outlive this process. Its output goes to `<dir>/<program>.log`. */
export function startDaemon(tools: Toolchain, dir: string, program: string, flags: Flags): Daemon {
  const logFile = path.join(dir, `${program}.log`);
  const log = fs.openSync(logFile, "a");
  const args = Object.entries(flags).map(([flag, value]) => `--${flag}=${value}`);
  const child = spawn("sh", ["-c", TETHER, "sh", locate(program, tools) ?? program, ...args], {
    detached: true,
    stdio: ["pipe", log, log],
    // Collecting garbage less often trades some memory for a good deal of CPU.
    env: { GOGC: "300", ...process.env },
  });
  fs.closeSync(log);
  const exited = once(child, "exit");
  return {
    assertRunning(): void {
      if (child.exitCode === null && child.signalCode === null) return;
      throw new Hopeless(`${program} exited:\n${fs.readFileSync(logFile, "utf8").slice(-2000)}`);
    },
    async stop(): Promise<void> {
      child.kill("SIGKILL");
      await exited;
    },
  };
}

/** A port that was free a moment ago. */
export async function freePort(): Promise<number> {
  const server = net.createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as net.AddressInfo;
  await once(server.close(), "close");
  return port;
}

export function lostItsPort(error: unknown): boolean {
  return error instanceof Hopeless && error.message.includes("address already in use");
}
