tables:
  stores: {key: id}
  sales:
    time: sold_on
    joins: {stores: store_id}
dimensions:
  大区: {en: region, sql: stores.region}
  门店: {en: store, sql: stores.name, entity: true}
metrics:
  销售额: {en: revenue, table: sales, sql: sum(amount), unit: 元}
  订单量: {en: orders, table: sales, sql: count(*)}
questions: [上个月各大区销售额]
