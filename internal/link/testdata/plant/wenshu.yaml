calendar: {data_through: yesterday}
