# yaml-language-server: $schema=../../../../schema/model.schema.json
tables:
  claims:
    table: 理赔单
    key: 理赔单号
    time: 理赔日期
    dates: {理赔日期: yyyy-mm-dd}
    filter: 是否删除 = 'N'
    joins: {waybills: 运单号}

dimensions:
  出险原因:
    en: claim cause
    sql: claims.出险原因
    synonyms: [理赔原因, 原因, claim reason, cause, reason]
    groups: {货损: [破损, 受潮]}
    aliases: {破损: breakage, 丢失: loss, 受潮: damp, 延误: delay, 货损: cargo damage}
  处理状态:
    en: claim status
    sql: claims.处理状态
    synonyms: [理赔状态, 状态, status]
    labels: {0: 处理中, 1: 已赔付, 2: 已拒赔}
    aliases: {处理中: pending, 已赔付: settled, 已拒赔: [拒赔, rejected]}

metrics:
  理赔笔数:
    en: claims
    synonyms: [理赔单数, 理赔量, claim count]
    description: 理赔单条数，按理赔日期，不分处理状态
    table: claims
    sql: count(*)
    unit: 笔
    verbs: [理赔]
    counts: [笔, 理赔, 理赔单, claims]
  索赔金额:
    en: amount claimed
    synonyms: [索赔额]
    description: 索赔金额之和，按理赔日期，不分处理状态
    table: claims
    sql: sum(索赔金额) / 100
    unit: 元
    verbs: [索赔]
  赔付金额:
    en: claims paid
    synonyms: [赔款, 理赔金额]
    description: 已赔付的赔付金额之和，按理赔日期；处理中的是预估数，不算
    table: claims
    sql: sum(赔付金额) / 100
    filter: 处理状态 = 1
    unit: 元
    verbs: [赔, 赔付]
  赔付率:
    en: claims ratio
    description: 期间赔付金额（按理赔日期）÷ 期间运输收入（按开单日期）
    formula: 赔付金额 / 运输收入
    format: percent

questions:
  - 今年各出险原因的赔付金额
