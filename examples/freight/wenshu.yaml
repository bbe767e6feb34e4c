# yaml-language-server: $schema=../../schema/wenshu.schema.json
sources:
  freight:
    url: ${FREIGHT_URL}

calendar:
  timezone: Asia/Shanghai
  week_start: sunday
  data_through: yesterday
  recent: whole
  fiscal_year_start: 4
  fiscal_year_name: start
  plain_periods: calendar
  periods:
    - {name: 旺季, synonyms: [peak season], start: 09-16, end: 12-15}
