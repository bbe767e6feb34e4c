sources:
  shop:
    url: ${SHOP_URL}
    max_rows: 100
calendar:
  data_through: yesterday
