# yaml-language-server: $schema=../../../../schema/model.schema.json
tables:
  origin: {table: t_wd, key: wdbh, dates: {kyrq: yyyymmdd}}
  destination: {table: t_wd, key: wdbh}
  carriers: {table: t_cys, key: cysbh}
  goods: {table: t_hw, key: hwdm}
  waybills:
    table: t_yd
    key: ydh
    time: kdrq
    dates: {kdrq: yyyymmdd, cnrq: yyyymmdd, qsrq: yyyymmdd}
    filter: scbz = 0
    cascade: true
    columns:
      surcharge: coalesce(bjf, 0) + coalesce(shf, 0)
    joins: {origin: sfwd, destination: mdwd, carriers: cysbh, customers: khbh, first_waybills: khbh}
  waybill_lines:
    table: t_ydmx
    key: [ydh, xh]
    time: waybills.kdrq
    filter: scbz = 0
    joins: {waybills: ydh, goods: hwdm}
  budgets:
    table: t_srys
    key: [ny, wdbh]
    time: ny
    grain: month
    dates: {ny: yyyymm}
    joins: {origin: wdbh}

dimensions:
  # 不带角色的叫法指始发网点；没有运单的指标（应收、签约）用客户的归属网点。
  网点:
    en: site
    sql: [origin.wdmc, home.wdmc]
    entity: true
    synonyms: [站, 站点, 始发网点, 始发站, 始发站点, branch, station, origin site]
    verbs: &from [从, 发出, from]
    aliases: &sites
      上海青浦站: [青浦站, 上海青浦, 青浦]
      上海奉贤站: [奉贤站, 上海奉贤, 奉贤]
      苏州昆山站: [昆山站, 苏州昆山, 昆山]
      杭州萧山站: [萧山站, 杭州萧山, 萧山]
      宁波北仑站: [北仑站, 宁波北仑, 北仑]
      南京江宁站: [江宁站, 南京江宁, 江宁]
      合肥肥东站: [肥东站, 合肥肥东, 肥东]
      广州白云站: [白云站, 广州白云, 白云]
      深圳龙岗站: [龙岗站, 深圳龙岗, 龙岗]
      佛山顺德站: [顺德站, 佛山顺德, 顺德]
      东莞虎门站: [虎门站, 东莞虎门, 虎门]
      北京大兴站: [大兴站, 北京大兴, 大兴]
      天津北辰站: [北辰站, 天津北辰, 北辰]
      石家庄栾城站: [栾城站, 石家庄栾城, 栾城]
      武汉东西湖站: [东西湖站, 武汉东西湖, 东西湖]
      郑州经开站: [经开站, 郑州经开, 经开]
      长沙雨花站: [雨花站, 长沙雨花, 雨花]
      南昌青云谱站: [青云谱站, 南昌青云谱, 青云谱]
      成都新都站: [新都站, 成都新都, 新都]
      重庆巴南站: [巴南站, 重庆巴南, 巴南]
      昆明官渡站: [官渡站, 昆明官渡, 官渡]
      贵阳花溪站: [花溪站, 贵阳花溪, 花溪]
      西安未央站: [未央站, 西安未央, 未央]
      兰州西固站: [西固站, 兰州西固, 西固]
      银川兴庆站: [兴庆站, 银川兴庆, 兴庆]
  片区:
    en: region
    sql: [origin.pq, home.pq]
    synonyms: [区域, 始发片区, 始发区域, origin region]
    verbs: *from
    aliases: &regions {长三角: Yangtze Delta, 珠三角: Pearl Delta, 京津冀: Jing-Jin-Ji, 中部: Central, 西南: Southwest, 西北: Northwest}
  省份:
    en: province
    sql: [origin.sf, home.sf]
    synonyms: [省, 始发省份, origin province]
    verbs: *from
    aliases: &provinces
      {广东: Guangdong, 江苏: Jiangsu, 浙江: Zhejiang, 安徽: Anhui, 河北: Hebei, 湖北: Hubei, 河南: Henan, 湖南: Hunan,
       江西: Jiangxi, 四川: Sichuan, 云南: Yunnan, 贵州: Guizhou, 陕西: Shaanxi, 甘肃: Gansu, 宁夏: Ningxia}
  城市:
    en: city
    sql: [origin.cs, home.cs]
    synonyms: [始发城市, 始发地, origin city]
    verbs: *from
    aliases: &cities
      {上海: Shanghai, 苏州: Suzhou, 杭州: Hangzhou, 宁波: Ningbo, 南京: Nanjing, 合肥: Hefei, 广州: Guangzhou, 深圳: Shenzhen,
       佛山: Foshan, 东莞: Dongguan, 北京: Beijing, 天津: Tianjin, 石家庄: Shijiazhuang, 武汉: Wuhan, 郑州: Zhengzhou,
       长沙: Changsha, 南昌: Nanchang, 成都: Chengdu, 重庆: Chongqing, 昆明: Kunming, 贵阳: Guiyang, 西安: "Xi'an",
       兰州: Lanzhou, 银川: Yinchuan}
  经营方式:
    en: operating model
    sql: [origin.jyfs, home.jyfs]
    labels: &models {1: 直营, 2: 加盟}
    verbs: *from
    aliases: &model_names {直营: [直营网点, 直营站点, company-owned, directly operated], 加盟: [加盟网点, 加盟站点, franchised, franchise]}
  开业日期: {en: opening date, sql: "to_date(cast(origin.kyrq as text), 'YYYYMMDD')"}

  目的网点:
    en: destination site
    sql: destination.wdmc
    entity: true
    synonyms: [网点, 站点, site, 目的站, 目的站点, 到达网点, 进港网点, destination branch, destination station]
    verbs: &to [发往, 发到, 到, 到达, 目的, 进港, to]
    aliases: *sites
  目的片区: {en: destination region, sql: destination.pq, synonyms: [片区, 区域, region, 目的区域, 到达片区, 进港片区], verbs: *to, aliases: *regions}
  目的省份: {en: destination province, sql: destination.sf, synonyms: [省份, 省, province, 到达省份, 进港省份], verbs: *to, aliases: *provinces}
  目的城市: {en: destination city, sql: destination.cs, synonyms: [城市, city, 目的地, 到达城市, 进港城市, destination], verbs: *to, aliases: *cities}
  目的经营方式: {en: destination operating model, sql: destination.jyfs, labels: *models, verbs: *to, aliases: *model_names}

  归属网点: {en: home site, sql: home.wdmc, entity: true, synonyms: [归属站点, home branch], verbs: &home [归属], aliases: *sites}
  归属片区: {en: home region, sql: home.pq, synonyms: [归属区域], verbs: *home, aliases: *regions}
  归属省份: {en: home province, sql: home.sf, verbs: *home, aliases: *provinces}
  归属城市: {en: home city, sql: home.cs, verbs: *home, aliases: *cities}
  归属经营方式: {en: home operating model, sql: home.jyfs, labels: *models, verbs: *home, aliases: *model_names}

  线路:
    en: route
    description: 始发城市和目的城市这一对，分方向
    of: [城市, 目的城市]
    synonyms: [lane]
  里程: {en: distance, description: 运单的里程，单位公里, sql: waybills.lc}
  长短途:
    en: haul
    description: 里程 1500 公里及以上是长途，其余是短途
    sql: case when waybills.lc >= 1500 then '长途' else '短途' end
    aliases: {长途: [long-haul, long haul], 短途: [short-haul, short haul]}
  运单: {en: waybill, sql: waybills.ydh, entity: true, synonyms: [运单号], index: false}
  运单状态:
    en: waybill status
    sql: waybills.zt
    synonyms: [状态, status]
    labels: {1: 待发车, 2: 运输中, 3: 派送中, 4: 已签收, 5: 已退回, 9: 已作废}
    groups:
      在途: [待发车, 运输中, 派送中]
      有效: [待发车, 运输中, 派送中, 已签收, 已退回]
    aliases: {有效: valid, 在途: in transit, 待发车: awaiting departure, 运输中: en route, 派送中: out for delivery,
              已退回: [退回, returned], 已作废: [作废, voided, void]}
  产品:
    en: product
    sql: waybills.cplx
    synonyms: [产品类型]
    labels: {"01": 零担, "02": 快运, "03": 整车, "04": 冷链}
    aliases: {零担: LTL, 快运: express, 整车: FTL, 冷链: cold chain}
  付款方式:
    en: payment method
    sql: waybills.fkfs
    synonyms: [结算方式]
    labels: {XF: 现付, DF: 到付, YJ: 月结}
    groups: {现结: [现付, 到付]}
    aliases: {现付: prepaid, 到付: freight collect, 月结: monthly account, 现结: cash settlement}
  承运商: {en: carrier, sql: carriers.cysmc, entity: true, synonyms: [车队, fleet], verbs: [承运]}
  运力类型:
    en: capacity type
    sql: carriers.yllx
    synonyms: [运力]
    labels: {Z: 自有, W: 外协}
    aliases: {自有: in-house, 外协: [外包, outsourced]}
  货类:
    en: cargo category
    sql: goods.hwlb
    synonyms: [货物类别, category]
    aliases: {工业品: industrial goods, 日用品: household goods, 电子电器: electronics, 食品: food, 建材: building materials, 生鲜: fresh goods}
  品名:
    en: commodity
    sql: goods.hwmc
    synonyms: [货物名称]
    aliases: {五金件: hardware, 轴承: bearings, 塑料粒子: plastic pellets, 服装: clothing, 纸品: paper goods, 家具: furniture,
              小家电: small appliances, 显示器: monitors, 线缆: cables, 饮料: beverages, 粮油: grain and oil, 瓷砖: tiles,
              板材: boards, 卫浴: sanitary ware, 冻肉: frozen meat, 水果: fruit, 乳品: dairy}

metrics:
  运输收入:
    en: revenue
    synonyms: [收入, 营收, 产值, 业绩, transport revenue]
    description: 有效运单的运费 + 保价费 + 送货费，不扣赔付
    table: waybills
    sql: sum(yf + surcharge) / 100
    defaults: &valid {运单状态: 有效}
    unit: 元
    verbs: [做]
  运费:
    en: freight charges
    synonyms: [基本运费, 纯运费]
    description: 有效运单的基本运费之和，不含保价费和送货费，不等于收入
    table: waybills
    sql: sum(yf) / 100
    defaults: *valid
    unit: 元
  增值服务费:
    en: surcharges
    synonyms: [增值收入, 附加费]
    description: 有效运单的保价费 + 送货费
    table: waybills
    sql: sum(surcharge) / 100
    defaults: *valid
    unit: 元
  保价费:
    en: insurance fees
    description: 有效运单的保价费之和
    table: waybills
    sql: sum(coalesce(bjf, 0)) / 100
    defaults: *valid
    unit: 元
  送货费:
    en: delivery fees
    description: 有效运单的送货费之和
    table: waybills
    sql: sum(coalesce(shf, 0)) / 100
    defaults: *valid
    unit: 元
  运输成本:
    en: cost
    synonyms: [成本, transport cost]
    description: 有效运单的运输成本之和
    table: waybills
    sql: sum(yscb) / 100
    defaults: *valid
    unit: 元
  毛利:
    en: gross profit
    synonyms: [毛利额]
    description: 运输收入 − 运输成本，不扣赔付
    formula: 运输收入 - 运输成本
    unit: 元
    verbs: [赚]
  毛利率: {en: gross margin, description: 毛利 ÷ 运输收入, formula: 毛利 / 运输收入, format: percent}
  票数:
    en: waybills
    synonyms: [票量, 运单量, 运单数, 单量, shipments, waybill count]
    description: 有效运单张数；按货类或品名看时，数装有该货的运单，一票只数一次
    table: waybills
    sql: count(*)
    defaults: *valid
    unit: 票
    verbs: [发, 发货, 走, 走货, 开, 开单, ship, shipped, send, sent]
    counts: [票, 单, 运单, 张, waybills, shipments]
  货量:
    en: tonnage
    synonyms: [重量, 吨位, 发货量, weight]
    description: 有效运单的货物重量之和
    table: waybill_lines
    sql: sum(zl) / 1000000
    defaults: *valid
    unit: 吨
    verbs: &ship [发, 发货, 走, 走货, ship, shipped, send, sent]
    counts: [吨, tonnes, tons]
  件数:
    en: pieces
    description: 有效运单的货物件数之和
    table: waybill_lines
    sql: sum(js)
    defaults: *valid
    unit: 件
    verbs: *ship
    counts: [件, pieces]
  单票收入: {en: revenue per waybill, synonyms: [票均收入], description: 运输收入 ÷ 票数, formula: 运输收入 / 票数, unit: 元}
  单票重量: {en: weight per waybill, synonyms: [票均重量], description: 货量 ÷ 票数，单位公斤, formula: 货量 * 1000 / 票数, unit: 公斤}
  吨均运费: {en: freight per tonne, synonyms: [每吨运费, 吨价], description: 运费 ÷ 货量, formula: 运费 / 货量, unit: 元/吨}
  保价率:
    en: insured rate
    synonyms: [投保率]
    description: 保价的票数 ÷ 票数
    table: waybills
    sql: count(bjf) / count(*)
    defaults: *valid
    format: percent
  作废率:
    en: void rate
    synonyms: [废单率]
    description: 已作废运单数 ÷ 含作废在内的全部运单数
    table: waybills
    sql: count(*) filter (where zt = 9) / count(*)
    format: percent

  签收票数:
    en: deliveries
    synonyms: [签收量, 妥投票数]
    description: 期间内签收的运单张数，按签收日期
    table: waybills
    sql: count(*)
    filter: zt = 4
    time: qsrq
    unit: 票
    verbs: [签收, 妥投, deliver, delivered]
    counts: [票, 单, 运单, 张, deliveries, waybills, shipments]
  晚点票数:
    en: late deliveries
    synonyms: [超时票数]
    description: 期间内签收、且签收日期晚于承诺到达日期的运单张数
    table: waybills
    sql: count(*) filter (where qsrq > cnrq)
    filter: zt = 4
    time: qsrq
    unit: 票
    verbs: [晚点, 超时]
    counts: [票, 单, 运单, 张]
  准时率:
    en: on-time rate
    synonyms: [准点率, 时效达成率]
    description: （签收票数 − 晚点票数）÷ 签收票数，按签收日期
    formula: (签收票数 - 晚点票数) / 签收票数
    better: higher
    format: percent
  平均时效:
    en: average transit days
    synonyms: [平均运输天数]
    description: 期间内签收的运单，从开单到签收的自然日天数的平均值
    table: waybills
    sql: avg(to_date(cast(qsrq as text), 'YYYYMMDD') - to_date(cast(kdrq as text), 'YYYYMMDD'))
    filter: zt = 4
    time: qsrq
    unit: 天

  收入预算:
    en: budget
    synonyms: [预算, 任务, revenue budget]
    description: 期间所涉各月的预算之和；当月按整月算，不按天折
    table: budgets
    sql: sum(ysje) / 100
    unit: 元
  预算完成率:
    en: budget attainment
    synonyms: [完成率, 预算达成率]
    description: 运输收入 ÷ 收入预算；不低于 100% 算完成
    formula: 运输收入 / 收入预算
    format: percent
    verbs: [完成, 达成]

terms:
  跨片区:
    en: cross-region
    synonyms: [跨区域]
    description: 始发和目的网点不在同一个片区
    sql: origin.pq <> destination.pq
  保价: {en: insured, description: 保价费不为空的运单, sql: waybills.bjf is not null}
  自提: {en: self-pickup, description: 送货费为空的运单, sql: waybills.shf is null}
  完成预算: {en: on budget, synonyms: [完成任务], description: 预算完成率不低于 100%, having: 预算完成率 >= 1}

default_metric: 运输收入
prefer: [城市, 省份, 网点, 片区, 经营方式, 目的城市, 目的省份, 归属城市, 归属省份]

questions:
  - 上个月各片区运输收入
  - 本财年各网点预算完成率
  - 上个月上海到成都的准时率
  - Tonnage by product in peak season 2025
