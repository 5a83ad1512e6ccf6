import { createDecipheriv, scryptSync } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { eachWithSandbox, eachWithShop } from "../support/fixtures.js";

let box;
eachWithSandbox((made) => (box = made));

const PASSPHRASE = "eight or more";
const PGPASS = `prod.example.test:5432:shop:app:hidden-secret
test.example.test:5432:shop:app:hidden-secret
`;

const saved = async () => JSON.parse((await box.terminal(["connection", "list", "--json"])).stdout);
const production = async () => (await saved()).map((connection) => connection.production);

/** Runs `sluice connection` at a terminal, typing each answer once its prompt is out. */
async function converse(args, ...turns) {
  const running = box.start(["connection", ...args], { terminal: true });
  for (const [prompt, answer] of turns) {
    await running.printed(prompt);
    running.type(answer);
  }
  return running.done;
}

const exportTo = (file, again = PASSPHRASE) =>
  converse(["export", file], [/Passphrase/, PASSPHRASE], [/again/, again]);

describe.each(["postgres", "mariadb"])("on %s", (engine) => {
  let db;
  eachWithShop(engine, (made) => (db = made));

  test("an exported connection is imported, connects, and is skipped the second time", async () => {
    await box.connect("shop", db.url, "--share", "all", "--grant", `${box.project}=rw`);
    expect((await exportTo("all.sluice")).stdout).toContain("Exported 1 connection");
    await box.terminal(["connection", "remove", "shop"]);

    const { code, stdout } = await converse(
      ["import", "all.sluice"],
      [/Passphrase/, PASSPHRASE],
      [/Which are production/, "1"],
      [/Type yes to confirm/, "yes"],
    );
    expect(code, stdout).toBe(0);
    expect(stdout).toMatch(/grants to outside agents are left out/);
    expect(stdout).not.toContain(new URL(db.url).password);
    expect(await saved()).toMatchObject([{ production: true, sharing: "none", grants: [] }]);
    expect((await box.terminal(["connection", "test", "shop"])).stdout).toContain("Connected");

    const again = await converse(["import", "all.sluice"], [/Passphrase/, PASSPHRASE]);
    expect(again.stdout).toContain("Imported 0, skipped 1, failed 0");
    expect(JSON.stringify(box.audit())).not.toContain(PASSPHRASE);
  });
});

describe("export", () => {
  const add = () => box.connect("shop", "postgres://app:hidden-secret@db.example.test/shop");

  test("another program opens the file by its documented format", async () => {
    await add();
    await exportTo("all.sluice");
    const { scrypt, aes_256_gcm } = JSON.parse(readFileSync(join(box.project, "all.sluice")));
    expect(scrypt).toMatchObject({ log_n: 17, r: 8, p: 1 });
    const cost = { N: 2 ** scrypt.log_n, r: scrypt.r, p: scrypt.p, maxmem: 2 ** 28 };
    const key = scryptSync(PASSPHRASE, Buffer.from(scrypt.salt, "hex"), 32, cost);
    const sealed = Buffer.from(aes_256_gcm, "hex");
    const cipher = createDecipheriv("aes-256-gcm", key, sealed.subarray(0, 12));
    cipher.setAAD(Buffer.from("sluice-connections 1")).setAuthTag(sealed.subarray(-16));
    const plain = Buffer.concat([cipher.update(sealed.subarray(12, -16)), cipher.final()]);
    expect(JSON.parse(plain)).toMatchObject([
      { name: "shop", secrets: { password: "hidden-secret" } },
    ]);
  });

  test("nothing is written without a terminal and a good passphrase, typed twice", async () => {
    await add();
    const input = `${PASSPHRASE}\n${PASSPHRASE}\n`;
    expect((await box.sluice(["connection", "export", "a"], { input })).stderr).toMatch(/terminal/);
    expect((await exportTo("a", "something else")).stdout).toMatch(/differ/);
    expect((await converse(["export", "a"], [/Passphrase/, "seven.."])).stdout).toMatch(/least 8/);
    expect(existsSync(join(box.project, "a"))).toBe(false);
  });

  test("a file is replaced only when confirmed", async () => {
    await add();
    const path = box.write("project/notes.txt", "mine");
    expect((await box.terminal(["connection", "export", path], { answer: "no" })).code).toBe(1);
    expect(readFileSync(path, "utf8")).toBe("mine");
  });

  test("with no terminal, the file's passphrase is not asked for", async () => {
    await add();
    await exportTo("a");
    const { code, stderr } = await box.sluice(["connection", "import", "a"], { input: PASSPHRASE });
    expect([code, stderr]).toEqual([1, expect.stringMatching(/passphrase needs a person/)]);
  });
});

describe("import", () => {
  const pgpass = (more = "") => box.write("home/.pgpass", PGPASS + more);

  test.each([
    ["", [true, false]],
    ["2", [false, true]],
    ["1, 2", [true, true]],
    ["all", [true, true]],
    ["none", [false, false]],
  ])("the answer '%s' says which are production", async (answer, expected) => {
    await converse(["import", pgpass()], [/Enter for 1/, answer], [/to confirm/, "yes"]);
    expect(await production()).toEqual(expected);
  });

  test("a wrong number is asked again, and declining adds nothing", async () => {
    const { code } = await converse(
      ["import", pgpass()],
      [/production/, "3"],
      [/numbers 1 to 2/, "1"],
      [/to confirm/, "no"],
    );
    expect([code, await saved()]).toEqual([1, []]);
  });

  test("with no terminal all are production, and a bad line fails alone", async () => {
    const result = await box.sluice(["connection", "import", "--json", pgpass("hidden-secret\n")]);
    expect(result.code).toBe(1);
    expect(JSON.parse(result.stdout)).toMatchObject({ failed: [{ name: "line 3" }] });
    expect(result.stdout + result.stderr).not.toContain("hidden-secret");
    expect(await production()).toEqual([true, true]);
  });

  test("--dry-run adds nothing, and --only one of its names", async () => {
    const listed = await box.sluice(["connection", "import", "--dry-run", "--json", pgpass()]);
    const { name } = JSON.parse(listed.stdout).entries[1];
    expect(await saved()).toEqual([]);
    expect((await box.sluice(["connection", "import", pgpass(), "--only", "typo"])).code).toBe(1);
    await box.sluice(["connection", "import", pgpass(), "--only", name]);
    expect(await saved()).toMatchObject([{ name: "app@test.example.test/shop" }]);
  });
});
