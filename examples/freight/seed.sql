-- Synthetic data for schema.sql: about 30,000 waybills from 2024-04-01 to 2026-05-19.
-- Every company, site, phone number and figure is made up.
--
-- PostgreSQL and DuckDB produce identical rows, because everything is integer arithmetic:
--   * A row's draws are h * M % 2147483647 % N, with h its hash in seed_hash and a multiplier M for each draw.
--   * Division is always floor(a / b), since / truncates in PostgreSQL and gives a double in DuckDB.
--
-- Two movements are planted: the carrier 骏驰运输 runs late on waybills of January 2026, and claims for damp
-- cargo (受潮) surge on waybills that left 珠三角 in July 2025.

CREATE TEMP TABLE seed_hash AS
SELECT i, (x * x % 2147483647 + i) * x % 2147483647 AS h
FROM (SELECT i, (CAST(i AS bigint) * 1103515245 + 12345) % 2147483647 AS x FROM generate_series(1, 100000) AS g(i)) s;

-- Day 0 is 2024-04-01, a Monday. Day 778 is the last day with data.
CREATE TEMP TABLE seed_day AS
SELECT n, ym, ym * 100 + dom AS ymd, ym % 100 * 100 + dom AS md, extract(day FROM d + 1) = 1 AS month_end
FROM (SELECT n, d, CAST(extract(year FROM d) * 100 + extract(month FROM d) AS integer) AS ym,
             CAST(extract(day FROM d) AS integer) AS dom
      FROM (SELECT n, DATE '2024-04-01' + CAST(n AS integer) AS d FROM generate_series(-1500, 800) AS g(n)) a) b;

ANALYZE seed_hash;
ANALYZE seed_day;

-- x and y are kilometres on a rough map. Site 25 has just opened and has no business yet.
CREATE TEMP TABLE seed_site AS
SELECT * FROM (VALUES
    (1, '上海青浦站', '长三角', '上海', '上海', 1, 20120308, 2110, 1350),
    (2, '广州白云站', '珠三角', '广东', '广州', 1, 20130515, 1330, 460),
    (3, '苏州昆山站', '长三角', '江苏', '苏州', 1, 20130902, 2080, 1380),
    (4, '深圳龙岗站', '珠三角', '广东', '深圳', 1, 20140318, 1420, 400),
    (5, '北京大兴站', '京津冀', '北京', '北京', 1, 20140610, 1630, 2300),
    (6, '杭州萧山站', '长三角', '浙江', '杭州', 1, 20150401, 2020, 1250),
    (7, '成都新都站', '西南', '四川', '成都', 1, 20151012, 420, 1320),
    (8, '武汉东西湖站', '中部', '湖北', '武汉', 1, 20160321, 1410, 1300),
    (9, '佛山顺德站', '珠三角', '广东', '佛山', 2, 20160808, 1320, 420),
    (10, '郑州经开站', '中部', '河南', '郑州', 1, 20170227, 1370, 1750),
    (11, '天津北辰站', '京津冀', '天津', '天津', 2, 20170605, 1710, 2250),
    (12, '上海奉贤站', '长三角', '上海', '上海', 2, 20171106, 2150, 1320),
    (13, '重庆巴南站', '西南', '重庆', '重庆', 1, 20180409, 650, 1160),
    (14, '西安未央站', '西北', '陕西', '西安', 1, 20180917, 890, 1710),
    (15, '宁波北仑站', '长三角', '浙江', '宁波', 2, 20190311, 2180, 1210),
    (16, '东莞虎门站', '珠三角', '广东', '东莞', 2, 20190722, 1370, 430),
    (17, '南京江宁站', '长三角', '江苏', '南京', 1, 20200518, 1880, 1440),
    (18, '长沙雨花站', '中部', '湖南', '长沙', 2, 20201019, 1300, 1020),
    (19, '石家庄栾城站', '京津冀', '河北', '石家庄', 2, 20210412, 1460, 2100),
    (20, '合肥肥东站', '长三角', '安徽', '合肥', 2, 20210906, 1750, 1430),
    (21, '昆明官渡站', '西南', '云南', '昆明', 2, 20220314, 270, 670),
    (22, '南昌青云谱站', '中部', '江西', '南昌', 2, 20221010, 1590, 1070),
    (23, '兰州西固站', '西北', '甘肃', '兰州', 2, 20230508, 360, 1900),
    (24, '贵阳花溪站', '西南', '贵州', '贵阳', 2, 20231016, 670, 830),
    (25, '银川兴庆站', '西北', '宁夏', '银川', 2, 20260518, 630, 2170)
) AS v(wdbh, wdmc, pq, sf, cs, jyfs, kyrq, x, y);

INSERT INTO t_wd SELECT wdbh, wdmc, pq, sf, cs, jyfs, kyrq FROM seed_site;

INSERT INTO t_cys VALUES
    (1, '自营一队', 'Z'), (2, '自营二队', 'Z'), (3, '骏驰运输', 'W'), (4, '路衡物流', 'W'),
    (5, '驿舟货运', 'W'), (6, '北辙物流', 'W'), (7, '岭岚运输', 'W'), (8, '川陌货运', 'W');

INSERT INTO t_hw VALUES
    ('H01', '五金件', '工业品'), ('H02', '服装', '日用品'), ('H03', '小家电', '电子电器'), ('H04', '轴承', '工业品'),
    ('H05', '饮料', '食品'), ('H06', '瓷砖', '建材'), ('H07', '纸品', '日用品'), ('H08', '显示器', '电子电器'),
    ('H09', '塑料粒子', '工业品'), ('H10', '板材', '建材'), ('H11', '粮油', '食品'), ('H12', '家具', '日用品'),
    ('H13', '线缆', '电子电器'), ('H14', '卫浴', '建材'), ('H15', '冻肉', '生鲜'), ('H16', '水果', '生鲜'),
    ('H17', '乳品', '生鲜');

-- Customers 1 to 300 predate the data and 301 to 760 sign up along the way. The rest never ship, and half of
-- those are deleted. Every 37th takes the name of the customer 31 places before it.
INSERT INTO t_kh
SELECT c.i,
       substr('岚澄砚栩朔珩芮霁桐岱泓昀橙樾沅铄禾屿茂翎岑璟骁', CAST(name_no % 23 + 1 AS integer), 1)
           || substr('川野辰岳禧帆桥畔原峰泉森舟源瑞拓恒盛启越衡维朗', CAST(floor(name_no / 23) + name_no * 5 AS integer) % 23 + 1, 1)
           || (ARRAY['实业', '商贸', '科技', '工贸', '供应链', '集团', '贸易'])[CAST(name_no % 7 + 1 AS integer)],
       (ARRAY['机械制造', '机械制造', '机械制造', '电商', '电商', '快消', '快消', '汽配', '汽配', '家装', '医药', '化工', NULL])[
           CAST(h * 950706376 % 2147483647 % 13 + 1 AS integer)],
       CASE WHEN c.i <= 40 AND h % 5 < 3 THEN 'A' WHEN c.i <= 200 AND h % 3 < 2 OR h % 19 = 0 THEN 'B' ELSE 'C' END,
       (ARRAY['民营', '民营', '民营', '民营', '国企', '外资', '个体', '个体', NULL])[
           CAST(h * 742938285 % 2147483647 % 9 + 1 AS integer)],
       1 + floor(24 * home * (home + 500) / 1500000),
       CASE WHEN h % 11 > 0 THEN '1' || CAST(3000000000 + h * 1226874159 % 2147483647 AS varchar) END,
       d.ymd,
       CASE WHEN c.i > 760 THEN c.i % 2 ELSE 0 END
FROM (SELECT i, h, CASE WHEN i % 37 = 0 THEN i - 31 ELSE i END AS name_no, h * 62089911 % 2147483647 % 1000 AS home
      FROM seed_hash WHERE i <= 820) c
JOIN seed_day d ON d.n = CASE WHEN c.i <= 300 THEN -1 - h % 1400
                              WHEN c.i <= 760 THEN floor((c.i - 301) * 779 / 460) - 3 - h % 10
                              ELSE h % 779 END;

-- A day's count is steady growth, times the weekday, the season and noise.
CREATE TEMP TABLE seed_draw AS
SELECT d.n, d.ymd, s.h,
       'Y' || CAST(d.ymd AS varchar) || lpad(CAST(k AS varchar), 3, '0') AS ydh,
       s.h * 950706376 % 2147483647 % 1000 AS r_customer,
       s.h * 742938285 % 2147483647 % 1000 AS r_origin,
       s.h * 1226874159 % 2147483647 % 1000 AS r_dest,
       s.h * 62089911 % 2147483647 % 1000 AS r_carrier,
       s.h * 1343714438 % 2147483647 % 1000 AS r_product,
       s.h * 630360016 % 2147483647 % 1000 AS r_pay,
       s.h * 397204094 % 2147483647 % 1000 AS r_status,
       s.h * 764261123 % 2147483647 % 1000 AS r_delay,
       s.h * 1583458089 % 2147483647 % 1000 AS r_lines,
       s.h * 784588716 % 2147483647 % 1000 AS r_insure,
       s.h * 1754050460 % 2147483647 % 1000 AS r_deliver,
       s.h * 1137522503 % 2147483647 % 1000 AS r_cost,
       s.h * 1927314871 % 2147483647 % 1000 AS r_claim,
       s.h * 531167549 % 2147483647 % 1000 AS r_delete
FROM (SELECT n, ymd,
             floor((3400 + n * 2)
                   * CASE n % 7 WHEN 5 THEN 80 WHEN 6 THEN 50 WHEN 4 THEN 115 ELSE 105 END
                   * CASE WHEN ymd BETWEEN 20250126 AND 20250205 OR ymd BETWEEN 20260214 AND 20260224 THEN 25
                          WHEN md BETWEEN 916 AND 1215 THEN 125 ELSE 95 END
                   * (85 + h % 31) / 100000000) AS waybills
      FROM seed_day JOIN seed_hash ON i = n + 1000 WHERE n BETWEEN 0 AND 778) d
JOIN generate_series(1, 100) AS g(k) ON k <= d.waybills
JOIN seed_hash s ON s.i = 2000 + d.n * 100 + k;

-- Squaring a draw favours low numbers, so a few customers, sites and carriers take much of the business.
-- Every 13th customer leaves at some point, and its waybills go to the next one.
CREATE TEMP TABLE seed_waybill AS
WITH picked AS (
    SELECT *, 1 + CAST(floor((300 + floor(n * 460 / 779)) * r_customer * (r_customer + 60) / 1060000) AS integer) AS pick,
           1 + CAST(floor(24 * r_dest * (r_dest + 2000) / 3000000) AS integer) AS dest,
           1 + CAST(floor(8 * r_carrier * (r_carrier + 1000) / 2000000) AS integer) AS cysbh,
           CASE WHEN r_product < 600 - floor(n / 10) THEN '01' WHEN r_product < 860 THEN '02'
                WHEN r_product < 920 THEN '03' ELSE '04' END AS cplx
    FROM seed_draw
), placed AS (
    SELECT p.*, k.khbh,
           CASE WHEN r_origin < 760 THEN k.gswd ELSE 1 + r_origin % 24 END AS sfwd,
           CASE WHEN r_pay < CASE k.khdj WHEN 'A' THEN 850 WHEN 'B' THEN 600 ELSE 200 END THEN 'YJ'
                WHEN r_pay % 5 < 3 THEN 'XF' ELSE 'DF' END AS fkfs
    FROM picked p
    JOIN t_kh k ON k.khbh = pick + CASE WHEN pick % 13 = 0 AND n > 200 + pick * 97 % 560 THEN 1 ELSE 0 END
), routed AS (
    SELECT p.*, o.pq, e.wdbh AS mdwd, 40 + abs(o.x - e.x) + abs(o.y - e.y) AS lc
    FROM placed p
    JOIN seed_site o ON o.wdbh = p.sfwd
    JOIN seed_site e ON e.wdbh = CASE WHEN dest = sfwd THEN dest % 24 + 1 ELSE dest END
), promised AS (
    SELECT *, n + CASE cplx WHEN '01' THEN 3 ELSE 2 END + CAST(floor(lc / 800) AS integer) AS due_day FROM routed
)
SELECT *, due_day + CASE WHEN r_delay < 50 + cysbh * 16 + CASE WHEN cysbh = 3 AND ymd BETWEEN 20260101 AND 20260131 THEN 400 ELSE 0 END
                         THEN 1 + r_delay % 4 WHEN r_delay > 650 THEN -1 ELSE 0 END AS sign_day
