-- The tables of the cases, in SQL that both engines take.
CREATE TABLE stores (id integer PRIMARY KEY, name text NOT NULL UNIQUE, region text, code text UNIQUE);
INSERT INTO stores VALUES (1, '上海一店', '华东', NULL), (2, '广州店', '华南', NULL), (3, 'O''Hare', NULL, 'x'), (4, '空店', '华东', 'y');

CREATE TABLE orders (
  id bigint PRIMARY KEY, store_id integer NOT NULL, at_time timestamp NOT NULL, day date NOT NULL,
  status smallint NOT NULL, paid boolean, qty integer, amount numeric(12, 2), fen integer, rate double precision
);
INSERT INTO orders VALUES
  (1, 1, '2026-01-31 23:59:59.5', '2026-01-31', 10, true,  2,    100.10, 2000000000, 0.5),
  (2, 1, '2026-02-01 00:00:00',   '2026-02-01', 20, true,  3,    200.25, 2000000001, 2.5),
  (3, 2, '2026-02-02 08:30:00',   '2026-02-02', 20, false, 0,    NULL,   -5,         -2.5),
  (4, 3, '2024-02-29 12:00:00',   '2024-02-29', 90, NULL,  NULL, 0.05,   NULL,       NULL);

CREATE TABLE "订单明细" ("编号" integer, "Amt" numeric(18, 6), "金额（元）" integer, "order" text, ymd text, ymd_n integer, unix_s bigint, note json);
INSERT INTO "订单明细" VALUES
  (1, 123456789.123456, 5, 'a_b', '20260131', 20260131, 1769875199, '{}'),
  (2, 0.000001,         7, 'a\b', '20260201', 20260201, 1769875200, NULL);

CREATE TYPE mood AS ENUM ('sad', 'glad');
CREATE TABLE kinds (id uuid PRIMARY KEY, mood mood, code char(4), seen timestamptz, ratio real, big bigint, huge numeric(38, 0), fine numeric(38, 10));
INSERT INTO kinds VALUES
  ('00000000-0000-0000-0000-00000000000a', 'sad',  'ab', '2026-01-31 15:59:59+00', 0.1, 9007199254740993,
   18446744073709551615, 1234567890123456789012345678.0123456789),
  ('00000000-0000-0000-0000-00000000000b', 'glad', 'cd', '2026-01-31 16:00:00+00', 0.2, 9223372036854775807,
   -99999999999999999999999999999999999999, -0.0000000001);

CREATE VIEW paid_orders AS SELECT id, amount FROM orders WHERE paid;
CREATE SCHEMA archive;
CREATE TABLE archive.orders (id integer);
CREATE TABLE archive."OldStores" (a integer NOT NULL, b integer NOT NULL, name text, PRIMARY KEY (b, a));
INSERT INTO archive.orders VALUES (99);
INSERT INTO archive."OldStores" VALUES (1, 2, 'old');
