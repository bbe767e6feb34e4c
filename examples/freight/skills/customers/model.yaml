# yaml-language-server: $schema=../../../../schema/model.schema.json
tables:
  home: {table: t_wd, key: wdbh}
  customers:
    table: t_kh
    key: khbh
    time: qyrq
    dates: {qyrq: yyyymmdd}
    filter: scbz = 0
    cascade: true
    joins: {home: gswd}
  first_waybills:
    key: khbh
    sql: SELECT khbh, min(ydh) AS ydh FROM t_yd WHERE scbz = 0 AND zt <> 9 GROUP BY khbh
  receivables:
    table: t_ysye
    key: [kzrq, khbh]
    time: kzrq
    dates: {kzrq: yyyymmdd}
    joins: {customers: khbh}

dimensions:
  客户: {en: customer, sql: customers.khmc, entity: true, synonyms: [货主, shipper]}
  客户等级:
    en: customer tier
    sql: customers.khdj
    synonyms: [等级, tier]
    labels: {A: 战略, B: 重点, C: 普通}
    groups: {大客户: [战略, 重点]}
    aliases: {战略: [A类, strategic], 重点: [B类, priority], 普通: [C类, ordinary], 大客户: key accounts}
  行业:
    en: industry
    sql: customers.hy
    aliases: {汽配: auto parts, 化工: chemicals, 机械制造: machinery, 家装: home improvement, 快消: FMCG, 医药: pharmaceuticals, 电商: e-commerce}
  企业类型:
    en: company type
    sql: customers.qylx
    aliases: {民营: private, 国企: state-owned, 个体: sole trader, 外资: foreign-owned}
  签约日期: {en: signing date, sql: "to_date(cast(customers.qyrq as text), 'YYYYMMDD')"}
  联系电话:
    en: phone number
    sql: left(customers.lxdh, 3) || '****' || right(customers.lxdh, 4)
    synonyms: [电话]
    index: false

metrics:
  发货客户数:
    en: active customers
    synonyms: [活跃客户数, 活跃客户]
    description: 期间内有有效运单的客户数，去重，不能跨期或跨组相加
    table: waybills
    sql: count(distinct khbh)
    defaults: &valid {运单状态: 有效}
    unit: 家
    verbs: [发, 发货, 走货, ship, shipped]
    counts: &customers [客户, 货主, customers]
  户均收入: {en: revenue per customer, synonyms: [户均产值], description: 运输收入 ÷ 发货客户数, formula: 运输收入 / 发货客户数, unit: 元}
  常发客户数:
    en: regular customers
    synonyms: [常客数, 常发客户, 常客]
    description: 期间内有效运单满 5 票的客户数；有筛选或分组时，只数该范围内的运单
    table: waybills
    per: khbh
    sql: count(*) filter (where count(*) >= 5)
    defaults: *valid
    unit: 家
  新客户数:
    en: new customers
    synonyms: [新客, 新客户, 首发客户数]
    description: 首票落在期间内的客户数；网点、产品等取自首票。不是签约客户数
    table: waybills
    sql: count(*)
    filter: ydh = first_waybills.ydh
    unit: 家
  签约客户数:
    en: signed customers
    synonyms: [新签客户数, 客户总数]
    description: 签约日期在期间内的客户数，不管发没发过货；网点取客户的归属网点
    table: customers
    sql: count(*)
    all_time: true
    unit: 家
    verbs: [签, 签约, 新签, sign]
    counts: *customers
  应收余额:
    en: receivables
    synonyms: [应收, 应收账款, 欠款, accounts receivable]
    description: 期间内最后一个快照日的应收余额之和，不能跨日期相加；网点取客户的归属网点
    table: receivables
    sql: sum(ysye) / 100
    snapshot: true
    unit: 元
    verbs: [欠, owe]
  逾期金额:
    en: overdue amount
    synonyms: [逾期款, 逾期应收]
    description: 期间内最后一个快照日的逾期金额之和，是应收余额的一部分
    table: receivables
    sql: sum(yqje) / 100
    snapshot: true
    unit: 元
    verbs: [逾期]
  逾期率: {en: overdue rate, description: 逾期金额 ÷ 应收余额, formula: 逾期金额 / 应收余额, format: percent}

terms:
  首票:
    en: first waybill
    description: 客户在全部数据里运单号最小的那张有效运单
    sql: waybills.ydh = first_waybills.ydh

questions:
  - 应收余额前十的客户
  - Monthly new customers this year
