import { describe, expect, test } from "vitest";
import { CUSTOMERS, eachWithSandbox, eachWithShop, PLANTED } from "../support/fixtures.js";
import { call, resultJson, say } from "../support/model.js";
import { PROVIDERS } from "../support/sandbox.js";

/** Reads that fail while running, with an error that quotes the planted value. */
const QUOTING_ERRORS = {
  sqlite: "select json_extract('{}', email) from customer where id = 1",
  postgres: "select cast(email as integer) from customer where id = 1",
};

let box;
eachWithSandbox((made) => (box = made));

describe.each(["sqlite", "postgres", "mariadb", "mysql"])("on %s", (engine) => {
  let db;
  eachWithShop(engine, (made) => (db = made));

  describe.each(PROVIDERS)("with %s", (provider) => {
    const ask = (question) => ["ask", "shop", question, "--provider", provider];
    const connect = (...flags) => box.connect("shop", db.url, ...flags);
    const looks = [
      call("search_schema", { text: "customer" }),
      call("describe", { table: "customer" }),
      call("preview", { table: "customer" }),
      [
        say("Let me ", "look."),
        call("query", { sql: "select id, email from customer order by id" }),
      ],
      ...(QUOTING_ERRORS[engine] ? [call("query", { sql: QUOTING_ERRORS[engine] })] : []),
      say("There are ", "three ", "customers."),
    ];

    test("the person sees the rows, and the model only their shape", async () => {
      await connect();
      box.model.script(...looks);
      const { code, stdout } = await box.terminal(ask("Who are our customers?"));

      expect(code, stdout).toBe(0);
      const landmarks = ["Let me look.", "select id, email", "There are three customers."];
      const places = landmarks.map((text) => stdout.indexOf(text));
      expect(places, stdout).not.toContain(-1);
      expect(places, stdout).toEqual(places.toSorted((a, b) => a - b));
      expect(stdout).toContain("READ");
      expect(stdout).toContain(PLANTED);

      expect(box.model.requests).toHaveLength(looks.length);
      expect(box.model.requests[0].prompt).toContain("Who are our customers?");
      const [found, described, previewed, queried] = box.model.results;
      expect(found).toContain("customer");
      expect(described).toContain("email");
      expect(resultJson(previewed).row_count).toBe(3);
      expect(resultJson(queried)).toMatchObject({ connection: "shop", row_count: 3 });
      expect(queried).toContain("withheld");
      expect(box.model.received).not.toContain(PLANTED);
      expect(JSON.stringify(box.audit())).not.toContain(PLANTED);
    });

    test("with sharing on, the model is given the values", async () => {
      await connect("--share", "all");
      box.model.script(...looks);
      const { code, stdout } = await box.terminal(ask("Who are our customers?"));

      expect(code, stdout).toBe(0);
      const [, , previewed, queried, failed] = box.model.results;
      expect(previewed).toContain(PLANTED);
      expect(resultJson(queried).rows).toEqual([
        [1, PLANTED],
        [2, "bo@example.test"],
        [3, null],
      ]);
      if (QUOTING_ERRORS[engine]) expect(failed).toContain(PLANTED);
    });

    test("a proposed batch changes nothing until the person confirms it", async () => {
      await connect();
      const statements = [
        "update customer set name = 'Bob' where id = 2",
        "insert into customer values (4, 'Di', null)",
      ];
      box.model.script(
        call("query", { sql: statements[0] }),
        call("propose_write", { statements, reason: "As asked" }),
        say("Proposed."),
        say("Done."),
      );
      const running = box.start(ask("Rename Bo and add Di"), { terminal: true });
      await running.printed(/Type yes to confirm/);

      expect(box.model.results[0]).toContain("propose_write");
      expect(resultJson(box.model.results[1]).status).toBe("waiting");
      for (const sql of statements) expect(running.stdout).toContain(sql);
      expect(db.names()).toEqual(CUSTOMERS);

      running.type("yes");
      expect((await running.done).code, running.stdout).toBe(0);
      expect(db.names()).toEqual(["Ada", "Bob", "Cy", "Di"]);
      const stages = ["proposed", "confirmed", "committed"];
      const events = box.audit().map((record) => record.event);
      expect(events.filter((event) => stages.includes(event))).toEqual(stages);
    });
  });
});
