tables:
  shops: {key: id}
  machines: {key: id, joins: {shops: shop_id}}
  workers: {key: id, time: hired}
  products: {key: id}
  clients: {key: id, time: signed}
  jobs: {key: id, time: created, joins: {clients: client_id, products: product_id}}
  runs: {key: id, time: day, joins: {jobs: job_id, machines: machine_id, workers: worker_id}}
  stops: {key: id, time: day, joins: {machines: machine_id}}
  plans: {key: [month, shop_id], time: month, grain: month, joins: {shops: shop_id}}
dimensions:
  车间: {en: workshop, sql: shops.name, entity: true}
  设备: {en: machine, sql: machines.name, entity: true, synonyms: [机台]}
  设备状态: {en: machine status, sql: machines.st, synonyms: [状态], labels: {1: 正常, 2: 维修, 3: 报废}, aliases: {正常: normal}}
  员工: {en: worker, sql: workers.name, entity: true, synonyms: [工人]}
  岗位: {en: role, sql: workers.role, labels: {1: 生产, 2: 质量, 3: 管理, 4: 销售}}
  性别: {en: gender, sql: workers.sex, labels: {1: 男, 2: 女}}
  工龄: {en: tenure, sql: workers.years}
  产品: {en: product, sql: products.name, entity: true}
  规格: {en: size, sql: products.size, labels: {1: 大, 2: 中, 3: 小, 4: 标准}, aliases: {大: large, 小: small, 标准: standard}}
  客户: {en: client, sql: clients.name, entity: true, synonyms: [customer]}
  客户类型: {en: client type, sql: clients.kind, labels: {1: 重点, 2: 一般, 3: 内部, 4: 其他, 5: 主要, 6: 公司}, aliases: {重点: key, 一般: general, 其他: other, 主要: major}}
  国家: {en: country, sql: clients.country}
  工单: {en: job, sql: jobs.id, entity: true, index: false}
  优先级: {en: priority, sql: jobs.pri, labels: {1: 高, 2: 中, 3: 低, 4: 紧急}, aliases: {高: high, 低: low, 紧急: urgent}}
  工单状态: {en: job status, sql: jobs.st, synonyms: [状态, status], labels: {1: 新建, 2: 进行中, 3: 完成, 4: 关闭, 5: 取消}, aliases: {新建: new, 进行中: open, 完成: done, 关闭: closed}}
  班次: {en: shift, sql: runs.shift, labels: {1: 早班, 2: 中班, 3: 夜班}, aliases: {夜班: night}}
  停机原因: {en: stop reason, sql: stops.why, synonyms: [原因, reason], labels: {1: 计划, 2: 故障, 3: 质量, 4: 缺料, 5: 其他}}
metrics:
  产量: {en: output, table: runs, sql: sum(qty), unit: 件, verbs: [生产, 做, produce]}
  不良数: {en: defects, table: runs, sql: sum(bad), unit: 件}
  不良率: {en: defect rate, formula: 不良数 / 产量, format: percent, better: lower}
  产值: {en: output value, table: runs, sql: sum(val) / 10000, unit: 万元}
  工时: {en: labour hours, table: runs, sql: sum(hours), unit: 小时}
  用电量: {en: power use, table: runs, sql: sum(kwh) / 10000, unit: 万度}
  生产人数: {en: active workers, table: runs, sql: count(distinct worker_id), unit: 人, counts: [员工, 工人], verbs: [生产, 上班]}
  人均产量: {en: output per worker, formula: 产量 / 生产人数, unit: 件}
  最大批量: {en: largest batch, table: runs, sql: max(qty), unit: 件}
  工单数: {en: jobs, table: jobs, sql: count(*), unit: 张, counts: [工单, 单], verbs: [开, 下]}
  完工数: {en: finished jobs, table: jobs, sql: count(*), time: finished, filter: st = 3, unit: 张, counts: [工单, 单], verbs: [完工, finish]}
  工单金额: {en: job value, table: jobs, sql: sum(amount), unit: 元}
  平均交期: {en: average lead time, synonyms: [交期], table: jobs, sql: avg(lead), unit: 天}
  停机时长: {en: downtime, synonyms: [停机时间], table: stops, sql: sum(minutes), unit: 分钟, verbs: [停, 停机]}
  停机次数: {en: stops, table: stops, sql: count(*), unit: 次, verbs: [停, 停机]}
  设备数: {en: machine count, table: machines, sql: count(*), unit: 台}
  员工数: {en: headcount, table: workers, sql: count(*), all_time: true, unit: 人, verbs: [入职], counts: [员工, 工人]}
  客户数: {en: client count, table: clients, sql: count(*), all_time: true, unit: 家}
  客户满意度: {en: client satisfaction, table: jobs, sql: avg(score), unit: 分}
  车间费用: {en: workshop cost, table: runs, sql: sum(cost), unit: 元}
  计划产量: {en: planned output, table: plans, sql: sum(qty), unit: 件}
  计划达成率: {en: plan attainment, synonyms: [达成率], formula: 产量 / 计划产量, format: percent, verbs: [完成]}
default_metric: 产量
