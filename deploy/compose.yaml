# Copy example.env to .env, fill it in, and run: docker compose up --detach --build
# The tests read each part's `command` and `test` from here, so keep each a line of JSON.

name: ghostpost

x-ghostpost: &ghostpost
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  env_file: .env
  environment:
    GHOSTPOST_BASE_URL: https://${DOMAIN:?Set it in .env}
    GHOSTPOST_DATABASE_URL: postgresql://ghostpost:${POSTGRES_PASSWORD:?Set it in .env}@postgres/ghostpost
    GHOSTPOST_REDIS_URL: redis://redis/0
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-part: &part
  <<: *ghostpost
  restart: unless-stopped
  # A worker finishes the mail that it is sending, and a relay may take its time.
  stop_grace_period: 60s
  depends_on:
    migrate: {condition: service_completed_successfully}
    redis: {condition: service_healthy}

x-checked: &checked
  interval: 10s
  timeout: 10s
  start_period: 30s

services:
  migrate:
    <<: *ghostpost
    command: ["migrate"]
    depends_on:
      postgres: {condition: service_healthy}

  web:
    <<: *part
    command: ["web"]
    healthcheck:
      <<: *checked
      test: ["CMD", "python", "-c", "import http.client as h, os; c = h.HTTPConnection(os.environ['GHOSTPOST_HTTP']); c.request('GET', '/healthz'); assert c.getresponse().status == 200"]

  worker:
    <<: *part
    command: ["worker", "--alive-file", "alive"]
    healthcheck:
      <<: *checked
      test: ["CMD-SHELL", "find alive -mmin -1 | grep -q ."]

  beat:
    <<: *part
    command: ["beat", "--alive-file", "alive"]
    healthcheck:
      <<: *checked
      test: ["CMD-SHELL", "find alive -mmin -1 | grep -q ."]

  listen:
    <<: *part
    command: ["listen"]
    # Take this out if mail comes from a mailbox or a provider's hook.
    ports: ["25:8025"]
    healthcheck:
      <<: *checked
      test: ["CMD", "python", "-c", "import os, smtplib; smtplib.SMTP(os.environ['GHOSTPOST_SMTP_IN'], 0, 'localhost').quit()"]

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: ghostpost
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      <<: *checked
      # By TCP, since the server that sets up a new volume listens on its socket alone.
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "ghostpost"]

  redis:
    image: redis:7
    restart: unless-stopped
    # It holds only wake-up calls, so it saves nothing and may forget whatever it likes.
    command: ["redis-server", "--save", "", "--maxmemory", "64mb", "--maxmemory-policy", "allkeys-lru"]
    healthcheck:
      <<: *checked
      test: ["CMD", "redis-cli", "ping"]

  caddy:
    image: caddy:2
    restart: unless-stopped
    environment:
      DOMAIN: ${DOMAIN}
    ports: ["80:80", "443:443", "443:443/udp"]
    volumes: ["./Caddyfile:/etc/caddy/Caddyfile:ro", "caddy:/data"]
    depends_on:
      web: {condition: service_started}
    healthcheck:
      <<: *checked
      test: ["CMD", "wget", "-q", "--spider", "http://127.0.0.1:2019/config/"]

volumes:
  postgres:
  caddy:
