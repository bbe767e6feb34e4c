tables:
  stores: {key: id, filter: not deleted, cascade: false}
  homes: {table: stores, key: id}
  products: {key: id}
  customers:
    key: id
    time: signed_up
    filter: not deleted
    cascade: true
    joins: {homes: home_store, stores: home_store, first_orders: id}
  first_orders:
    key: customer_id
    sql: SELECT customer_id, min(placed_at) AS placed_at FROM orders WHERE status <> 9 AND NOT deleted GROUP BY customer_id
  orders:
    key: id
    time: placed_at
    filter: not deleted
    cascade: true
    joins: {stores: store_id, customers: {columns: customer_id, unmatched: drop}}
  items:
    key: id
    time: orders.placed_at
    columns: {cost: quantity * products.cost}
    joins: {orders: order_id, products: product_id}
  payments: {key: id, time: orders.placed_at, joins: {orders: order_id, stores: store_id}}
  refunds: {key: id, time: refunded_at, joins: {items: item_id}}
  targets: {time: month, dates: {month: yyyymm}}
  stock: {time: day, joins: {stores: store_id, products: product_id}}
  bills:
    table: 账单
    key: 编号
    time: 开单日
    dates: {开单日: yyyymmdd, 结清日: yyyy/mm/dd, PAID_AT: unix}
    filter: 删除 = 'N'
  totals: {key: id, time: day}
  shipments: {key: [tenant, no], time: day}
  parcels: {time: shipments.day, joins: {shipments: [tenant, no]}}

dimensions:
  region: {sql: [stores.region, targets.region]}
  store: {sql: stores.name, entity: true, groups: {inland: [Hill, Mill]}}
  trading: {sql: case when stores.closed_on is null then 1 else 0 end, labels: {1: open, 0: closed}}
  customer: {sql: customers.name, entity: true}
  tier: {sql: customers.tier, labels: {1: basic, 2: gold}}
  city: {sql: customers.city, nulls: drop}
  home: {sql: homes.name}
  known store: {sql: case when stores.id is null then 'no' else 'yes' end}
  status: {sql: orders.status, labels: {1: paid, 2: shipped, 9: cancelled}, groups: {valid: [paid, shipped]}}
  channel: {sql: orders.channel, groups: {online: [web, app], own: [app, till]}}
  fee: {sql: orders.fee}
  category: {sql: products.category}
  method: {sql: payments.method}
  kind: {sql: bills.kind, labels: {01: freight, 02: storage}}
  size: {sql: parcels.size}
  place: {sql: totals.place}
  entity: {sql: totals.id, entity: true}
  snapshot_date: {sql: totals.day}
  rows1: {sql: upper(totals.place)}

metrics:
  sales: {table: items, sql: sum(amount), defaults: &valid {status: valid}}
  gross: {table: items, sql: sum(amount)}
  cost: {table: items, sql: sum(cost), defaults: *valid}
  toy sales: {table: items, sql: sum(amount), filter: products.category = 'toy', defaults: *valid}
  books less toys:
    table: items
    sql: sum(amount) filter (where products.category = 'book') - sum(case when products.category = 'toy' then amount end)
    defaults: *valid
  mean line: {table: items, sql: avg(amount), defaults: *valid}
  orders with items: {table: items, sql: count(distinct order_id), defaults: *valid}
  orders: {table: orders, sql: count(*), defaults: *valid}
  all orders: {table: orders, sql: count(*)}
  fees: {table: orders, sql: sum(fee), defaults: *valid}
  top fee: {table: orders, sql: max(fee), defaults: *valid}
  buyers: {table: orders, sql: count(distinct customer_id), defaults: *valid}
  repeat rate: {table: orders, per: customer_id, sql: count(*) filter (where count(*) >= 2) / count(*), defaults: *valid}
  regulars: {table: orders, per: customer_id, sql: count(*) filter (where count(*) >= 2), defaults: *valid}
  paid: {table: payments, sql: sum(amount)}
  refunded: {table: refunds, sql: sum(amount)}
  net: {formula: sales - refunded}
  refund rate: {formula: refunded / sales, format: percent}
  basket: {formula: sales / orders}
  margin: {formula: (sales - cost) / sales, format: percent}
  net share: {formula: net / gross, format: percent}
  members: {table: customers, sql: count(*), all_time: true}
  converted: {table: customers, sql: count(*), time: [signed_up, first_orders.placed_at]}
  stores: {table: stores, sql: count(*), defaults: {trading: open}}
  target: {table: targets, sql: sum(amount)}
  attainment: {formula: sales / target, format: percent}
  stock: {table: stock, sql: sum(quantity), snapshot: true}
  reserved: {table: stock, sql: sum(quantity), filter: reserved, snapshot: true}
  free stock: {formula: stock - reserved}
  stocked lines: {table: stock, sql: count(*), snapshot: true}

  billed: {table: bills, sql: sum(金额) / 100, unit: 元}
  settled: {table: bills, sql: sum(金额) / 100, time: 结清日, unit: 元}
  received: {table: bills, sql: sum(金额) / 100, time: paid_at, unit: 元}
  settled at once: {table: bills, sql: count(*), time: [开单日, 结清日]}
  references: {table: bills, sql: sum(cast(ref as integer)), filter: kind = '01'}

  n: {table: totals, sql: sum(n)}
  n_prior: {table: totals, sql: count(*)}
  rows_found: {table: totals, sql: sum(0 * part)}
  value1: {table: totals, per: place, sql: max(count(*))}
  wide: {table: totals, sql: sum(wide)}
  last n: {table: totals, sql: sum(n), snapshot: true}
  ratio: {table: totals, sql: sum(part) / sum(whole)}
  carriers: {table: shipments, sql: count(distinct carrier)}
  weight: {table: shipments, sql: sum(weight)}

terms:
  walk-in: {sql: orders.customer_id is null}
  dear: {sql: orders.fee > 5}
  called off: {sql: orders.status = 9}
  not shipped: {sql: orders.status <> 2}
  still open: {sql: stores.closed_on is null}
  on target: {having: attainment >= 1}
