-- A synthetic road-freight company with a legacy schema: pinyin abbreviations, dates as integers or text,
-- money in fen, weights in grams, soft deletes and no foreign keys. Runs on PostgreSQL and DuckDB.
-- Load seed.sql next. Metric definitions are in glossary.md.

CREATE TABLE t_wd (
    wdbh integer PRIMARY KEY,
    wdmc varchar(40) NOT NULL,
    pq   varchar(20) NOT NULL,
    sf   varchar(20) NOT NULL,
    cs   varchar(20) NOT NULL,
    jyfs smallint NOT NULL,
    kyrq integer NOT NULL
);
COMMENT ON TABLE t_wd IS '网点';
COMMENT ON COLUMN t_wd.wdbh IS '网点编号';
COMMENT ON COLUMN t_wd.wdmc IS '网点名称';
COMMENT ON COLUMN t_wd.pq IS '片区';
COMMENT ON COLUMN t_wd.sf IS '省份';
COMMENT ON COLUMN t_wd.cs IS '城市';
COMMENT ON COLUMN t_wd.jyfs IS '经营方式 1直营 2加盟';
COMMENT ON COLUMN t_wd.kyrq IS '开业日期 yyyymmdd';

CREATE TABLE t_kh (
    khbh integer PRIMARY KEY,
    khmc varchar(60) NOT NULL,
    hy   varchar(20),
    khdj varchar(1) NOT NULL,
    qylx varchar(20),
    gswd integer NOT NULL,
    lxdh varchar(20),
    qyrq integer NOT NULL,
    scbz smallint NOT NULL
);
COMMENT ON TABLE t_kh IS '客户';
COMMENT ON COLUMN t_kh.khbh IS '客户编号';
COMMENT ON COLUMN t_kh.khmc IS '客户名称，有重名';
COMMENT ON COLUMN t_kh.hy IS '行业，未填为空';
COMMENT ON COLUMN t_kh.khdj IS '客户等级 A战略 B重点 C普通';
COMMENT ON COLUMN t_kh.qylx IS '企业类型，未填为空';
COMMENT ON COLUMN t_kh.gswd IS '归属网点 t_wd.wdbh';
COMMENT ON COLUMN t_kh.lxdh IS '联系电话';
COMMENT ON COLUMN t_kh.qyrq IS '签约日期 yyyymmdd';
COMMENT ON COLUMN t_kh.scbz IS '删除标志 0正常 1已删除';

CREATE TABLE t_cys (
    cysbh integer PRIMARY KEY,
    cysmc varchar(40) NOT NULL,
    yllx  varchar(1) NOT NULL
);
COMMENT ON TABLE t_cys IS '承运商';
COMMENT ON COLUMN t_cys.cysbh IS '承运商编号';
COMMENT ON COLUMN t_cys.cysmc IS '承运商名称';
COMMENT ON COLUMN t_cys.yllx IS '运力类型 Z自有 W外协';

CREATE TABLE t_hw (
    hwdm varchar(4) PRIMARY KEY,
    hwmc varchar(20) NOT NULL,
    hwlb varchar(20) NOT NULL
);
COMMENT ON TABLE t_hw IS '货物字典';
COMMENT ON COLUMN t_hw.hwdm IS '货物代码';
COMMENT ON COLUMN t_hw.hwmc IS '品名';
COMMENT ON COLUMN t_hw.hwlb IS '货类';

CREATE TABLE t_yd (
    ydh   varchar(12) PRIMARY KEY,
    kdrq  integer NOT NULL,
    khbh  integer NOT NULL,
    sfwd  integer NOT NULL,
    mdwd  integer NOT NULL,
    cysbh integer NOT NULL,
    cplx  varchar(2) NOT NULL,
    fkfs  varchar(2) NOT NULL,
    zt    smallint NOT NULL,
    lc    integer NOT NULL,
    yf    bigint NOT NULL,
    bjf   bigint,
    shf   bigint,
    yscb  bigint NOT NULL,
    cnrq  integer NOT NULL,
    qsrq  integer NOT NULL,
    scbz  smallint NOT NULL
);
COMMENT ON TABLE t_yd IS '运单';
COMMENT ON COLUMN t_yd.ydh IS '运单号';
COMMENT ON COLUMN t_yd.kdrq IS '开单日期 yyyymmdd';
COMMENT ON COLUMN t_yd.khbh IS '发货客户 t_kh.khbh';
COMMENT ON COLUMN t_yd.sfwd IS '始发网点 t_wd.wdbh';
COMMENT ON COLUMN t_yd.mdwd IS '目的网点 t_wd.wdbh';
COMMENT ON COLUMN t_yd.cysbh IS '承运商 t_cys.cysbh';
COMMENT ON COLUMN t_yd.cplx IS '产品 01零担 02快运 03整车 04冷链';
COMMENT ON COLUMN t_yd.fkfs IS '付款方式 XF现付 DF到付 YJ月结';
COMMENT ON COLUMN t_yd.zt IS '状态 1待发车 2运输中 3派送中 4已签收 5已退回 9已作废';
COMMENT ON COLUMN t_yd.lc IS '里程（公里）';
COMMENT ON COLUMN t_yd.yf IS '运费（分）';
COMMENT ON COLUMN t_yd.bjf IS '保价费（分），未保价为空';
COMMENT ON COLUMN t_yd.shf IS '送货费（分），自提为空';
COMMENT ON COLUMN t_yd.yscb IS '运输成本（分）';
COMMENT ON COLUMN t_yd.cnrq IS '承诺到达日期 yyyymmdd';
COMMENT ON COLUMN t_yd.qsrq IS '签收日期 yyyymmdd，未签收为0';
COMMENT ON COLUMN t_yd.scbz IS '删除标志 0正常 1已删除';

