# What the languages say of some words that skills and data may bring. A trait does not
# make a word known: it only tells where one may have a second sense.

# Said of anything, so a stored value of this name needs its dimension or its noun.
everyday: >-
  普通 一般 正常 异常 标准 常规 日常 通常 平常 平时 特殊 特别 重点 重要 主要 次要 核心 关键 基本 基础 内部 外部 综合 通用 默认
  紧急 加急 优先 临时 长期 短期 固定 正式 自然 直接 间接 实时 有效 无效 其它 未知 优秀 良好 优质 合格 较好 较差 满意 稳定 健康 安全
  高级 中级 初级 高端 低端 大型 中型 小型 活跃 新增 新建 理想 未来 高峰 成功 失败 方向 质量 计划 预计 预期 管理 经营 业务 个人 战略 关注 互联网
  regular ordinary normal abnormal standard general usual typical common basic special key major minor main core primary secondary
  priority urgent critical important internal external central private public personal direct default temporary fixed final gross net
  new old open active high medium low large small big good bad poor fair full partial real true free target plan planned
  expected future peak success successful quality strategic unknown misc
# May be how something was done, and not what was sold or who was reached.
device: 手机 电脑 平板 电话 网络 移动 phone phones mobile mobile_phone computer tablet desktop web
# In a dimension's name: its values are where a thing now stands, and are often verbs too.
state: 状态 阶段 进度 status state stage
# Units with a rival, so that a number said alone may be in another.
measure: >-
  吨 公斤 千克 斤 克 磅 公里 千米 米 厘米 毫米 英里 升 毫升 立方 立方米 方 平方米 平米 亩 公顷 度 千瓦时 秒 分钟 小时 天 日 周 月 个月 年
  t kg g lb lbs tonnes tons km m cm mm miles l ml kwh mwh ms s sec seconds min minutes h hours days weeks months years kb mb gb tb
# In a metric's name: it is an average; it counts arrivals; it counts all there are; it is a count.
mean: 均 average avg mean
arrivals: 新 new
stock: 总 total headcount
count: 数 量 次 count number
# Verbs for the two sides of a sale.
buying: 借 花 买 购买 spend spent buy bought
selling: 放 卖 销售 收 sell collect
# In a dimension's name: it may be asked for as an explanation.
cause: 原因 reason cause
# In a share's name: it is of the figure's own total.
spread: 贡献 份额 构成 结构 contribut mix
# In a period: after another period, it may count from that one and not from today.
relative: previous prior preceding following next 上一 前一 下一 后一
