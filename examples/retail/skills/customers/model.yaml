# yaml-language-server: $schema=../../../../schema/model.schema.json
tables:
  customers:
    key: customer_id
    time: signup_time
    joins: {first_orders: customer_id}
  first_orders:
    key: customer_id
    sql: |
      SELECT customer_id, order_id, order_time
      FROM orders o
      WHERE status IN (20, 30, 40) AND customer_id IS NOT NULL
        AND NOT EXISTS (SELECT 1 FROM orders earlier
                        WHERE earlier.customer_id = o.customer_id AND earlier.status IN (20, 30, 40)
                          AND (earlier.order_time < o.order_time OR earlier.order_time = o.order_time AND earlier.order_id < o.order_id))

dimensions:
  客户: {en: customer, sql: customers.customer_name, entity: true, synonyms: [会员, 用户, 顾客, 注册会员, 注册客户, member]}
  行业:
    en: industry
    sql: customers.industry
    aliases: {互联网: internet, 制造业: [制造, manufacturing], 金融: finance, 教育: education, 医疗: healthcare, 餐饮: catering,
              物流: logistics, 建筑: construction}
  会员等级:
    en: membership level
    sql: customers.level
    synonyms: [等级, 级别, level, tier, member level, membership tier]
    labels: {1: 普通, 2: 银卡, 3: 铂金, 4: 钻石}
    aliases: {普通: regular, 银卡: silver, 铂金: platinum, 钻石: diamond}
  客户省份: {en: customer province, sql: customers.province, synonyms: [常住省份], verbs: &lives [常住, 住在, 常住在, living in, live in]}
  客户城市: {en: customer city, sql: customers.city, synonyms: [常住城市, 常住地], verbs: *lives}
  手机号:
    en: phone number
    sql: left(customers.phone, 3) || '****' || right(customers.phone, 4)
    synonyms: [电话, 手机号码]
    index: false

metrics:
  下单客户数:
    en: buyers
    synonyms: [购买人数, 成交客户数, 买家数, 下单人数, 购买客户数]
    description: 期间有有效订单的客户数，去重，不能跨期或跨组相加
    table: orders
    sql: count(distinct customer_id)
    defaults: &valid {订单状态: 有效}
    unit: 人
    verbs: [下单, 买, 购买, 消费, 成交, buy, bought, purchase, ordered]
    counts: [人, 客户, 会员, 用户, 顾客, customers, members, people]
  新客数:
    en: new customers
    synonyms: [新客, 新客户, 新客户数]
    description: 首单落在期间内的客户数；大区、门店、渠道取自首单
    table: orders
    sql: count(*)
    filter: order_id = first_orders.order_id
    unit: 人
  注册客户数:
    en: sign-ups
    synonyms: [新增会员数, 注册人数, 会员总数, 会员数, 注册会员数, 新注册会员数, signups, registrations]
    description: 注册时间在期间内的客户数，不论是否下单
    table: customers
    sql: count(*)
    all_time: true
    unit: 人
    verbs: [注册, 新注册, sign up, signed up, register]
    counts: [人, 客户, 会员, 用户, customers, members, people]
  注册即成交客户数:
    hidden: true
    table: customers
    sql: count(*)
    time: [signup_time, first_orders.order_time] # 注册和首单落在同一期间
  新客成交率:
    en: sign-up conversion rate
    synonyms: [注册转化率, new customer conversion rate]
    description: 期间注册且在同一期间内有有效订单的客户数 ÷ 期间注册客户数
    formula: 注册即成交客户数 / 注册客户数
    format: percent
  复购率:
    en: repeat purchase rate
    synonyms: [回购率, repeat rate]
    description: 期间内有效订单 ≥ 2 张的客户数 ÷ 下单客户数；有筛选或分组时，分子分母都只看该范围内的订单
    table: orders
    per: customer_id
    sql: count(*) filter (where count(*) >= 2) / count(*)
    defaults: *valid
    format: percent

terms:
  散客:
    en: walk-in
    synonyms: [walk-in customer]
    description: 没有客户编号的订单
    sql: orders.customer_id is null
  首单:
    en: first order
    description: 客户在全公司、全部数据中最早的一张有效订单
    sql: orders.order_id = first_orders.order_id

questions:
  - 上季度各大区的复购率
  - Monthly new customers this year
