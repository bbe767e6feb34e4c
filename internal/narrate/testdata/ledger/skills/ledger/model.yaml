tables:
  agents: {key: id}
  entries: {key: id, time: day, joins: {agents: agent_id}}
dimensions:
  经办人: {en: agent, sql: agents.name, entity: true}
  科目: {en: category, sql: entries.category}
  级别: {en: grade, sql: agents.grade}
metrics:
  利润: {en: profit, table: entries, sql: sum(profit), unit: 元}
  预算: {en: budget, table: entries, sql: sum(budget), unit: 万元}
  重量: {en: weight, table: entries, sql: sum(weight), unit: 吨}
  吨利润: {en: profit per tonne, formula: 利润 / 重量, unit: 元/吨}
  笔数: {en: entries, table: entries, sql: count(*), unit: 笔}
  亏损率: {en: loss rate, table: entries, sql: count(*) filter (where profit < 0) / count(*), format: percent}
  最近入账日: {en: last entry date, table: entries, sql: max(day)}
