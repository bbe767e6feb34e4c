# What the agent knows of words that the linker does not. No business word belongs here.

# Words that ask for what no metric query computes.
inexpressible: >-
  中位 分位 众数 方差 标准差 相关性 从来 从未 从没 从不 为什么 为啥 为何 预测 预计 预估 连续 单笔 人均 删除 删掉 修改 更新 清空 清零 导入
  median percentile variance deviation correlation never why forecast predict projected consecutive delete update insert erase

# Parts of words that negate, compare, rank, divide, narrow or join conditions, wherever they stand.
logic: >-
  不 没 无 非 未 除 仅 只 既 但 或 最 首 末 第 均 摊 每 率 比 倍 半 累 增 减 涨 跌 降 升 超 高 低 大 小 新 老 旧 前 后 同 再 另 撇 扣
  no non none nor neither without out off only both but or either except unless after before since until between
  first second third last new old half twice times ratio rate net gross large small high low

# Everyday words that name nothing that a database could hold, wherever they stand.
idle: >-
  都 还 就 又 先 才 也 儿 嘛 呗 些 么 样 着 能 会 被 让 使 去 上 下 个 份 遍 趟 回事 时候 期间 那会 那阵 当时 这段 时间 那段 阵子
  大概 大致 大约 大体 差不多 总的来说 简单 粗略 详细 仔细 准确 精确 直接 单独 挨个 逐个 逐一 依次 统统 通通 全都 实际 总算 居然
  生意 业务 经营 指标 数目 数额 总数 数儿 规模 状况 状态 光景 行情 成绩 成绩单 战绩 战况 概况 概览 特征 角度 层面 口径 明细表 报表 报告 图表
  柱状 折线 饼 饼图 条形 走 接 搞 弄 跑 冲 攒 干 办 搞定 挣到 赚到 收到 拿到 进账 入账 撑起 扛起 吃 压着 躺着 放着 堆着 存着 剩着
  瞄 瞟 扫 捋 理 盘 盘点 核 核对 核实 调出 导出 提取 抓 捞 挑 选 筛 切 摆 摊开 细化 对照 汇总 梳理 复盘 回顾 总结 准备 准备好 挪 评估 研究
  劳烦 有劳 烦劳 甩 丢 扔 贴 写 描 绘制 呈 罗列 陈列 标 标出 点名 播报 通报 过目 瞜 打听 琢磨 掌握 关注 摸 摸底 看下 拿 掰 掰开 揉 铺开 分解 落 落在 落到 维持 保持 处于 处在 停在
  严重 厉害 理想 乐观 正常 健康 给力 怎么着 咋整 到位 够 起色 程度 地步 量级 体量 盘子 档 价位 差别 区别 高低 多少 好坏 孰 层 级别 视角 方式 形式 部分 逢 光 光是
  put set lay dig fetch bring_up print draw sketch outline summarize summarise recap present provide visualize visualise walk through next side alongside
  love happen idea ballpark rough exact single specific specifically individual respective various different entire full saw seen
  moving distributed spread shape situation progress sum totaled totalled totaling worth mind if possible chance sense feel help
  really just roughly approximately about kindly simply precisely actual altogether basically again still
  came come comes to into like at as it that is so too very much far right here terms regarding
  business performance numbers result results value overall snapshot summary overview rundown picture view table bar pie
  go going gone went stand stands standing sit sits sitting carry carrying manage managed hit reach reached
  move moved take took taken land landed book booked log logged rack racked ring rang pull pulled bring brought
  evolve evolved evolving develop developed fare fared faring shaping stack stacks run running track remind know wonder wondering curious

# What follows a verb that only asks: 瞄一眼.
briefly: 一下 一下下 一哈 一眼 一遍 一份 出来

# Parts of the function words that name a unit of time.
day: 天 日 号 day daily date dod
week: 周 星期 礼拜 week wow
month: 月 month mom m/m
quarter: 季 quarter qoq q/q
year: 年 同比 year annual yoy y/y

# The function words that ask for two comparisons.
both: 同环比
