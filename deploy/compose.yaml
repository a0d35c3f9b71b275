# See docs/install.md. It reads .env, a copy of env.example, from this folder.
name: chiffreur

x-service: &service
  restart: unless-stopped
  logging: { driver: local }  # rotated, unlike the default

x-chiffreur: &chiffreur
  <<: *service
  image: chiffreur
  pull_policy: never  # it is built here; a registry's image of that name is a stranger's
  env_file: .env
  environment:
    CHIFFREUR_PROXY: 172.30.57.2
    DATABASE_URL: postgres://chiffreur:${POSTGRES_PASSWORD:?see env.example}@database/chiffreur
    REDIS_URL: redis://redis/0
  volumes: ["data:/data", "backups:/backups"]
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  stop_grace_period: 40s
  depends_on:
    database: { condition: service_healthy }
    redis: { condition: service_started }

services:
  site:
    <<: *chiffreur
    build: { context: .., dockerfile: deploy/Dockerfile }
    command: [chiffreur, serve, --only-site, --host, 0.0.0.0]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
      start_period: 60s

  worker:
    <<: *chiffreur
    command: [chiffreur, worker]

  scheduler:
    <<: *chiffreur
    command: [chiffreur, scheduler]

  database:
    <<: *service
    image: postgres:17
    # By default a failed statement is logged whole, with the customer's text in it.
    command: [postgres, -c, log_min_error_statement=panic, -c, log_error_verbosity=terse]
    environment:
      POSTGRES_USER: chiffreur
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?see env.example}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, since the server that initialises the database listens on a socket only.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=chiffreur]
      interval: 5s
      start_period: 60s

  redis:
    <<: *service
    image: redis:7
    command: [redis-server, --save, ""]  # it only wakes workers, so it has nothing to keep

  proxy:
    <<: *service
    image: caddy:2
    environment:
      CHIFFREUR_URL: ${CHIFFREUR_URL:?see env.example}
      CHIFFREUR_SITE: site:8000
    # IPv4 only: Docker would relay every IPv6 client from one address, under one rate limit.
    ports: ["0.0.0.0:80:80", "0.0.0.0:443:443"]
    volumes: ["./Caddyfile:/etc/caddy/Caddyfile:ro", "certificates:/data"]
    networks:
      default: { ipv4_address: 172.30.57.2 }

networks:
  default:
    ipam:
      # The proxy's address is outside the range, so that no other container can be given it.
      config: [{ subnet: 172.30.57.0/24, ip_range: 172.30.57.128/25, gateway: 172.30.57.1 }]

volumes:
  data:
  backups:
  database:
  certificates:
