name: kith

services:
  kith:
    build:
      context: .
      args:
        IMAGE_SCREENING: ${IMAGE_SCREENING:-false}
    init: true
    restart: unless-stopped
    stop_grace_period: 30s
    env_file:
      - path: .env
        required: false
    environment:
      HOST: 0.0.0.0
      PORT: 3000
      DATA_DIR: /data
      PUBLIC_URL: ${PUBLIC_URL:-http://localhost:3000}
      EVENTSTORE_URL: esdb://eventstore:2113?tls=false
      # The password travels apart from the address, where some characters would need escaping.
      DATABASE_URL: postgres://kith@postgres/kith
      PGPASSWORD: ${POSTGRES_PASSWORD:?make one with openssl rand -base64 32}
      JWT_SECRET: ${JWT_SECRET:?make one with openssl rand -base64 32}
      MASTER_KEY: ${MASTER_KEY:?make one with openssl rand -base64 32}
    ports:
      - ${PUBLISH_AT:-127.0.0.1:3000}:3000
    volumes:
      - kith:/data
    networks: [default, stores]
    depends_on:
      eventstore:
        condition: service_healthy
      postgres:
        condition: service_healthy

  eventstore:
    image: docker.kurrent.io/kurrent-lts/kurrentdb:26.0.3
    restart: unless-stopped
    environment:
      KURRENTDB_CLUSTER_SIZE: 1
      KURRENTDB_NODE_PORT: 2113
      KURRENTDB_RUN_PROJECTIONS: None
      # No TLS and no login: never publish this port, or add the service to another network.
      KURRENTDB_INSECURE: "true"
    volumes:
      - eventstore:/var/lib/kurrentdb
    networks: [stores]
    healthcheck:
      test: [CMD, curl, --fail, --silent, "http://localhost:2113/health/live"]
      interval: 5s
      timeout: 5s
      retries: 12
      start_period: 60s

  postgres:
    image: postgres:17-bookworm
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: kith
      POSTGRES_DB: kith
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?make one with openssl rand -base64 32}
    volumes:
      - postgres:/var/lib/postgresql/data
    networks: [stores]
    healthcheck:
      # Over TCP: the temporary server of the first start answers on the socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=kith]
      interval: 5s
      timeout: 5s
      retries: 12

networks:
  stores:
    internal: true

volumes:
  kith:
  eventstore:
  postgres:
