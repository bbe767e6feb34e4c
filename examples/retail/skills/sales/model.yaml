# yaml-language-server: $schema=../../../../schema/model.schema.json
tables:
  regions: {key: region}
  stores:
    key: store_id
    joins: {regions: region}
  products: {key: product_id}
  orders:
    key: order_id
    time: order_time
    joins:
      stores: store_id
      customers: {columns: customer_id, unmatched: drop} # 散客只计入合计
      first_orders: {columns: order_id, to: order_id}
  order_items:
    key: item_id
    time: orders.order_time
    joins: {orders: order_id, products: product_id}
  refunds:
    key: refund_id
    time: refund_time
    joins: {order_items: item_id}
  sales_targets:
    key: [target_month, region]
    time: target_month
    grain: month
    joins: {regions: region}

dimensions:
  大区:
    en: region
    sql: [stores.region, warehouses.region, sales_targets.region, regions.region]
    synonyms: [区域, 地区]
    aliases: {华东: East China, 华南: South China, 华北: North China, 华中: Central China, 西部: West China}
  大区负责人: {en: regional manager, sql: regions.manager, synonyms: [负责人, manager], verbs: [负责]}
  省份:
    en: province
    sql: [stores.province, customers.province]
    synonyms: [省]
    aliases: {广东: Guangdong, 浙江: Zhejiang, 江苏: Jiangsu, 安徽: Anhui, 福建: Fujian, 广西: Guangxi, 河北: Hebei,
              山西: Shanxi, 湖北: Hubei, 湖南: Hunan, 河南: Henan, 四川: Sichuan, 陕西: Shaanxi, 西藏: Tibet}
  城市:
    en: city
    sql: [stores.city, warehouses.city, customers.city]
    aliases: {上海: Shanghai, 北京: Beijing, 广州: Guangzhou, 深圳: Shenzhen, 杭州: Hangzhou, 宁波: Ningbo, 南京: Nanjing,
              苏州: Suzhou, 合肥: Hefei, 厦门: Xiamen, 南宁: Nanning, 天津: Tianjin, 石家庄: Shijiazhuang, 太原: Taiyuan,
              武汉: Wuhan, 长沙: Changsha, 郑州: Zhengzhou, 成都: Chengdu, 重庆: Chongqing, 西安: "Xi'an", 拉萨: Lhasa}
  门店: {en: store, sql: stores.store_name, entity: true, synonyms: [店, 店铺, shop]}
  门店类型:
    en: store type
    sql: stores.store_type
    synonyms: [店型]
    aliases: {旗舰店: [flagship, flagship store], 标准店: standard store, 社区店: community store}
  营业状态:
    en: store status
    sql: case when stores.close_date is null then 1 else 0 end
    labels: {1: 在营, 0: 已闭店}
    aliases: {在营: [营业中, 在营业, 开着]}
  开业日期: {en: opening date, sql: stores.open_date, synonyms: [开业时间]}
  渠道:
    en: channel
    sql: orders.channel
    synonyms: [销售渠道, 平台, sales channel]
    labels: {POS: 线下, APP: APP, WX: 小程序, TM: 天猫, JD: 京东, DY: 抖音}
    groups: {线上: [APP, 小程序, 天猫, 京东, 抖音]}
    aliases: {线上: online, 线下: [线下门店, 实体店, offline, POS], APP: APP端, 小程序: [微信小程序, mini program], 天猫: Tmall, 京东: [JD, JD.com], 抖音: Douyin}
  支付方式:
    en: payment method
    sql: orders.pay_method
    synonyms: [付款方式]
    verbs: [付, 支付, 付款, 刷, paid by, paid with]
    aliases: {微信支付: WeChat Pay, 支付宝: Alipay, 银行卡: bank card}
  订单状态:
    en: order status
    sql: orders.status
    synonyms: [状态, status]
    labels: {10: 待支付, 20: 待发货, 30: 已发货, 40: 已完成, 90: 已取消}
    groups: {有效: [待发货, 已发货, 已完成]}
    aliases: {有效: [已付款, valid, paid], 待支付: [未付款, 未支付, 待付款, unpaid], 已取消: [取消, cancelled, canceled], 已发货: shipped, 已完成: completed}
  订单: {en: order, sql: orders.order_id, entity: true, synonyms: [订单号], index: false}
  商品: {en: product, sql: products.product_name, entity: true, synonyms: [单品, SKU, 产品]}
  品类:
    en: category
    sql: products.category
    synonyms: [类目, 大类, 商品品类, product category]
    aliases: {数码: [electronics, digital], 家电: [appliances, home appliances], 服饰: [服装, apparel, clothing], 美妆: [beauty, cosmetics],
              食品: food, 家居: home goods, 母婴: baby products, 运动: sports}
  子类:
    en: subcategory
    sql: products.subcategory
    synonyms: [子品类, 小类]
    aliases: {笔记本电脑: [笔记本, laptop], 手机: [phone, mobile phone], 平板: [平板电脑, tablet], 耳机: headphones, 空调: air conditioner,
              冰箱: [fridge, refrigerator], 洗衣机: washing machine, 电饭煲: rice cooker, 羽绒服: down jacket, 连衣裙: dress, 牛仔裤: jeans,
              T恤: T-shirt, 口红: lipstick, 面膜: face mask, 防晒霜: sunscreen, 坚果: nuts, 茶叶: tea, 咖啡: coffee, 牛奶: milk,
              奶粉: milk powder, 纸尿裤: diapers, 婴儿车: stroller, 跑鞋: running shoes, 瑜伽垫: yoga mat, 帐篷: tent}
  品牌: {en: brand, sql: products.brand, synonyms: [牌子]}
  标价: {en: list price, sql: products.list_price}
  上市日期: {en: launch date, sql: products.launch_date, synonyms: [上市时间]}
  退款原因:
    en: refund reason
    sql: refunds.reason
    synonyms: [原因, 退货原因, reason]
    aliases: {质量问题: quality issue, 物流破损: damaged in transit, 发错货: wrong item}
  退款状态:
    en: refund status
    sql: refunds.status
    synonyms: [状态, status]
    labels: {1: 审核中, 2: 已退款, 3: 已驳回}
    aliases: {审核中: [待审核, under review], 已驳回: [驳回, rejected]}

