x-worker: &worker
  init: true
  restart: unless-stopped
  environment:
    WORDBRIDGE_QUEUE_URL: redis://queue:6379/0
  volumes:
    - store:/store
  depends_on:
    queue:
      condition: service_healthy
  # A worker that is told to stop finishes its job first.
  stop_grace_period: 15m
  healthcheck:
    test: ["CMD", "python", "-c", "import os, redis; redis.from_url(os.environ['WORDBRIDGE_QUEUE_URL']).ping()"]
    interval: 30s
    timeout: 10s

x-redis: &redis
  image: redis:7.4-alpine
  restart: unless-stopped
  healthcheck:
    test: ["CMD", "redis-cli", "ping"]
    interval: 5s

services:
  api:
    build:
      context: .
      target: api
    init: true
    restart: unless-stopped
    ports:
      - "127.0.0.1:${WORDBRIDGE_PORT:-8000}:8000"
    environment:
      WORDBRIDGE_REDIS_URL: redis://cache:6379/0
      WORDBRIDGE_QUEUE_URL: redis://queue:6379/0
      # With no write key the server makes one; `docker compose exec api wordbridge key` prints it.
      WORDBRIDGE_READ_KEY: ${WORDBRIDGE_READ_KEY:-}
      WORDBRIDGE_WRITE_KEY: ${WORDBRIDGE_WRITE_KEY:-}
      WORDBRIDGE_TRUSTED_PROXY: ${WORDBRIDGE_TRUSTED_PROXY:-}
    volumes:
      - store:/store
    depends_on:
      - cache
      - queue
    stop_grace_period: 30s
    healthcheck:
      test: ["CMD", "python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/ready')"]
      interval: 10s
      timeout: 5s

  worker:
    <<: *worker
    # The empty name is the profile in force when none is given, so `--profile gpu` leaves this worker out.
    profiles: ["", cpu]
    build:
      context: .
      target: worker

  gpu-worker:
    <<: *worker
    profiles: [gpu]
    build:
      context: .
      target: gpu-worker
    deploy:
      resources:
        reservations:
          devices:
            - driver: nvidia
              count: 1
              capabilities: [gpu]

  cache:
    <<: *redis
    command: ["redis-server", "--save", "", "--maxmemory", "256mb", "--maxmemory-policy", "allkeys-lru"]

  queue:
    <<: *redis
    command: ["redis-server", "--appendonly", "yes", "--maxmemory-policy", "noeviction"]
    volumes:
      - queue:/data

volumes:
  store:
  queue:
