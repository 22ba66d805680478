FROM python:3.11-slim AS build

# English and French are built in. For more: --build-arg LANGUAGES="de zh"
# and --build-arg EXTRAS=aws,meaning,zh. Naming a language, even en, also installs its encoder.
ARG LANGUAGES=""
ARG EXTRAS="aws,meaning"

ENV ENRICHER_CACHE=/var/cache/enricher PATH=/opt/enricher/bin:$PATH
WORKDIR /source
COPY pyproject.toml constraints.txt README.md LICENSE ./
COPY enricher enricher
COPY workers workers
COPY mappings mappings
RUN python -m venv /opt/enricher && mkdir $ENRICHER_CACHE \
    && /opt/enricher/bin/pip install --no-cache-dir -c constraints.txt ".[$EXTRAS]" \
    && { [ -z "$LANGUAGES" ] || enricher models install $LANGUAGES; } \
    && chmod -R a+rX /opt/enricher $ENRICHER_CACHE


FROM python:3.11-slim

RUN useradd --uid 10001 --create-home enricher && install -d -o enricher /var/cache/enricher
COPY --from=build /opt/enricher /opt/enricher
# The user writes encoded taxonomies here, and any model that it installs.
COPY --from=build --chown=10001 /var/cache/enricher /var/cache/enricher
# A container's loopback cannot be reached by Prometheus or by a kubelet.
ENV ENRICHER_CACHE=/var/cache/enricher PATH=/opt/enricher/bin:$PATH ENRICHER_METRICS_HOST=0.0.0.0
# A number, so that Kubernetes' runAsNonRoot can check it.
USER 10001
WORKDIR /home/enricher
ENTRYPOINT ["enricher"]
CMD ["--help"]
