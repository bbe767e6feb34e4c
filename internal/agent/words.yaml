# What the agent knows of words that the linker does not. No business word belongs here.

# Words that ask for what no metric query computes, though SQL can.
beyond: 中位 分位 众数 方差 标准差 相关性 从来 从未 从没 从不 连续 单笔 人均 median percentile variance deviation correlation never consecutive

# Words that ask for what no query gives: a cause, a forecast, a write.
refused: >-
  为什么 为啥 为何 预测 预计 预估 删除 删掉 修改 更新 清空 清零 导入
  why forecast predict projected delete update insert erase

# Words that make a bound of the period that they stand before, or after; and those that join two periods into one.
before: 早于 晚于 截至 截止 自 before after since until till prior later earlier
after: 前 后 以来 起 onward onwards later earlier
until: 到 至 - ~ to through until

# Parts of words that negate, compare, rank, divide, narrow, join conditions or speak of a loss, wherever they stand.
logic: >-
  不 没 无 非 未 除 仅 只 既 但 或 最 首 末 第 均 摊 每 率 比 倍 半 累 超 高 低 前 后 同 撇 扣 亏 损 丢 失 赔 欠 缺 省 废 撤 拒
  no non none nor neither without only both but or either except unless after before since until between
  lose lost miss missed fail failed owe owed lack lacked save saved my mine first second third last new old half twice times ratio rate net gross large small high low

# Parts of words that may make SQL test for all but a value.
negative: 不 没 无 非 未 除 仅 只 其他 其余 no non none never neither nor without only other others else

# Parts of words for a change, which matter unless the question compares anyway.
change: 增 减 涨 跌 降 升

# Everyday words that name nothing that a database could hold.
idle: >-
  都 还 就 又 先 才 也 儿 嘛 呗 些 么 样 着 能 会 被 让 使 去 上 下 个 份 遍 趟 所 否 逢 光 光是 是否 有所 有何 是何 如今 现如今 迄今 而已 罢了
  之类 等等 什么的 以及 一些 一点 一番
  大致 大体 差不多 总的来说 简单 简要 粗略 详细 仔细 准确 精确 清楚 完整 依次 统统 通通 挨着 顺手 随手 抽空 有空 回头 赶快 立刻 立即 务必 总算 居然 究竟
  整整 足足 分门别类 原封不动
  劳烦 有劳 烦劳 劳您 费心 受累 老铁 兄弟 哥们 朋友 大佬 大哥 小助手 助手 同学 伙计 宝子
  回事 时候 期间 那会 那阵 当时 这段 时间 那段 阵子 光景 工夫
  业务 经营 数目 数额 规模 状况 状态 形势 态势 势头 动态 动向 行情 成绩 成绩单 战绩 战况 战果 成果 概况 概览 一览 全貌 特征 角度 视角 层面 层 级别 方式
  形式 部分 程度 地步 量级 体量 盘子 水位 价位 差别 区别
  群体 人群 本地 当地 最终 几何 若干 横向 纵向 整个 相应 相关 有关 市场 板块 片区 赛道 领域 条线 一带 地方 那头 这头 上头 里头 名下 底下 范围
  明细表 报表 报告 简报 看板 榜单 柱状 折线 饼 条形 可视化
  走 接 搞 弄 跑 冲 攒 干 办 进 吃 搞定 挣到 赚到 收到 拿到 斩获 收获 创下 录得 取得 获得 入账 撑起 扛起 占有 压着 躺着 放着 堆着 存着 剩着 囤着
  落 落在 落到 维持 保持 处于 处在 停在 停留 呈 呈现 体现 反映 显现 发生 出现 存在 有着
  瞄 瞟 扫 瞜 理 盘 选 切 摆 掰 揉 甩 扔 贴 敲 写 描 标 拿 挪 捎 附 照 照着 顺着 沿着 围绕 基于 结合 针对 盘点 清点 核实 核查 检查 查阅 查找
  检索 搜 搜索 调出 提取 抓取 获取 读取 汇成 合成 整成 做成 列成 排成 连成 生成 制作 绘制
  摊开 铺开 掰开 拆细 分解 细化 深入 深挖 聚焦 对照 回顾 回看 总结 归纳 概括 准备 准备好 评估 评价 研究 观察 审视 考察 剖析 解读 罗列 陈列 列举 点名 播报
  通报 告知 回复 回答 过目 打听 琢磨 掌握 关注 关心 摸 摸底
  严重 厉害 理想 乐观 可观 明显 正常 健康 给力 稳定 满意 到位 够 起色 怎么着 咋整 好坏 优劣 孰 孰优孰劣 孰高孰低 何方神圣
  really just approximately about kindly simply precisely basically again currently generally typically specifically briefly maybe perhaps possibly
  honestly also
  up to into like at as it that is so too very much far right here regarding concerning respect wise side alongside next through if you your be am will
  would could should might
  business performance number numbers result results value snapshot summary overview rundown picture view bar pie visual visualization dashboard spreadsheet
  market area segment front
  idea ballpark rough exact single specific individual respective various different situation sum worth chance sense feel stats statistics tally
  movement evolution trajectory pattern
  came come comes going gone stand stands standing stood sit sits sitting sat carry carrying manage managed reach reached move moved moving taken land
  landed log logged rack racked ring rang
  pulled pulling bring brought evolve evolved evolving develop developed progressed fare fared faring shape shaping stack stacks measure measures run
  running saw seen see happen happened
  attributed attributable associated related belonging coming originating distributed spread totaled totalled totaling amounted
  put set lay dig drill dive zoom focus narrow slice cut fetch print sketch outline summarize summarise recap review present provide visualize visualise
  illustrate plotted charted tabulate identify
  determine figure walk track monitor inspect examine analyze analyse know learn understand wonder wondering curious interested love hope hoping wish
  mind possible help let

# What follows a verb that only asks: 瞄一眼.
briefly: 一下 一下下 一哈 一眼 一遍 一份 出来

# How a verb ends that leads to a figure: 定格在.
arrives: 在 到 至

# The function words that ask for two comparisons.
both: 同环比