CREATE TABLE t_ydmx (
    ydh  varchar(12) NOT NULL,
    xh   smallint NOT NULL,
    hwdm varchar(4) NOT NULL,
    js   integer NOT NULL,
    zl   bigint NOT NULL,
    scbz smallint NOT NULL,
    PRIMARY KEY (ydh, xh)
);
COMMENT ON TABLE t_ydmx IS '运单货物明细';
COMMENT ON COLUMN t_ydmx.ydh IS '运单号';
COMMENT ON COLUMN t_ydmx.xh IS '序号';
COMMENT ON COLUMN t_ydmx.hwdm IS '货物代码 t_hw.hwdm';
COMMENT ON COLUMN t_ydmx.js IS '件数';
COMMENT ON COLUMN t_ydmx.zl IS '本行总重量（克）';
COMMENT ON COLUMN t_ydmx.scbz IS '删除标志 0正常 1已删除';

CREATE TABLE "理赔单" (
    "理赔单号" integer PRIMARY KEY,
    "运单号"   varchar(12) NOT NULL,
    "理赔日期" varchar(10) NOT NULL,
    "出险原因" varchar(20),
    "处理状态" smallint NOT NULL,
    "索赔金额" bigint NOT NULL,
    "赔付金额" bigint,
    "是否删除" varchar(1) NOT NULL
);
COMMENT ON TABLE "理赔单" IS '客服系统的理赔登记，一票可有多笔';
COMMENT ON COLUMN "理赔单"."运单号" IS 't_yd.ydh';
COMMENT ON COLUMN "理赔单"."理赔日期" IS '文本 YYYY-MM-DD';
COMMENT ON COLUMN "理赔单"."出险原因" IS '破损、丢失、受潮、延误，未填为空';
COMMENT ON COLUMN "理赔单"."处理状态" IS '0处理中 1已赔付 2已拒赔';
COMMENT ON COLUMN "理赔单"."索赔金额" IS '分';
COMMENT ON COLUMN "理赔单"."赔付金额" IS '分。处理中的是预估数，已拒赔为空';
COMMENT ON COLUMN "理赔单"."是否删除" IS 'Y是 N否';

CREATE TABLE t_ysye (
    kzrq integer NOT NULL,
    khbh integer NOT NULL,
    ysye bigint NOT NULL,
    yqje bigint NOT NULL,
    PRIMARY KEY (kzrq, khbh)
);
COMMENT ON TABLE t_ysye IS '应收余额快照。往月只留月末，当月只留最新一天；已结清的客户没有行';
COMMENT ON COLUMN t_ysye.kzrq IS '快照日期 yyyymmdd';
COMMENT ON COLUMN t_ysye.khbh IS '客户 t_kh.khbh';
COMMENT ON COLUMN t_ysye.ysye IS '应收余额（分）';
COMMENT ON COLUMN t_ysye.yqje IS '其中逾期金额（分）';

CREATE TABLE t_srys (
    ny   integer NOT NULL,
    wdbh integer NOT NULL,
    ysje bigint NOT NULL,
    PRIMARY KEY (ny, wdbh)
);
COMMENT ON TABLE t_srys IS '网点月度收入预算';
COMMENT ON COLUMN t_srys.ny IS '年月 yyyymm';
COMMENT ON COLUMN t_srys.wdbh IS '网点 t_wd.wdbh';
COMMENT ON COLUMN t_srys.ysje IS '预算金额（分）';
