# docker compose -f docker-compose.yml -f docker-compose.opensearch.yml up
services:
  engine:
    image: &engine opensearchproject/opensearch:${OPENSEARCH_VERSION:-3.5.0}
    environment: !override
      discovery.type: single-node
      DISABLE_SECURITY_PLUGIN: "true"
      DISABLE_INSTALL_DEMO_CONFIG: "true"
      OPENSEARCH_JAVA_OPTS: -Xms1g -Xmx1g
    volumes: !override
      - opensearch:/usr/share/opensearch/data

  create-index:
    image: *engine

volumes:
  opensearch:
