// A real wayline-server for a test, from $WAYLINE_BIN or else the PATH.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

import { Client } from "wayline";

export class Server {
  folder = mkdtempSync(join(tmpdir(), "wayline-"));
  address = "127.0.0.1:0";
  /** @type {import("node:child_process").ChildProcess | undefined} */
  process;
  /** @type {Client[]} */
  #clients = [];

  /** @param {import("node:test").TestContext} test */
  constructor(test) {
    test.after(async () => {
      for (const client of this.#clients) client.close();
      await this.kill();
      rmSync(this.folder, { recursive: true });
    });
  }

  /**
   * The address and the store outlive a restart.
   * @param {string[]} flags
   */
  async start(...flags) {
    const program = join(process.env.WAYLINE_BIN ?? "", "wayline-server");
    flags.push("--listen", this.address, "--data", join(this.folder, "store"), "--log-level", "error");
    const child = spawn(program, flags, { stdio: ["ignore", "pipe", "inherit"] });
    this.process = child;
    for await (const line of createInterface(child.stdout)) {
      this.address = line.split(" ")[2];
      return this;
    }
    throw new Error("the server did not start");
  }

  async kill() {
    if (this.process?.kill("SIGKILL")) await once(this.process, "exit");
  }

  /** @param {Partial<import("wayline").Options>} options */
  connect(options = {}) {
    const client = new Client({ ...options, address: this.address });
    this.#clients.push(client);
    return client;
  }
}
