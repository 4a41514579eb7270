sources:
  - name: orders
    topic: orders
    columns:
      - {name: id, type: BIGINT}
      - {name: customer, type: STRING}
      - {name: region, type: STRING}
      - {name: qty, type: INT}
      - {name: amount, type: "DECIMAL(10,2)"}
      - {name: weight, type: DOUBLE}
      - {name: ts, type: TIMESTAMP}
    watermark: {column: ts, delay: 30s}
  - name: payments
    topic: payments
    columns:
      - {name: pay, type: STRING}
      - {name: id, type: INT}
      - {name: paid, type: "DECIMAL(8,1)"}
      - {name: ts, type: TIMESTAMP}
    watermark: {column: ts, delay: 30s}
tables:
  - name: customers
    location: customers.csv
    format: csv
    columns:
      - {name: customer, type: STRING}
      - {name: tier, type: STRING}
      - {name: quota, type: INT}