metrics:
  销售额:
    en: sales
    synonyms: [营收, 收入, 营业额, 业绩, 销售总额, 销售金额, 消费金额, 消费额, revenue, sales revenue]
    description: 有效订单的成交金额之和。已扣优惠，不含运费，不扣退款
    table: order_items
    sql: sum(amount)
    defaults: &valid {订单状态: 有效}
    unit: 元
    verbs: [卖, 卖出, 销售, 消费, 买, 购买, 花, spend, spent, sell, sold]
  GMV:
    synonyms: [拍下金额, 交易总额]
    description: 全部状态订单（含待支付、已取消）的成交金额之和，不含运费
    table: order_items
    sql: sum(amount)
    unit: 元
  净销售额:
    en: net sales
    synonyms: [净收入, net revenue]
    description: 销售额 − 同期退款金额
    formula: 销售额 - 退款金额
    unit: 元
  订单量:
    en: orders
    synonyms: [订单数, 单量, 单数, order count, order volume]
    description: 有效订单张数；限定商品时，数包含该商品的订单
    table: orders
    sql: count(*)
    defaults: *valid
    unit: 单
    verbs: [卖, 出, 下, 成交, 买, 购买, place]
    counts: [单, 订单, 单子, 张, 笔, orders]
  销量:
    en: units sold
    synonyms: [销售件数, 销售量, 销售数量, sales volume]
    description: 有效订单的件数之和，不扣退货
    table: order_items
    sql: sum(quantity)
    defaults: *valid
    unit: 件
    verbs: [卖, 卖出, 销售, 走, 买, 购买, sell, sold]
    counts: [件, 台, 双, 货, units, items]
  客单价:
    en: average order value
    synonyms: [平均订单金额, 单均价, AOV]
    description: 销售额 ÷ 订单量
    formula: 销售额 / 订单量
    unit: 元
  件单价:
    en: average selling price
    synonyms: [成交均价, ASP]
    description: 销售额 ÷ 销量
    formula: 销售额 / 销量
    unit: 元
  连带率:
    en: units per transaction
    synonyms: [单均件数, UPT]
    description: 销量 ÷ 订单量
    formula: 销量 / 订单量
  销售成本:
    en: cost of goods sold
    synonyms: [COGS]
    description: 有效订单的件数 × 单位成本之和
    table: order_items
    sql: sum(quantity * products.unit_cost)
    defaults: *valid
    unit: 元
  毛利:
    en: gross profit
    synonyms: [毛利额, 毛利润]
    description: 销售额 − 销售成本，不考虑运费和退款
    formula: 销售额 - 销售成本
    better: higher
    unit: 元
  毛利率: {en: gross margin, description: 毛利 ÷ 销售额, formula: 毛利 / 销售额, format: percent, better: higher}
  优惠金额:
    en: discounts
    synonyms: [折扣金额, 让利, discount amount]
    description: 有效订单的优惠金额之和
    table: order_items
    sql: sum(coalesce(discount_amount, 0))
    defaults: *valid
    unit: 元
  运费:
    en: shipping fees
    synonyms: [运费收入, 邮费]
    description: 有效订单的运费之和，每单只算一次，不能按商品拆分
    table: orders
    sql: sum(coalesce(shipping_fee, 0))
    defaults: *valid
    unit: 元
  取消率:
    en: cancellation rate
    synonyms: [订单取消率]
    description: 已取消订单数 ÷ 全部状态订单数
    table: orders
    sql: count(*) filter (where status = 90) / count(*)
    format: percent
  退款金额:
    en: refund amount
    synonyms: [退款额, 退款, refunds]
    description: 已退款的退款金额之和，按退款时间；大区、门店、渠道、商品、客户取自原订单
    table: refunds
    sql: sum(amount)
    defaults: &refunded {退款状态: 已退款}
    unit: 元
    verbs: [退, 退款, refund]
  退款笔数:
    en: refund count
    synonyms: [退款单数]
    description: 已退款的退款单条数
    table: refunds
    sql: count(*)
    defaults: *refunded
    unit: 笔
    verbs: [退, 退款]
    counts: [笔, 退款单, 退款, refunds]
  退货率:
    en: return rate
    synonyms: [退款率, refund rate]
    description: 期间退款金额（按退款时间）÷ 期间销售额（按下单时间）
    formula: 退款金额 / 销售额
    better: lower
    format: percent
  销售目标:
    en: sales target
    synonyms: [目标, 任务, target]
    description: 期间所涉各月的目标之和；当月按整月目标，不按天折算
    table: sales_targets
    sql: sum(target_amount)
    unit: 元
  目标达成率:
    en: target attainment
    synonyms: [完成率, 达成率, 目标完成率, 任务完成率, 任务达成率, 销售目标达成率, 销售目标完成率, attainment]
    description: 销售额 ÷ 销售目标；不低于 100% 为达标
    formula: 销售额 / 销售目标
    better: higher
    format: percent
    verbs: [完成, 达成]
  门店数:
    en: store count
    description: 在营门店的家数
    table: stores
    sql: count(*)
    defaults: {营业状态: 在营}
    unit: 家

terms:
  包邮:
    en: free shipping
    description: 运费为 0 的线上订单
    sql: orders.shipping_fee = 0 and orders.channel <> 'POS'
  达标: {en: on target, having: 目标达成率 >= 1}

default_metric: 销售额
default_quantity: 销量
prefer: [城市, 省份, 客户城市, 客户省份]

questions:
  - 上个月华东区销售额同比变化怎么样
  - 今年销售额前五的门店
  - 最近6个月退货率走势
  - Revenue share by channel last quarter
