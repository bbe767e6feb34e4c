CREATE TABLE agents (id INTEGER, name TEXT, grade INTEGER);
INSERT INTO agents VALUES (1, '王伟', 2024), (2, '王伟', 2025), (3, 'eBay desk', NULL), (4, '李娜', 2025);
CREATE TABLE entries (id INTEGER, day DATE, agent_id INTEGER, category TEXT, profit DECIMAL(18,2), budget DECIMAL(18,2), weight DOUBLE);
INSERT INTO entries VALUES
  (1, '2025-10-20', 1, '租金', 99999960, 1, 1),
  (2, '2025-11-05', 1, '租金', 0, 1, 0),
  (3, '2025-12-05', 1, '租金', -25000, 20000, 0.0004),
  (4, '2026-01-05', 1, '租金', 500, 15000.5, 2),
  (5, '2026-01-06', 2, '水电', 500, 1, 2),
  (6, '2026-01-07', 3, '差旅', -300, 1, 2),
  (7, '2026-01-08', 4, NULL, 900, 1, 2),
  (8, '2026-02-10', 1, '租金', 700, 1, 1),
  (9, '2026-02-11', 2, '水电', 700, 1, 1);
