management.endpoint.health.show-details: always
slidelog:
  trusted-proxies: [127.0.0.1]
  fields: [draft-12, x-ratelimit]
  body: problem
  rules:
    - name: door
      paths: [/account/**]
      limits: [6/1h]
    - name: account
      paths: [/account/**]
      key: user
      limits: [1/1h]
      plan-by: role
      plans:
        pro: [3/1h]
        blocked: []
    - name: api
      paths: [/api/**]
      key: [header:X-Api-Key, address]
      limits: [10/1h]
      plans:
        pro: [12/1h]
    - name: login
      paths: [/login]
      methods: [POST]
      limits: [2/15m]
      refund-on: [2xx]
    - name: search
      paths: [/api/search]
      cost: 5
      limits: [5/1h]
      dry-run: true
