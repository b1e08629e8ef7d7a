# Put the two secrets in .env first. docs/deployment.md has the steps.
name: lockhorn

x-environment: &environment
  DATABASE_URL: postgresql://lockhorn@postgres/lockhorn
  PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
  CELERY_BROKER_URL: redis://redis/0
  LOCKHORN_SECRET_KEY: ${LOCKHORN_SECRET_KEY:?Set LOCKHORN_SECRET_KEY in .env}
  LOCKHORN_LOG_FORMAT: ${LOCKHORN_LOG_FORMAT:-json}

x-lockhorn: &lockhorn
  build: .
  env_file:
    - path: .env
      required: false
  environment: *environment
  volumes:
    - data:/data
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_healthy
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped

x-worker-health: &worker-health
  interval: 60s
  timeout: 30s
  start_period: 120s

services:
  web:
    <<: *lockhorn
    command: lockhorn web --host 0.0.0.0 --port 8000 --processes ${LOCKHORN_WEB_PROCESSES:-2}
    ports:
      # Only this machine, where the TLS proxy runs, can reach it.
      - 127.0.0.1:${LOCKHORN_PORT:-8000}:8000
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/readyz')"]
      interval: 15s
      timeout: 15s
      start_period: 120s

  worker:
    <<: *lockhorn
    # With the gpu profile, set LOCKHORN_CPU_QUEUES to "fast slow", to leave training to the GPU.
    command: lockhorn worker ${LOCKHORN_CPU_QUEUES:-fast slow training}
    healthcheck:
      <<: *worker-health
      test: lockhorn worker --check ${LOCKHORN_CPU_QUEUES:-fast slow training}

  gpu-worker:
    <<: *lockhorn
    profiles: [gpu]
    command: lockhorn worker training
    environment:
      <<: *environment
      LOCKHORN_DEVICE: cuda
    deploy:
      resources:
        reservations:
          devices:
            - driver: nvidia
              count: 1
              capabilities: [gpu]
    healthcheck:
      <<: *worker-health
      test: lockhorn worker --check training

  postgres:
    image: postgres:15
    environment:
      POSTGRES_USER: lockhorn
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    shm_size: 256mb
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # By TCP, since the server that sets up a new database listens only on its socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, lockhorn]
      interval: 5s
      retries: 12
    restart: unless-stopped

  redis:
    image: redis:7
    # It keeps nothing: jobs are rows in PostgreSQL, and a message only wakes a worker.
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s
    restart: unless-stopped

volumes:
  data:
  postgres:
