-- Today is Wednesday 2026-03-18. Weeks start on Sunday and the fiscal year in April.

CREATE TABLE stores (id int, name text, region text, closed_on date, deleted boolean);
INSERT INTO stores VALUES
    (1, 'Hill', 'north', NULL, false), (2, 'Port', 'south', NULL, false), (3, 'Depot', NULL, NULL, false),
    (4, 'Mill', 'north', '2025-06-30', false), (5, 'Gone', 'south', NULL, true);

-- Two are called Ann. Tier 9 has no label. Bob has an earlier, deleted row.
CREATE TABLE customers (id int, name text, tier int, city text, home_store int, signed_up date, deleted boolean);
INSERT INTO customers VALUES
    (1, 'Ann', 2, 'Xi''an', 2, '2023-12-20', false), (2, 'Bob', 1, '上海', 2, '2026-01-10', false),
    (2, 'Old Bob', 1, '上海', 2, '2026-01-10', true), (3, 'Ann', 1, '上海', 1, '2026-01-20', false),
    (4, 'Cy', NULL, NULL, 1, '2026-02-05', false), (5, 'Deleted', 1, '上海', 1, '2026-03-01', true),
    (6, 'Dee', 9, '上海', 1, '2026-03-12', false);

CREATE TABLE products (id int, category text, cost numeric(12, 2));
INSERT INTO products VALUES (1, 'book', 10), (2, 'toy', 15), (3, NULL, NULL), (4, 'game', 1);

-- Status: 1 paid, 2 shipped, 9 cancelled.
CREATE TABLE orders (id int, customer_id int, store_id int, placed_at timestamp, status int, channel text, fee numeric(12, 2), deleted boolean);
INSERT INTO orders VALUES
    (1, 1, 1, '2026-02-10 10:00:00', 1, 'web', 10, false),        -- three items and two payments
    (2, 2, 2, '2026-02-28 23:59:59.5', 1, 'till', NULL, false),
    (3, 3, 1, '2026-03-01 00:00:00', 1, 'app', 0, false),         -- a Sunday
    (4, NULL, 3, '2026-03-02 09:00:00', 1, 'till', NULL, false),  -- a walk-in
    (5, 99, 99, '2026-03-07 09:00:00', 1, 'web', 5, false),       -- a Saturday; no such customer or store
    (6, 1, 5, '2026-03-08 09:00:00', 2, 'web', 5, false),         -- at the deleted store
    (7, 1, 1, '2026-03-17 09:00:00', 9, 'web', 8, false),
    (8, 5, 1, '2026-03-10 09:00:00', 1, 'web', 1, false),         -- of the deleted customer
    (9, 2, 1, '2026-03-10 09:00:00', 1, 'web', 2, true),
    (10, 2, 2, '2026-01-31 09:00:00', 1, 'app', 4, false),
    (11, 1, 1, '2026-01-15 09:00:00', 1, 'web', 3, false),
    (12, 1, 4, '2025-02-28 09:00:00', 1, 'till', NULL, false),
    (13, 1, 1, '2025-03-17 09:00:00', 1, 'web', 1, false),
    (14, 1, 1, '2025-03-18 09:00:00', 1, 'web', 1, false),
    (15, 1, 4, '2024-02-29 09:00:00', 1, 'till', NULL, false),
    (16, 1, 4, '2024-02-28 09:00:00', 1, 'till', NULL, false),
    (17, 1, 1, '2025-04-01 00:00:00', 1, 'web', 1, false),
    (18, 4, 2, '2026-02-17 09:00:00', 1, NULL, 6, false),
    (19, 4, 2, '2026-03-16 09:00:00', 1, NULL, 7, false);         -- no items

CREATE TABLE items (id int, order_id int, product_id int, quantity int, amount numeric(12, 2));
INSERT INTO items VALUES
    (1, 1, 1, 1, 50), (2, 1, 1, 1, 30), (3, 1, 2, 1, 20), (4, 2, 2, 2, 200), (5, 3, 1, 3, 100), (6, 4, 3, 1, 40),
    (7, 5, 99, 1, 60), (8, 6, 2, 1, 70), (9, 7, 1, 1, 500), (10, 8, 1, 1, 1000), (11, 9, 1, 1, 2000), (12, 10, 1, 1, 80),
    (13, 11, 2, 1, 25), (14, 12, 1, 1, 11), (15, 13, 1, 1, 13), (16, 14, 1, 1, 17), (17, 15, 1, 1, 7), (18, 16, 1, 1, 3),
    (19, 17, 2, 1, 19), (20, 18, 2, 1, 45),
    (21, 77, 4, 1, 9); -- no such order

