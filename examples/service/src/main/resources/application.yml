server:
  address: 127.0.0.1

slidelog:
  rules:
    - name: api
      paths: [/api/**]
      key: [header:X-Api-Key, address]
      limits: [10/10m, 1000/1d]
      plans:
        pro: [1000/10m, 50000/1d]        # chosen by the PlanResolver bean
    - name: login
      paths: [/login]
      methods: [POST]
      limits: [5/15m]
      refund-on: [2xx]                   # so only failures count
    - name: search
      paths: [/api/search]
      cost: 5
      limits: [20/10m]
      dry-run: true
