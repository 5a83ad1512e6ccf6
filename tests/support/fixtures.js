import { afterAll, afterEach, beforeAll, beforeEach } from "vitest";
import { startDatabase } from "./databases.js";
import { createSandbox } from "./sandbox.js";

/** A value that stands only in a row, so that finding it anywhere else proves a leak. */
export const PLANTED = "zq7-quince@example.test";

const SHOP = `
  drop table if exists purchase;
  drop table if exists customer;
  create table customer (id integer primary key, name varchar(40) not null, email varchar(60) unique);
  create table purchase (id integer primary key, customer_id integer references customer (id), cents integer);
  insert into customer values (1, 'Ada', '${PLANTED}'), (2, 'Bo', 'bo@example.test'), (3, 'Cy', null);
  insert into purchase values (1, 1, 1250), (2, 1, 300), (3, 2, 9900);`;

export const CUSTOMERS = ["Ada", "Bo", "Cy"];

/** Hands `assign` a new sandbox before each test. */
export function eachWithSandbox(assign) {
  let box;
  beforeEach(async () => {
    box = await createSandbox();
    assign(box);
  });
  afterEach(() => box?.close());
}

/** Hands `assign` a database whose small shop is rebuilt before each test; `names()` lists its customers. */
export function eachWithShop(engine, assign) {
  let db;
  beforeAll(async () => {
    db = await startDatabase(engine);
  });
  beforeEach(({ skip }) => {
    if (!db) skip(`${engine} is not installed`);
    db.sql(SHOP);
    assign({ ...db, names: () => db.sql("select name from customer order by id").split("\n") });
  });
  afterAll(() => db?.stop());
}
