# Set POSTGRES_PASSWORD and AIDPORTAL_URL first: see docs/running.md.

x-aidportal: &aidportal
  build: .
  init: true
  restart: unless-stopped
  environment:
    AIDPORTAL_URL: ${AIDPORTAL_URL:-}
    AIDPORTAL_LANGUAGE: ${AIDPORTAL_LANGUAGE:-}
    AIDPORTAL_TIME_ZONE: ${AIDPORTAL_TIME_ZONE:-}
    DATABASE_URL: postgres://aidportal@postgres/aidportal
    # Kept out of the URL, where some characters would need escaping.
    PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD}
    REDIS_URL: redis://redis
  volumes:
    - data:/data
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_started

services:
  web:
    <<: *aidportal
    ports:
      - 127.0.0.1:8000:8000

  worker:
    <<: *aidportal
    command: worker

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: aidportal
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username aidportal
      interval: 3s
      retries: 20

  # Holds job numbers only, and needs no storage: the server resends whatever it loses.
  redis:
    image: redis:8
    restart: unless-stopped
    command: ["redis-server", "--save", ""]

volumes:
  data:
  postgres:
