# The made-up retailer behind the demo. People and brands are fictional.
# A mapping of values to numbers gives relative odds; the value "" is NULL.

regions:
  - {name: 华东, manager: 沈嘉禾}
  - {name: 华南, manager: 梁启帆}
  - {name: 华北, manager: 韩立冬}
  - {name: 华中, manager: 熊知远}
  - {name: 西部, manager: 马青川}

stores:
  - {name: 上海南京路店, region: 华东, province: 上海, city: 上海, type: 旗舰店, weight: 9.0}
  - {name: 上海徐家汇店, region: 华东, province: 上海, city: 上海, type: 标准店, weight: 5.5}
  - {name: 杭州西湖店, region: 华东, province: 浙江, city: 杭州, type: 旗舰店, weight: 6.5}
  - {name: 杭州滨江店, region: 华东, province: 浙江, city: 杭州, type: 社区店, weight: 2.2}
  - {name: 宁波天一店, region: 华东, province: 浙江, city: 宁波, type: 标准店, weight: 2.8}
  - {name: 南京新街口店, region: 华东, province: 江苏, city: 南京, type: 标准店, weight: 4.2}
  - {name: 苏州园区店, region: 华东, province: 江苏, city: 苏州, type: 标准店, weight: 3.6}
  - {name: 合肥政务店, region: 华东, province: 安徽, city: 合肥, type: 社区店, weight: 2.0, opened: 2025-04-18}
  - {name: 广州天河店, region: 华南, province: 广东, city: 广州, type: 旗舰店, weight: 7.0}
  - {name: 广州番禺店, region: 华南, province: 广东, city: 广州, type: 社区店, weight: 2.2}
  - {name: 深圳南山店, region: 华南, province: 广东, city: 深圳, type: 旗舰店, weight: 6.8}
  - {name: 深圳福田店, region: 华南, province: 广东, city: 深圳, type: 标准店, weight: 3.6}
  - {name: 厦门思明店, region: 华南, province: 福建, city: 厦门, type: 标准店, weight: 2.5}
  - {name: 南宁青秀店, region: 华南, province: 广西, city: 南宁, type: 社区店, weight: 1.4}
  - {name: 北京国贸店, region: 华北, province: 北京, city: 北京, type: 旗舰店, weight: 7.5}
  - {name: 北京中关村店, region: 华北, province: 北京, city: 北京, type: 标准店, weight: 4.6}
  - {name: 天津和平店, region: 华北, province: 天津, city: 天津, type: 标准店, weight: 3.0}
  - {name: 石家庄长安店, region: 华北, province: 河北, city: 石家庄, type: 社区店, weight: 1.8}
  - {name: 太原迎泽店, region: 华北, province: 山西, city: 太原, type: 社区店, weight: 1.3, closed: 2025-06-30}
  - {name: 武汉光谷店, region: 华中, province: 湖北, city: 武汉, type: 旗舰店, weight: 4.8}
  - {name: 武汉江汉路店, region: 华中, province: 湖北, city: 武汉, type: 标准店, weight: 2.6}
  - {name: 长沙五一店, region: 华中, province: 湖南, city: 长沙, type: 标准店, weight: 3.2}
  - {name: 郑州二七店, region: 华中, province: 河南, city: 郑州, type: 标准店, weight: 2.7}
  - {name: 成都春熙路店, region: 西部, province: 四川, city: 成都, type: 旗舰店, weight: 4.6}
  - {name: 成都高新店, region: 西部, province: 四川, city: 成都, type: 社区店, weight: 1.8, opened: 2025-09-06}
  - {name: 重庆解放碑店, region: 西部, province: 重庆, city: 重庆, type: 标准店, weight: 3.0}
  - {name: 西安钟楼店, region: 西部, province: 陕西, city: 西安, type: 标准店, weight: 2.5}
  - {name: 拉萨城关店, region: 西部, province: 西藏, city: 拉萨, type: 社区店, weight: 0.4}

warehouses:
  - {name: 上海仓, region: 华东, city: 上海}
  - {name: 杭州仓, region: 华东, city: 杭州, lacks: [笔记本电脑]}
  - {name: 广州仓, region: 华南, city: 广州}
  - {name: 天津仓, region: 华北, city: 天津}
  - {name: 武汉仓, region: 华中, city: 武汉, lacks: [笔记本电脑]}
  - {name: 成都仓, region: 西部, city: 成都, lacks: [笔记本电脑]}

# Each brand of a category makes each of its subcategories. "cost" is a share of
# the list price, "refunds" the chance that a line comes back, "peak" the months
# in season, and "unbranded" one more product, of no brand.
catalogue:
  categories:
    - name: 数码
      weight: 8
      cost: 0.80
      refunds: 0.07
      brands: [星澜, 极昼, 墨羽]
      subcategories:
        - {name: 笔记本电脑, price: 4800}
        - {name: 手机, price: 3000}
        - {name: 平板, price: 1900}
        - {name: 耳机, price: 420}
    - name: 家电
      weight: 12
      cost: 0.72
      refunds: 0.06
      brands: [沐风, 恒岳, 星澜]
      subcategories:
        - {name: 空调, price: 2800, peak: [5, 6, 7, 8]}
        - {name: 冰箱, price: 2600}
        - {name: 洗衣机, price: 2100}
        - {name: 电饭煲, price: 380}
    - name: 服饰
      weight: 18
      cost: 0.45
      refunds: 0.16
      brands: [云裳, 北屿, 棉朵]
      subcategories:
        - {name: 羽绒服, price: 790, peak: [11, 12, 1]}
        - {name: 连衣裙, price: 360, peak: [5, 6, 7]}
        - {name: 牛仔裤, price: 260}
        - {name: T恤, price: 110}
    - name: 美妆
      weight: 14
      cost: 0.38
      refunds: 0.08
      brands: [花映, 初露, 黛川]
      subcategories:
        - {name: 精华, price: 460}
        - {name: 口红, price: 190}
        - {name: 面膜, price: 120}
        - {name: 防晒霜, price: 140, peak: [5, 6, 7, 8]}
    - name: 食品
      weight: 20
      cost: 0.66
      refunds: 0.03
      brands: [谷满仓, 山野记, 禾小满]
      subcategories:
        - {name: 坚果, price: 85, peak: [1, 2], unbranded: 散装坚果}
        - {name: 茶叶, price: 210}
        - {name: 咖啡, price: 95}
        - {name: 牛奶, price: 65}
    - name: 家居
      weight: 11
      cost: 0.54
      refunds: 0.08
      brands: [木栖, 安枕, 棉朵]
      subcategories:
        - {name: 四件套, price: 420}
        - {name: 台灯, price: 170}
        - {name: 收纳箱, price: 60, unbranded: 简装收纳箱}
        - {name: 炒锅, price: 260}
    - name: 母婴
      weight: 8
      cost: 0.62
      refunds: 0.06
      brands: [贝芽, 小鹿湾, 禾小满]
      subcategories:
        - {name: 奶粉, price: 310}
        - {name: 纸尿裤, price: 130}
        - {name: 婴儿车, price: 980}
        - {name: 积木, price: 180}
    - name: 运动
      weight: 9
      cost: 0.52
      refunds: 0.11
      brands: [跃岭, 风驰野, 北屿]
      subcategories:
        - {name: 跑鞋, price: 520}
        - {name: 瑜伽垫, price: 110, unbranded: 入门瑜伽垫}
        - {name: 帐篷, price: 620}
        - {name: 冲锋衣, price: 680}
  launches: {极昼手机: 2025-03-20, 初露精华: 2025-08-08, 安枕台灯: 2026-01-10}
  unsold: [墨羽平板, 黛川防晒霜, 风驰野帐篷]
  costly: 900 # above this price, products are bought and stocked in small numbers

members:
  daily: 12
  surnames: 王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗高郑梁谢宋唐许韩邓冯曹彭曾肖田董潘袁蔡蒋余
  given: 子文思雨佳欣浩宇晨梓涵俊明志雅静婷伟芳磊洋勇艳杰娟涛超秀霞平刚桂英玉兰建国海燕丽春晓东小云天泽嘉怡博轩若彤
  industries: {互联网: 20, 制造业: 17, 金融: 13, 教育: 12, 医疗: 9, 餐饮: 8, 物流: 6, 建筑: 5, "": 10}
  levels: {1: 62, 2: 24, 3: 10, 4: 4}
  appetite: {1: 1, 2: 1.8, 3: 3, 4: 5} # how often each level buys
  elsewhere: # homes away from any store
    - {province: 江苏, city: 无锡}
    - {province: 广东, city: 佛山}
    - {province: 山东, city: 青岛}
    - {province: 云南, city: 昆明}
    - {province: "", city: ""}

traffic:
  daily: 54 # orders on a plain weekday at the start
  growth: 0.25 # in a year, at the start; it slows after that
  weekend: 1.25
  festival: 0.7 # the days around the lunar new year
  months: [1.05, 0.92, 0.95, 0.95, 1.0, 1.0, 0.92, 0.95, 1.0, 1.02, 1.05, 1.1]
  promotions: # the first that holds the day applies
    - {from: "06-18", to: "06-18", lift: 4.5}
    - {from: "06-01", to: "06-18", lift: 1.5}
    - {from: "11-11", to: "11-11", lift: 6}
    - {from: "11-01", to: "11-11", lift: 1.5}
    - {from: "12-12", to: "12-12", lift: 2}

orders:
  channels: # "gain" is added to the weight as the company grows by its first size
    - {code: POS, weight: 34, cancels: 0.02, offline: true}
    - {code: APP, weight: 17, cancels: 0.08}
    - {code: WX, weight: 13, cancels: 0.08}
    - {code: TM, weight: 16, cancels: 0.08}
    - {code: JD, weight: 11, cancels: 0.08}
    - {code: DY, weight: 6, cancels: 0.14, gain: 24}
  hours:
    online: {0: 2, 1: 1, 2: 0.4, 3: 0.2, 4: 0.2, 5: 0.4, 6: 1, 7: 2, 8: 3, 9: 4, 10: 6, 11: 6,
             12: 7, 13: 6, 14: 6, 15: 6, 16: 6, 17: 6, 18: 7, 19: 9, 20: 11, 21: 10, 22: 7, 23: 4}
    offline: {10: 3, 11: 4, 12: 5, 13: 4, 14: 4, 15: 4, 16: 4, 17: 5, 18: 6, 19: 6, 20: 5, 21: 3}
  lines: {1: 45, 2: 31, 3: 16, 4: 8}
  units:
    usual: {1: 62, 2: 24, 3: 9, 5: 5}
    costly: {1: 96, 2: 4}
  shipping: {0: 45, 6: 20, 8: 17, 12: 12, 20: 6}
  payments: {微信支付: 46, 支付宝: 36, 银行卡: 18}
  reasons: {七天无理由: 36, 质量问题: 16, 尺码或规格不符: 18, 物流破损: 10, 发错货: 7, "": 13}
  budget: 1350 # the sales that targets expect of each order placed

# Two movements for "why" questions to find, so many months before the current one.
stockout: {ago: 1, region: 华南, category: 家电, share: 0.92} # share of sales lost
defect: {ago: 4, brand: 云裳, reason: 质量问题, share: 0.6} # share of lines sent back