FROM promised;

ANALYZE seed_waybill;

-- One to three lines a waybill. The first is never deleted.
INSERT INTO t_ydmx
SELECT ydh, xh,
       'H' || lpad(CAST(CASE cplx WHEN '04' THEN 15 + r_goods % 3
                        ELSE 1 + CAST(floor(14 * r_goods * (r_goods + 1500) / 2500000) AS integer) END AS varchar), 2, '0'),
       1 + floor(grams / (12000 + r_goods % 10 * 5000)),
       grams,
       CASE WHEN xh > 1 AND g % 100 < 6 THEN 1 ELSE 0 END
FROM (SELECT ydh, xh, cplx, g, g * 742938285 % 2147483647 % 1000 AS r_goods,
             CAST(CASE cplx WHEN '03' THEN 3000000 + g % 70000 * 100
                  ELSE 20000 + floor(g % 997 * (g % 991) * CASE cplx WHEN '02' THEN 6 ELSE 19 END / 1000) * 100 END AS bigint) AS grams
      FROM (SELECT ydh, xh, cplx, (h + xh * 7919) * (h % 1000003 + xh) % 2147483647 AS g
            FROM seed_waybill JOIN generate_series(1, 3) AS s(xh) ON r_lines < 1000 - (xh - 1) * 460) a) b;

INSERT INTO t_yd
SELECT ydh, w.ymd, khbh, sfwd, mdwd, cysbh, cplx, fkfs, zt, lc, yf,
       CASE WHEN r_insure < CASE cplx WHEN '01' THEN 280 ELSE 450 END THEN 500 + floor(yf * (2 + r_insure % 4) / 1000) * 10 END,
       CASE WHEN r_deliver < 550 AND cplx <> '03' THEN 3000 + floor(kg / 100) * 800 END,
       floor(yf * (CASE cplx WHEN '01' THEN 630 WHEN '02' THEN 560 WHEN '03' THEN 700 ELSE 660 END
                   + cysbh * 8 + sfwd * 2 + floor(r_cost * 3 / 10)) / 1000),
       due.ymd,
       CASE WHEN zt = 4 THEN signed.ymd ELSE 0 END,
       CASE WHEN r_delete < 18 THEN 1 ELSE 0 END
FROM (SELECT *,
             CASE WHEN r_status < 20 + sfwd THEN 9
                  WHEN sign_day <= 778 THEN CASE WHEN r_status >= 988 THEN 5 ELSE 4 END
                  WHEN n = 778 AND r_status < 600 THEN 1 WHEN sign_day = 779 THEN 3 ELSE 2 END AS zt,
             CAST(2500 + floor(kg * (500 + lc) * CASE cplx WHEN '01' THEN 55 WHEN '02' THEN 95 WHEN '03' THEN 26 ELSE 90 END
                               / 10000) * 10 AS bigint) AS yf
      FROM seed_waybill
      JOIN (SELECT ydh, CAST(floor(sum(zl) / 1000) AS bigint) AS kg FROM t_ydmx WHERE scbz = 0 GROUP BY ydh) m USING (ydh)) w
