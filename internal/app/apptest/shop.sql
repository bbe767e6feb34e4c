-- No key is declared, so wenshu has to check that stores.id is one.
CREATE TABLE stores (id integer, name text, region text, city text);
INSERT INTO stores VALUES (1, '外滩店', '华东', '上海'), (2, '西湖店', '华东', '杭州'), (3, '天河店', '华南', '广州');

CREATE TABLE sales (store_id integer, sold_on date, amount numeric(12, 2));
INSERT INTO sales VALUES
  (1, '2025-02-01', 80.00),
  (1, '2026-01-15', 7.00),
  (1, '2026-02-01', 100.10),
  (2, '2026-02-28', 20.00),
  (3, '2026-02-14', 3.50),
  (3, '2026-03-17', 9.00);
