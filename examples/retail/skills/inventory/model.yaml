# yaml-language-server: $schema=../../../../schema/model.schema.json
tables:
  warehouses:
    key: warehouse_id
    joins: {regions: region}
  inventory_snapshots:
    key: [snapshot_date, warehouse_id, product_id]
    time: snapshot_date
    joins: {warehouses: warehouse_id, products: product_id}

dimensions:
  仓库: {en: warehouse, sql: warehouses.warehouse_name, entity: true, synonyms: [仓]}

metrics:
  期末库存:
    en: stock
    synonyms: [库存, 库存量, 库存件数, inventory]
    description: 期间内最后一个快照日的在库件数之和，不能跨日期相加
    table: inventory_snapshots
    sql: sum(quantity)
    snapshot: true
    unit: 件
    verbs: [有货]
  库存金额:
    en: inventory value
    synonyms: [库存货值, stock value]
    description: 期末库存件数 × 单位成本之和
    table: inventory_snapshots
    sql: sum(quantity * products.unit_cost)
    snapshot: true
    unit: 元

questions:
  - 笔记本电脑在哪个仓库