-- A payment may be taken at another store than its order's.
CREATE TABLE payments (id int, order_id int, store_id int, method text, amount numeric(12, 2));
INSERT INTO payments VALUES (1, 1, 2, 'card', 60), (2, 1, 1, 'cash', 40), (3, 2, 2, 'card', 200), (4, 3, 1, 'cash', 100);

-- The first is on 1 March in Shanghai.
CREATE TABLE refunds (id int, item_id int, refunded_at timestamptz, amount numeric(12, 2));
INSERT INTO refunds VALUES (1, 3, '2026-02-28 16:30:00+00', 20), (2, 12, '2026-02-05 02:00:00+00', 30);

CREATE TABLE targets (month int, region text, amount numeric(12, 2));
INSERT INTO targets VALUES
    (202502, 'north', 22), (202601, 'north', 50), (202602, 'north', 100), (202602, 'south', 490), (202602, 'west', 10),
    (202603, 'north', 400), (202604, 'north', 300);

CREATE TABLE stock (day date, store_id int, product_id int, quantity int, reserved boolean);
INSERT INTO stock VALUES
    ('2026-01-31', 1, 1, 5, false), ('2026-01-31', 2, 2, 7, false),
    ('2026-02-14', 1, 1, 100, false), ('2026-02-28', 1, 1, 8, false), ('2026-02-28', 2, 2, 2, false),
    ('2026-03-16', 2, 2, 50, false), ('2026-03-17', 1, 1, 4, false), ('2026-03-17', 1, 1, 1, true), ('2026-03-17', 4, 1, 6, false);

-- The legacy side: dates as integers and text with 0 and '' for none, and money in 分.
CREATE TABLE "账单" ("编号" int, "开单日" int, "结清日" text, paid_at bigint, "金额" bigint, kind text, ref text, "删除" text);
INSERT INTO "账单" VALUES
    (1, 20260228, '2026/03/01', 1772294400, 1001, '01', '12', 'N'),     -- paid at midnight on 1 March in Shanghai
    (2, 20260301, '2026/03/07', 1772294399, 250, '01', '30', 'N'),
    (3, 20260302, '', 0, 99, '02', 'n/a', 'N'),
    (4, 0, '', 0, 7, '02', 'n/a', 'N'),
    (5, 20260303, '2026/03/03', 1772500000, 5000, '01', '1', 'Y'),
    (6, 20260214, '2026/02/20', NULL, 1, '03', 'n/a', 'N');

-- Its name and its dimensions' are those that the compiler uses for its own ends.
CREATE TABLE totals (id bigint, day date, place text, n bigint, wide numeric(38, 0), part numeric(12, 2), whole numeric(12, 2));
INSERT INTO totals VALUES
    (9007199254740993, '2026-03-01', 'a', 9223372036854775807, 49999999999999999999999999999999999999, 33.33, 111.10),
    (9007199254740992, '2026-02-01', 'a', 9223372036854775807, 49999999999999999999999999999999999998, 0.07, 0.70),
    (1, '2026-03-02', 'b', 1, 1, 1, 100);

CREATE TABLE shipments (tenant int, no int, day date, carrier text, weight int);
INSERT INTO shipments VALUES (1, 1, '2026-03-01', 'x', 5), (2, 1, '2026-03-01', 'y', 7);
CREATE TABLE parcels (tenant int, no int, size text);
INSERT INTO parcels VALUES (1, 1, 'big'), (1, 1, 'big'), (2, 1, 'small');

-- For the reference queries alone: the rows that exist, joined by hand.
CREATE VIEW live_orders AS
SELECT o.*, CAST(o.placed_at AS date) AS day, s.region, c.id AS known_customer, c.name AS customer, c.city
FROM orders o LEFT JOIN stores s ON s.id = o.store_id AND NOT s.deleted LEFT JOIN customers c ON c.id = o.customer_id AND NOT c.deleted
WHERE NOT o.deleted AND o.customer_id IS DISTINCT FROM 5;
CREATE VIEW valid_orders AS SELECT * FROM live_orders WHERE status IN (1, 2);
CREATE VIEW sold AS
SELECT o.*, i.quantity, i.amount, p.category, p.cost FROM valid_orders o JOIN items i ON i.order_id = o.id LEFT JOIN products p ON p.id = i.product_id;