JOIN seed_day due ON due.n = w.due_day
JOIN seed_day signed ON signed.n = w.sign_day;

ANALYZE t_yd;

-- Claims follow delivery or return by up to 20 days. A few waybills have two.
INSERT INTO "理赔单"
SELECT 100000 + row_number() OVER (ORDER BY d.n, ydh, seq), ydh,
       substr(CAST(d.ymd AS varchar), 1, 4) || '-' || substr(CAST(d.ymd AS varchar), 5, 2) || '-' || substr(CAST(d.ymd AS varchar), 7, 2),
       CASE WHEN r_claim >= 55 THEN '受潮'
            ELSE (ARRAY['破损', '破损', '破损', '破损', '破损', '丢失', '丢失', '受潮', '延误', '延误', NULL])[CAST(g % 11 + 1 AS integer)] END,
       state, claimed,
       CASE WHEN state <> 2 THEN floor(claimed * (50 + g % 51) / 100) END,
       CASE WHEN g % 29 = 0 THEN 'Y' ELSE 'N' END
FROM (SELECT *, 5000 + floor(g % 101 * (g % 103) / 6) * 100 AS claimed,
             CASE WHEN sign_day > 735 AND g % 7 < 3 OR g % 97 = 0 THEN 0 WHEN g % 13 < 2 THEN 2 ELSE 1 END AS state
      FROM (SELECT ydh, seq, sign_day, r_claim, (h + seq * 104729) * (h % 999983 + seq) % 2147483647 AS g
            FROM seed_waybill w
            JOIN t_yd y USING (ydh)
            JOIN generate_series(1, 2) AS s(seq) ON seq = 1 OR r_claim < 4
            WHERE y.scbz = 0 AND y.zt IN (4, 5)
              AND r_claim < CASE WHEN pq = '珠三角' AND ymd BETWEEN 20250701 AND 20250731 THEN 300 ELSE 55 END) a) c
JOIN seed_day d ON d.n = sign_day + g % 20
WHERE d.n <= 778;

-- Monthly-account waybills stay receivable for a time that depends on the customer, and are overdue after 45 days.
INSERT INTO t_ysye
SELECT d.ymd, khbh, sum(amount), sum(CASE WHEN d.n - w.n > 45 THEN amount ELSE 0 END)
FROM (SELECT n, y.khbh, yf + coalesce(bjf, 0) + coalesce(shf, 0) AS amount,
             n + 20 + y.khbh * 7 % 11 * 5 + h % 20 + CASE WHEN y.khbh % 17 = 3 THEN 90 ELSE 0 END AS paid_day
      FROM seed_waybill JOIN t_yd y USING (ydh) WHERE y.fkfs = 'YJ' AND y.scbz = 0 AND y.zt <> 9) w
JOIN (SELECT n, ymd FROM seed_day WHERE month_end AND n BETWEEN 0 AND 778 OR n = 778) d ON d.n >= w.n AND d.n < w.paid_day
GROUP BY d.ymd, khbh;

-- A month's budget is the site's average month, scaled for growth and season and rounded down to 100 yuan.
INSERT INTO t_srys
SELECT ym, sfwd,
       floor(total * (3400 + first_day * 2)
             * CASE WHEN ym % 100 IN (10, 11) THEN 122 WHEN ym % 100 IN (9, 12) THEN 108 WHEN ym % 100 = 2 THEN 72 ELSE 94 END
             / 105000000000) * 10000
FROM (SELECT sfwd, CAST(sum(yf + coalesce(bjf, 0) + coalesce(shf, 0)) AS bigint) AS total
      FROM t_yd WHERE scbz = 0 AND zt <> 9 GROUP BY sfwd) s
CROSS JOIN (SELECT ym, min(n) AS first_day FROM seed_day WHERE n BETWEEN 0 AND 778 GROUP BY ym) m;

DROP TABLE seed_waybill;
DROP TABLE seed_draw;
DROP TABLE seed_site;
DROP TABLE seed_day;
DROP TABLE seed_hash;

ANALYZE;
