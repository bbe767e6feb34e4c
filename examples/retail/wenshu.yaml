# yaml-language-server: $schema=../../schema/wenshu.schema.json
sources:
  retail:
    url: ${RETAIL_URL}

calendar:
  timezone: Asia/Shanghai
  week_start: monday
  data_through: yesterday
  periods:
    - {name: "618", synonyms: [618大促, 六一八], start: 06-01, end: 06-18, day: 06-18}
    - {name: 双11, synonyms: [双十一, 双11大促, 双十一大促, Double 11, "Singles' Day", Singles Day], start: 11-01, end: 11-11, day: 11-11}
    - {name: 国庆假期, synonyms: [国庆, 国庆节, 十一假期, 国庆长假, National Day holiday], start: 10-01, end: 10-07, day: 10-01}

masks:
  customers.phone: left(phone, 3) || '****' || right(phone, 4)

roles:
  region_manager:
    skills: [sales, customers, inventory]
    hide: [products.unit_cost]
    rows:
      regions: region = user.region # and so its stores, warehouses and targets, and all that joins those
