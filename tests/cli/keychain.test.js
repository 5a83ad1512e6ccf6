import { execFileSync, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { eachWithSandbox, eachWithShop } from "../support/fixtures.js";
import { Running, until } from "../support/processes.js";

const installed = !spawnSync("gnome-keyring-daemon", ["--version"]).error;

let box;
let db;
eachWithSandbox((made) => (box = made));
eachWithShop("postgres", (made) => (db = made));

function startDaemon(program, args, env) {
  const running = new Running(program, args, { env });
  onTestFinished(() => running.child.kill());
  return running;
}

/** A desktop login's keychain, on a bus of its own. Gives the variables that lead to it. */
async function startKeychain() {
  const bus = { DBUS_SESSION_BUS_ADDRESS: `unix:path=${join(box.root, "bus")}` };
  const env = { ...box.env, ...bus, XDG_RUNTIME_DIR: box.tmp };
  const listen = ["--session", "--print-address", `--address=${bus.DBUS_SESSION_BUS_ADDRESS}`];
  await startDaemon("dbus-daemon", listen, env).printed(/\n/);
  const unlock = ["--foreground", "--unlock", "--components=secrets"];
  startDaemon("gnome-keyring-daemon", unlock, env).child.stdin.end("login-password");
  const names = [
    "--print-reply",
    "--dest=org.freedesktop.DBus",
    "/",
    "org.freedesktop.DBus.ListNames",
  ];
  await until(() =>
    String(execFileSync("dbus-send", names, { env })).includes("org.freedesktop.secrets"),
  );
  return bus;
}

test.runIf(installed || process.env.CI)(
  "the master key goes in the keychain, and no second one is made when that is out of reach",
  async () => {
    const desktop = { env: await startKeychain() };
    const added = await box.sluice(["connection", "add", "shop", db.url], desktop);
    expect(added.code, added.stderr).toBe(0);
    expect((await box.sluice(["connection", "test", "shop"], desktop)).stdout).toMatch(
      /PostgreSQL/,
    );
    expect((await box.sluice(["doctor"], desktop)).stdout).toContain("is in the keychain");

    expect((await box.sluice(["connection", "test", "shop"])).stderr).toMatch(
      /Unlock the keychain/,
    );
    expect((await box.sluice(["connection", "add", "other", db.url])).stderr).toMatch(/keychain/);
    expect((await box.sluice(["doctor"])).code).not.toBe(0);
    expect(existsSync(join(box.data, "master.key"))).toBe(false);
  },
);
