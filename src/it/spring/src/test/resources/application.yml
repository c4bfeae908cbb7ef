server.address: 127.0.0.1
server.port: 0
server.shutdown: immediate
spring.main.banner-mode: "off"
logging.level.root: warn
logging.level.io.slidelog: info
