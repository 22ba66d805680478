# Everything on one machine, for trying out: the engine has no password, so it is on loopback only.
# docs/guides/deploying.md explains the variables.
name: keyphrase-enricher

x-enricher: &enricher
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 30s
  # Shared, so that a model is installed once, and a taxonomy encoded once.
  volumes:
    - cache:/var/cache/enricher
  environment:
    ENRICHER_URL: http://engine:9200
    ENRICHER_BROKER: redis://valkey:6379/0
    ENRICHER_METRICS_PORT: "9464"
    ENRICHER_LOG_FORMAT: ${LOG_FORMAT:-text}
  depends_on:
    create-index:
      condition: service_completed_successfully
    valkey:
      condition: service_healthy
  healthcheck: &ready
    test:
      - CMD
      - python
      - -c
      - import urllib.request as r; r.urlopen('http://127.0.0.1:9464/readyz', timeout=4)
    interval: 10s
    timeout: 5s
    retries: 3
    start_period: 120s

services:
  engine:
    image: &engine elasticsearch:${ELASTICSEARCH_VERSION:-8.19.3}
    restart: unless-stopped
    environment:
      discovery.type: single-node
      xpack.security.enabled: "false"
      ES_JAVA_OPTS: -Xms1g -Xmx1g
    ports:
      - 127.0.0.1:${ENGINE_PORT:-9200}:9200
    volumes:
      - elasticsearch:/usr/share/elasticsearch/data
    healthcheck:
      test:
        - CMD
        - curl
        - -fsS
        - http://127.0.0.1:9200/_cluster/health?wait_for_status=yellow&timeout=4s
      interval: 5s
      timeout: 5s
      retries: 6
      start_period: 180s

  # The watcher takes a missing index for a mistyped name, and a new cluster has none.
  create-index:
    image: *engine
    environment:
      INDEX_URL: http://engine:9200/${INDEX:-documents}
    entrypoint:
      - sh
      - -c
      - curl -fsI -o /dev/null "$$INDEX_URL" || curl -fsS -X PUT "$$INDEX_URL"
    command: []
    depends_on:
      engine:
        condition: service_healthy

  # Not saved to disk: the watcher sends again whatever the queue loses.
  valkey:
    image: valkey/valkey:9
    restart: unless-stopped
    command: [valkey-server, --save, ""]
    healthcheck:
      test: [CMD, valkey-cli, ping]
      interval: 5s
      timeout: 5s
      retries: 6

  watcher:
    <<: *enricher
    command: [watch, "${INDEX:-documents}"]

  worker:
    <<: *enricher
    command: [worker, --workers, "${PROCESSES:-1}"]
    deploy:
      replicas: ${WORKERS:-2}

  # A published port is not the container's loopback, so this starts only with a token.
  serve:
    <<: *enricher
    restart: on-failure:3
    command: [serve, --host, 0.0.0.0, --port, "8000", --workers, "${PROCESSES:-1}"]
    environment:
      ENRICHER_URL: http://engine:9200
      ENRICHER_TOKEN: ${ENRICHER_TOKEN:-}
      ENRICHER_LOG_FORMAT: ${LOG_FORMAT:-text}
    ports:
      - 127.0.0.1:${HTTP_PORT:-8000}:8000
    healthcheck:
      <<: *ready
      test:
        - CMD
        - python
        - -c
        - import urllib.request as r; r.urlopen('http://127.0.0.1:8000/readyz', timeout=4)

volumes:
  cache:
  elasticsearch:
