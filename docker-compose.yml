# Put POSTGRES_PASSWORD and AidPortal's settings in a file named .env first: see docs/deploying.md.

name: aidportal

x-service: &service
  restart: unless-stopped
  logging:
    driver: local

x-aidportal: &aidportal
  <<: *service
  build: .
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  env_file: .env
  environment:
    AIDPORTAL_DATA: /data
    DATABASE_URL: postgres://aidportal@postgres/aidportal
    # Kept out of the URL, where some characters would need escaping.
    PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    REDIS_URL: redis://redis
  volumes:
    - data:/data
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_healthy

x-checking: &checking
  interval: 30s
  timeout: 20s
  # The first start, and the first after an upgrade, migrate the database.
  start_period: 5m

x-worker: &worker
  <<: *aidportal
  # Time to finish the job in hand. One that is cut off changes nothing, and can be retried.
  stop_grace_period: 2m
  healthcheck:
    <<: *checking
    test: celery -A aidportal inspect ping --timeout 5 --destination "celery@$$(hostname)"

services:
  web:
    <<: *aidportal
    command: serve --host 0.0.0.0 --port 8000
    ports:
      - 127.0.0.1:8000:8000
    healthcheck:
      <<: *checking
      test: python -c "import urllib.request as r; r.build_opener(r.ProxyHandler({})).open('http://127.0.0.1:8000/health/')"

  imports:
    <<: *worker
    command: worker --lane imports

  runs:
    <<: *worker
    command: worker --lane runs

  scheduler:
    <<: *aidportal
    command: scheduler
    healthcheck:
      <<: *checking
      # Some periodic task has succeeded in the last two minutes.
      test: find "$$AIDPORTAL_DATA/locks" -name "*.done" -mmin -2 | grep -q .

  postgres:
    <<: *service
    image: postgres:17
    shm_size: 256mb
    environment:
      POSTGRES_USER: aidportal
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username aidportal
      interval: 5s
      start_period: 1m

  # Holds job numbers only, and needs no storage: the server resends whatever it loses.
  redis:
    <<: *service
    image: redis:8
    command: ["redis-server", "--save", ""]
    healthcheck:
      test: redis-cli ping | grep -q PONG
      interval: 5s

volumes:
  data:
  postgres:
