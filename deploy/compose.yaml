# Nothing starts until deploy/.env holds the four secrets. See docs/deployment.md.
name: newsloom

x-service: &service
  restart: unless-stopped
  logging:
    driver: local

x-broker: &broker
  NEWSLOOM_BROKER_URL: redis://:${REDIS_PASSWORD:?set it in deploy/.env}@redis/0

x-servers: &servers
  <<: *broker
  NEWSLOOM_DATABASE_URL: postgresql://newsloom:${POSTGRES_PASSWORD:?set it in deploy/.env}@postgres/newsloom

x-newsloom: &newsloom
  <<: *service
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  environment: *servers
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_healthy
  # A worker takes up to 8 s to finish, and then hands the rest back.
  stop_grace_period: 30s
  cap_drop: [ALL]
  security_opt: [no-new-privileges:true]

services:
  postgres:
    <<: *service
    image: postgres:17
    command: [postgres, -c, max_connections=300]
    shm_size: 256m
    environment:
      POSTGRES_USER: newsloom
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in deploy/.env}
    volumes: [database:/var/lib/postgresql/data]
    healthcheck:
      # Over TCP, which opens only once the database has been created.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, newsloom]
      interval: 5s
      start_period: 60s

  # It keeps nothing on disk: whatever it loses is published again from PostgreSQL.
  redis:
    <<: *service
    image: redis:7
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?set it in deploy/.env}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set it in deploy/.env}
    healthcheck:
      test: [CMD, redis-cli, -e, ping]
      interval: 5s

  worker:
    <<: *newsloom
    command: [worker]
    healthcheck:
      test: [CMD, newsloom, health, --worker]

  scheduler:
    <<: *newsloom
    command: [scheduler]

  api:
    <<: *newsloom
    command: [serve, --host, 0.0.0.0, --port, "8000"]
    environment:
      <<: *servers
      NEWSLOOM_API_TOKEN: ${NEWSLOOM_API_TOKEN:?set it in deploy/.env}
      NEWSLOOM_FLOWER_URL: http://127.0.0.1:5555
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/readyz')"]

  flower:
    <<: *newsloom
    command: [flower, --host, 0.0.0.0, --port, "5555"]
    environment:
      <<: *broker
      NEWSLOOM_FLOWER_PASSWORD: ${NEWSLOOM_FLOWER_PASSWORD:?set it in deploy/.env}
    ports: ["127.0.0.1:5555:5555"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:5555/healthcheck')"]

volumes:
  database:
