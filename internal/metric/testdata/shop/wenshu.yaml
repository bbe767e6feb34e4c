sources:
  shop: {url: "${SHOP_URL}"}
calendar:
  timezone: Asia/Shanghai
  week_start: sunday
  data_through: yesterday
  fiscal_year_start: 4
  fiscal_year_name: start
  periods:
    - {name: spring sale, start: 03-01, end: 03-25}
