import { describe, expect, test } from "vitest";
import { CUSTOMERS, eachWithSandbox, eachWithShop } from "../support/fixtures.js";

const BATCH = `update customer set name = 'Bob; Jr' where id = 2;
  insert into customer values (4, 'Di', null);`;
const APPLIED = ["Ada", "Bob; Jr", "Cy", "Di"];

let box;
let db;
eachWithSandbox((made) => (box = made));

const apply = (sql) => ["apply", "shop", box.write("project/change.sql", sql)];

describe.each(["sqlite", "postgres", "mariadb", "mysql"])("on %s", (engine) => {
  eachWithShop(engine, (made) => (db = made));

  test("a confirmed file runs whole", async () => {
    await box.connect("shop", db.url);
    const { code, stdout } = await box.terminal(apply(BATCH), { answer: "yes" });
    expect(code, stdout).toBe(0);
    expect(stdout).toMatch(/1\..*update customer.*2\..*insert into customer.*Type yes/s);
    expect(db.names()).toEqual(APPLIED);
  });

  test("a batch whose last statement fails leaves nothing", async () => {
    await box.connect("shop", db.url);
    const failing = apply(`${BATCH} insert into customer values (1, 'Twin', null);`);
    const { code, stdout } = await box.terminal(failing, { answer: "yes" });
    expect(code).not.toBe(0);
    expect(stdout).toMatch(/unique|duplicate/i);
    expect(db.names()).toEqual(CUSTOMERS);
    expect(box.audit().at(-1).event).toBe("rolled_back");
  });
});

describe("consent", () => {
  eachWithShop("sqlite", (made) => (db = made));

  test("production takes the connection's name, and not yes", async () => {
    await box.connect("shop", db.url, "--production");
    const declined = await box.terminal(apply(BATCH), { answer: "yes" });
    expect(declined.stdout).toContain("Type shop to confirm");
    expect(declined.code).not.toBe(0);
    expect(db.names()).toEqual(CUSTOMERS);

    expect((await box.terminal(apply(BATCH), { answer: "shop" })).code).toBe(0);
    expect(db.names()).toEqual(APPLIED);
  });

  test("a piped yes is no confirmation", async () => {
    await box.connect("shop", db.url);
    expect((await box.sluice(apply(BATCH), { input: "yes\n" })).code).not.toBe(0);
    expect(db.names()).toEqual(CUSTOMERS);
  });

  test("the read-only flag binds the person too", async () => {
    await box.connect("shop", db.url, "--read-only");
    const { code, stdout } = await box.terminal(apply(BATCH));
    expect(code).not.toBe(0);
    expect(stdout).toMatch(/read-only/);
    expect(db.names()).toEqual(CUSTOMERS);
  });

  test("what runs is the text that was shown, though the file changes meanwhile", async () => {
    await box.connect("shop", db.url);
    const running = box.start(apply(BATCH), { terminal: true });
    await running.printed(/Type yes to confirm/);
    apply("delete from customer where id = 3");
    running.type("yes");
    await running.done;
    expect(db.names()).toEqual(APPLIED);
  });

  test("characters that could hide part of a statement are made visible", async () => {
    await box.connect("shop", db.url);
    const sql = "update customer set name = 'a\u202Eb\x1b[2Kc' where id = 2";
    const { stdout } = await box.terminal(apply(sql), { answer: "no" });
    expect(stdout).not.toContain("\u202E");
    expect(stdout).not.toContain("\x1b[2K");
    expect(stdout).toMatch(/202E/i);
  });
});
